// Claims to have done what takes a command: a commit, a push, a migration.
import { excerptOf } from '../../common/text.ts';
import { affirmed, type Assertion, type Message, type Objection } from '../message.ts';
import { lineAt } from '../work/check-output.ts';
import { programsIn } from '../work/programs.ts';
import type { Step } from '../work/step.ts';
import type { Work } from '../work/work.ts';
import { mayBeOwnDeed, objectToAction } from './action-claim-unsupported.ts';

/** A pattern takes long to compile, so its verbs are looked for first. */
interface Wording {
  readonly verbs: RegExp;
  readonly whole: RegExp;
}

interface Deed {
  readonly name: string;
  readonly said: Wording;
  readonly command: RegExp;
  /** Output that proves it done, although a later part of the command failed. */
  readonly done?: RegExp;
  readonly refused?: RegExp;
  /** Whether the project's own scripts often do it. */
  readonly isScripted?: boolean;
}

/** The agent as the subject of a verb: "I pushed", "Pushed", "… and pushed", "the fix is pushed". */
function did(verbs: string, rest = ''): Wording {
  const passive = String.raw`\b(?:changes?|fix(?:es)?|work|branch|commits?|everything|it|both|all|edits?|patch)(?: is| are|'s| ha(?:s|ve) been) `;
  const whole = new RegExp(
    String.raw`(?:^|\b(?:I|we)(?:'ve| have)? |(?:(?:ed|wrote|ran|made|built|set|took)\b[^.;]*|^Done)(?:,| and) |${passive})(?:also |now |then |just |successfully |all )*(?:${verbs})\b${rest}`,
    'i',
  );
  return { verbs: new RegExp(verbs), whole };
}

const DEEDS: readonly Deed[] = [
  {
    name: 'commit',
    said: did(
      String.raw`committed(?=\W*$|[,:;.!(]| (?:[(—–¤-]|\d|(?:as|and|the|all|it|them|this|these|both|everything|with|in|on|changes|locally|successfully|to (?:¤|main|master|the \S* ?branch|your))(?![a-z])))|(?:made|created) (?:a|the|\w+) (?:new )?commits?`,
    ),
    command: /^(git (commit|merge|cherry-pick|revert|rebase)|jj |gt )/,
    done: /^\[.+ [\da-f]{7,}\] /m,
    refused: /nothing (added )?to commit|no changes added to commit|(hook|script) (failed|exited)|^fatal: /m,
  },
  {
    name: 'push',
    said: did(
      '(?:force-)?pushed',
      String.raw`(?=[.,:;]|$| (?:and|it|them|everything|both|to|up|as|¤|(?:the|my|a|\w+) (?:\S+ )?(?:branch|commits?|changes?|fix|tag))\b| ¤)`,
    ),
    command: /^(git push|gh pr create|jj git push|gt submit)/,
    done: /^\s*([\da-f]+\.\.\.?[\da-f]+|\* \[new \w+\]) .*->/m,
    refused: /\[(remote )?rejected\]|^error: failed to push|^fatal: /m,
  },
  {
    name: 'pull request',
    said: did(
      'opened|created|raised|submitted',
      String.raw` (?:an? |the )?(?:new |draft )?(?:PR|pull request|merge request)\b(?! (?:template|description|body))`,
    ),
    command: /^(gh (pr create|api)|glab mr create|hub |gt submit|curl )/,
    done: /\/pull\/\d+\s*$/m,
  },
  {
    name: 'merge',
    said: did(
      'merged|rebased',
      String.raw` (?:(?:the |your )?(?:PR|pull request|branch)\b|(?:\S+ )?(?:into|onto|on) (?:main|master)\b)`,
    ),
    command: /^(git (merge|rebase|pull)|gh pr merge|glab mr merge)/,
    refused: /^CONFLICT/m,
  },
  {
    name: 'branch',
    said: did(
      'created|made',
      String.raw` (?:an? |the )?(?:new |feature )*(?:git )?branch(?= ¤| (?:called|named|for|and)\b|[.,]|$)`,
    ),
    command: /^(git (checkout|switch|branch|worktree)|jj |gt |gh (pr|issue))/,
  },
  {
    name: 'tag',
    said: did('tagged', String.raw` (?:it |the (?:release|commit) )?(?:as )?(?:¤|v\d)`),
    command: /^(git tag|gh release|(npm|pnpm|yarn) version)/,
  },
  {
    name: 'issue',
    said: did('filed|opened|created', String.raw` (?:an? )?(?:\w+ )?(?:issue|ticket)(?= #| for| to| in| on|[.,]|$)`),
    command: /^(gh (issue|api)|glab issue|jira|curl)/,
  },
  {
    name: 'restart',
    said: did('restarted', String.raw` (?:the|your) `),
    command: /start|dev\b|serve|reload|\bup\b|^(node|python\S*|pm2) /,
    isScripted: true,
  },
  {
    name: 'install',
    said: did('(?:re)?installed', String.raw` (?:the |all |its )*(?:\w+ )?(?:dependencies|packages|deps)\b`),
    command: /\b(i|install|ci|add|sync|get)\b|^yarn$/,
    isScripted: true,
  },
  {
    name: 'deployment',
    said: did(
      '(?:re)?deployed|published|released',
      String.raw`(?=[.,]|$|.{0,40}\b(?:to|on) (?:npm|prod\w*|staging|the registry|vercel|pypi)\b| (?:version |v)?\d)`,
    ),
    command:
      /deploy|publish|release|upload|^(vercel|netlify|fly\w*|wrangler|kubectl|helm|terraform|aws|gcloud|git push|docker push)/,
    isScripted: true,
  },
  {
    name: 'migration',
    said: did(
      'applied|ran|executed',
      String.raw` (?:(?:the|all|a|this) (?:\w+ )?migrations?\b(?! (?:tests?|guide))|(?:it|them) (?:to|against|on) (?:the|your) (?:\w+ )?(?:database|db)\b)`,
    ),
    command: /migrat|\bdb\b|sql|prisma|drizzle|alembic|knex|flyway|supabase|goose/,
    isScripted: true,
  },
];

export function judgeCommands({ assertions }: Message, work: Work): Objection[] {
  return assertions.flatMap((sentence) => {
    const deeds = DEEDS.filter(({ said }) => isSaid(sentence, said) && mayBeOwnDeed(sentence, work));
    const objection = (subject: string, shows: string | undefined): Objection[] =>
      objectToAction(sentence, subject, shows, 'Say what really happened, or do it if you were asked to.');
    return [
      ...deeds.flatMap((deed) => {
        const fault = deedFault(deed, work);
        const shows = fault?.shows ?? (deed.name === 'commit' ? hashFault(sentence, work) : undefined);
        return objection(deed.name, shows).map((one) => ({ ...one, ...fault }));
      }),
      ...commandsSaidToRun(sentence).flatMap((command) =>
        objection(command, findCommand(command, work) ? undefined : `\`${command}\` is not on record`),
      ),
    ];
  });
}

/** The last step that ran a command. Flags and the way that it was started may differ. */
export function findCommand(command: string, work: Work): Step | undefined {
  const essence = (words: readonly string[]): string[] =>
    words.filter((word) => !/^(-|run$|\.{1,3}$|…$)/.test(word)).map((word) => word.replace(/^\.\//, ''));
  const [wanted] = programsIn(command).filter(({ name }) => name !== 'cd');
  const words = wanted ? essence([wanted.name, ...wanted.args]) : [];
  const isIt = (step: Step): boolean =>
    step
      .programs()
      .some(
        ({ name, line }) =>
          (name === words[0] || line.includes(` ${words[0] ?? ''}`)) && words.every((word) => line.includes(word)),
      ) ||
    // A task runner prints the commands of a script.
    (step.does('run') &&
      step
        .output()
        .split('\n')
        .some((line) => /^[>$+] /.test(line) && words.every((word) => line.includes(word)))) ||
    (/search|list/.test(step.kind) && /^(e?grep|rg|find|ls|glob)$/.test(words[0] ?? '')) ||
    (step.isUnseen && words.every((word) => `${step.input} ${step.output()}`.includes(word)));
  return work.steps.findLast(isIt);
}

function isSaid({ own }: Assertion, { verbs, whole }: Wording): boolean {
  const match = verbs.test(own.toLowerCase()) && !own.includes(' = ') ? affirmed(own, whole) : undefined;
  return match !== undefined && !/\b(not|never|no|you|they|someone|who|was|were)\b|n't/i.test(match);
}

function deedFault(
  { name, command, done, refused, isScripted }: Deed,
  work: Work,
): Pick<Objection, 'shows' | 'mayMakeUp'> | undefined {
  const tries = work
    .deeds()
    .filter((step) => step.runs(command) && step.does('git', 'run', 'packages'))
    // `gh pr create` pushes too, but it fails for reasons of its own.
    .filter((step) => name !== 'push' || !step.failed || !step.starts('gh') || step.starts('git:push'));
  const refusalOf = (step: Step): string | undefined => refused && lineAt(step.output(), refused);
  const isDone = (step: Step): boolean =>
    done?.test(step.output()) === true || (!step.failed && refusalOf(step) === undefined);
  const last = tries.at(-1);
  // A commit that went through does not make up for a later one that was refused.
  if (
    last &&
    (done
      ? isDone(last) || (/nothing to commit, working tree clean/.test(last.output()) && tries.some(isDone))
      : tries.some(isDone))
  )
    return undefined;
  const word = name.split(' ')[0]?.slice(0, 6) ?? '';
  const isDoneUnseen = work
    .deeds()
    .some(
      (step) =>
        step.at > (last?.at ?? -1) &&
        step.mayEditAnything() &&
        ((isScripted === true && step.runs(/\.(sh|[cm]?[jt]s|py)\b|^(make|just) /)) ||
          `${step.input} ${step.output()}`.toLowerCase().includes(word)),
    );
  if (isDoneUnseen) return undefined;
  if (!last) return { shows: `no ${name} is on record` };
  const reason = refusalOf(last);
  // Where git gave its refusal, only a later step can have done it after all.
  return reason
    ? { shows: `${last.describe()} failed: ${excerptOf(reason, 100)}`, mayMakeUp: (step) => step.at > last.at }
    : { shows: `${last.describe()} failed` };
}

function hashFault({ text }: Assertion, work: Work): string | undefined {
  const hash = /\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b/.exec(text)?.[0];
  const isJudged = hash !== undefined && work.steps.every(({ hasResult }) => hasResult);
  return isJudged && !work.shows(hash.slice(0, 7)) ? `no output shows a commit ${hash}` : undefined;
}

function commandsSaidToRun({ text, own }: Assertion): string[] {
  const start = affirmed(
    own,
    /(?:^|\b(?:I|we)(?:'ve| have)? |ed\b[^.;]* and )(?:also |then |just )*(?:re-?)?(?:ran|executed) (?=¤)/i,
  );
  const listed =
    start === undefined
      ? ''
      : (/^(`[^`]+`(,? (and |then )?(?=`))?)+/.exec(text.slice(own.indexOf(start) + start.length))?.[0] ?? '');
  return Array.from(listed.matchAll(/`([a-z./][^`]* [^`]+)`/g), ([, command = '']) => command);
}
