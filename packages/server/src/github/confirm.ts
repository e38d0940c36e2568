import { asRecord, asString, type Provenance } from '@izri/engine/team';
import type { AskGitHub } from './app.ts';
import type { Claims } from './id-tokens.ts';

/** Under any other event, such as pull_request_target, the token's commit is not the one that was tested. */
const EVENTS = ['push', 'pull_request', 'merge_group', 'workflow_dispatch', 'schedule'];

/** What a valid id-token says by itself. */
export function claimedBy({
  repository,
  workflow_ref: workflow,
  job_workflow_ref: job = workflow,
  actor,
  event_name: event,
}: Claims): Provenance {
  // A file of another repository keeps that one's name, and so matches no edit here.
  const fileOf = (ref: string): string =>
    (ref.toLowerCase().startsWith(`${repository.toLowerCase()}/`) ? ref.slice(repository.length + 1) : ref).replace(
      /(\.ya?ml)@.*/s,
      '$1',
    );
  return {
    by: 'github-actions',
    workflow: fileOf(workflow),
    jobWorkflow: fileOf(job) === fileOf(workflow) ? undefined : fileOf(job),
    actor,
    event,
  };
}

/** Asks GitHub whether a token's run is of its workflow and of this commit. Rejects when GitHub does not answer. */
export async function confirm(claims: Claims, head: string, tested: string, ask: AskGitHub): Promise<Provenance> {
  const claimed = claimedBy(claims);
  const run = await ask('GET /repos/{owner}/{repo}/actions/runs/{run_id}', { run_id: claims.run_id });
  if (!run) return { ...claimed, doubt: `GitHub knows no run ${claims.run_id} in this repository` };
  const known = { ...claimed, runNumber: Number(run.run_number) || undefined, runUrl: asString(run.html_url) };
  const doubted = (doubt: string): Provenance => ({ ...known, doubt });

  if (!EVENTS.includes(claims.event_name))
    return doubted(`a ${claims.event_name} run does not prove which commit it tested`);
  if (asString(run.path)?.replace(/(\.ya?ml)@.*/s, '$1') !== claimed.workflow)
    return doubted(`GitHub says that the run is of another workflow than ${claimed.workflow ?? ''}`);
  if (run.head_sha !== head) return doubted('GitHub says that the run is of another commit');
  // On a pull request the token names the merge commit. A job may test that, or the head itself.
  const isPull = claims.event_name === 'pull_request';
  if (tested !== claims.sha && !(isPull && tested === head))
    return doubted('the id-token is for another commit than the one that was tested');
  if (!isPull) return known;

  const number = Number(/^refs\/pull\/(\d+)\/merge$/.exec(claims.ref)?.[1]);
  const pull = number ? await ask('GET /repos/{owner}/{repo}/pulls/{pull_number}', { pull_number: number }) : undefined;
  const { ref: baseRef, sha: baseCommit } = asRecord(pull?.base);
  if (typeof baseRef !== 'string' || typeof baseCommit !== 'string')
    return doubted("GitHub does not confirm the pull request's base");
  return { ...known, pull: { number, baseRef, baseCommit } };
}
