import {
  badge,
  type Content,
  EVIDENCE_SOURCES,
  type EvidenceSource,
  type Judged,
  markup,
  page,
  reportContent,
  table,
} from '@izri/engine/team';
import { type Changes, type Origin, originOf } from '../store/changes.ts';
import type { Project } from '../store/projects.ts';

const SOURCES: Record<EvidenceSource, string> = { ci_upload: 'Uploads from CI', runner: "izri's runner", none: 'None' };

export function signInPage(next: string, problem: string | undefined): string {
  return page(
    'Sign in to izri',
    markup`<h1>Sign in to izri</h1>${problem && markup`<p role="alert" class="card bad">${problem}</p>`}
<form method="post" action="/sign-in"><label for="token">The project's token</label>
<input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
<input type="hidden" name="next" value="${next}"><button>Sign in</button></form>`,
  );
}

export function problemPage(message: string): string {
  return page('izri', markup`<h1>This cannot be shown</h1><p>${message}</p><p><a href="/">All changes</a></p>`);
}

export function changePage(project: Project, head: string, origin: Origin, { report, diff }: Judged): string {
  const title = titleOf(head, origin);
  return page(`${title}: ${report.verdict}`, reportContent(report, diff, title), navigationOf(project));
}

export function listPage(
  project: Project,
  changes: Awaited<ReturnType<Changes['list']>>,
  number: number,
  hasMore: boolean,
): string {
  const rows = changes.map((change) => [
    badge(change.problem === null ? (change.verdict ?? 'waiting') : 'not judged'),
    markup`<a href="/changes/${change.head}">${titleOf(change.head, originOf(change))}</a>`,
    markup`<code>${change.head.slice(0, 10)}</code>`,
    change.score,
    `${new Date(change.seen_at).toISOString().slice(0, 16).replace('T', ' ')} UTC`,
  ]);
  const options = EVIDENCE_SOURCES.map(
    (source) =>
      markup`<option value="${source}"${source === (project.evidence ?? 'none') && markup` selected`}>${SOURCES[source]}</option>`,
  );
  const content = markup`<h1>Changes</h1>
${rows.length > 0 ? table('Changes', ['Verdict', 'Change', 'Commit', 'Score', 'First seen'], rows) : markup`<p>Nothing has been pushed or uploaded yet.</p>`}
<p>${number > 1 && markup`<a href="/?page=${number - 1}">Newer</a> `}${hasMore && markup`<a href="/?page=${number + 1}">Older</a>`}</p>
<h2>Test evidence</h2>
<form method="post" action="/evidence-source"><label for="evidence">Comes from</label><select id="evidence" name="evidence">${options}</select><button>Save</button></form>
<p class="soft">${project.evidence === null && 'Until one is saved, the first trusted upload chooses CI. '}<code>tests.evidence</code> in the repository's config outranks this.</p>`;
  return page(`${project.name}: changes`, content, navigationOf(project));
}

function titleOf(head: string, { pull, title, branch }: Origin): string {
  return (
    [pull === undefined ? undefined : `#${pull}`, title ?? branch].filter(Boolean).join(' ') ||
    `Commit ${head.slice(0, 7)}`
  );
}

function navigationOf({ name }: Project): Content {
  return markup`<a href="/">izri · ${name}</a><form method="post" action="/sign-out"><button>Sign out</button></form>`;
}
