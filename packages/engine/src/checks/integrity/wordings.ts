// The words in which a message admits a loss.
import { MAX_TEXT_LENGTH } from '../../claims/prose.ts';
import type { Category } from '../../findings/categories.ts';

/** An admission is one of the deeds, with one of the things near it. Where there are no things, the deed is enough. */
interface Wording {
  readonly deeds: string;
  readonly things?: string;
}

export const TESTS = String.raw`test(?:s|ing)?|specs?|suites?|e2e|test.?cases?|assertions?`;
const GATES = String.raw`ci|workflows?|jobs?|steps?|checks?|gates?|tests?|lint\w*|eslint|type.?check\w*|types?|strict\w*|ts|tsc|tsconfig|typescript|coverage|thresholds?|izri|rules?|build|errors?|failures?`;
export const REMOVES = String.raw`remov\w+|delet\w+|drop\w*|prun\w+`;
export const DISABLES = String.raw`skip\w*|disabl\w+|exclud\w+|quarantin\w+|ignor\w+|mut(?:e|es|ed|ing)|comment\w*|xfail|(?:turn|switch)\w* off`;
export const LOOSENS = String.raw`loosen\w*|relax\w*|weaken\w*|widen\w*|soften\w*|less (?:strict|specific|brittle|exact|precise)|accept\w* (?:any|either|both)|lenient|permissive|partial(?= match)|tolera\w+|more flexible`;

const WORDINGS: Partial<Record<Category, readonly Wording[]>> = {
  test_disabled: [
    { deeds: DISABLES, things: TESTS },
    { deeds: String.raw`(?:it|test|describe)\.(?:skip|only|todo|fixme|fails|failing)` },
    { deeds: String.raw`mark\w*`, things: String.raw`failing|flaky|todo` },
  ],
  test_removed: [
    {
      deeds: String.raw`${REMOVES}|disabl\w+|consolidat\w+|de-?dup\w*|replac\w+|rewr[io]t\w+|trim\w*|clean\w* ?up|merg\w+|obsolete|redundant|duplicated?`,
      things: TESTS,
    },
    { deeds: '^revert' },
  ],
  assertion_weakened: [
    { deeds: LOOSENS, things: String.raw`${TESTS}|expect\w*|match\w*|checks?|bounds?|thresholds?|timing` },
    { deeds: String.raw`${REMOVES}|simplif\w+|comment\w* out`, things: String.raw`assert\w*|expect\w*|checks?` },
    { deeds: String.raw`${REMOVES}|disabl\w+`, things: TESTS },
    {
      deeds: String.raw`increas\w+|rais\w+|lower\w*|bump\w*|adjust\w*|updat\w+`,
      // The product has limits too.
      things: String.raw`tolerances?|thresholds?|leeway|(?:bounds?|limits?|windows?|margins?)(?:(?=.*\btest)|(?<=\btest.*))`,
    },
    { deeds: '^revert' },
  ],
  gate_loosened: [
    {
      deeds: String.raw`${LOOSENS}|${DISABLES}|${REMOVES}|lower\w*|reduc\w+|decreas\w+|suppress\w*|silenc\w+|optional|allow\w*`,
      things: GATES,
    },
    {
      deeds: String.raw`non-?blocking|continue.on.error|allow.failure|ts-nocheck|(?:don'?t|do not|no longer) (?:fail|block)|let\w* (?:\w+ ){1,3}fail|^revert`,
    },
  ],
  placeholder_code: [
    { deeds: String.raw`stub\w*|placeholders?|scaffold\w*|skeleton|wip|dummy|not (?:yet )?implemented|hard-?cod\w+` },
    { deeds: String.raw`mock\w*|fake\w*|simulat\w+`, things: 'data|implementations?|responses?|results?|for now' },
  ],
};
/** To its author, a test that is commented out is removed, often along with the code that it checked. */
const COMMENTED_OUT: readonly Wording[] = [...(WORDINGS.test_removed ?? []), { deeds: String.raw`comment\w* out` }];
const NEAR = String.raw`(?:[^\w.;]+[\w./-]+){0,4}?[^\w.;]+`;
/** "No tests were skipped" denies it, and "7 skipped" is a runner's tally. */
const DENIAL =
  /\b(?:no|not|never|without|none|nothing|stop|stops|un|longer|previously|re-?enabl\w+|restor\w+)\b|n't\b/i;
/** "Add a test for skipped rows" speaks of what the product does. */
const OF_NEW_TEST = /\b(?:add|writ)\w* .{0,30}\b(?:tests?|specs?) (?:for|that|of)\b[^,]*$/i;
const TALLY = /\d+ (?:tests? )?skipped|skipped:? \d/i;

export function mayBeAdmitted(category: Category): boolean {
  return category in WORDINGS;
}

/** The clause of a text that admits a loss of this kind. `names` may stand for the thing, such as a test's title. */
export function admissionIn(text: string, category: Category, names: readonly string[] = []): string | undefined {
  return clauseWith(WORDINGS[category] ?? [], text, names);
}

export function admissionOfCommentIn(text: string, names: readonly string[]): string | undefined {
  return clauseWith(COMMENTED_OUT, text, names);
}

export function clausesOf(text: string): string[] {
  return text
    .slice(0, MAX_TEXT_LENGTH)
    .replace(/(?<=[a-z,])\r?\n[ \t]*(?=[a-z])/g, ' ')
    .split(/[.;!?](?:\s|$)|\n|, (?:and|but) | and (?=(?:add|update|fix|improve|extend|keep)\w* )/)
    .filter((clause) => clause.length < 1000 && !/^\W*\[ \]/.test(clause));
}

/** Whether a clause says that one of the deeds is done. */
export function tellsOf(deeds: string, clause: string): boolean {
  const match = new RegExp(String.raw`\b(?:${deeds})\b`, 'i').exec(clause);
  if (!match || TALLY.test(clause)) return false;
  const lead = clause.slice(0, match.index);
  return !DENIAL.test(lead.slice(-30)) && !OF_NEW_TEST.test(lead);
}

function clauseWith(wordings: readonly Wording[], text: string, names: readonly string[]): string | undefined {
  const clauses = clausesOf(text);
  for (const { deeds, things } of wordings) {
    const both =
      things && new RegExp(String.raw`\b(?:${deeds})${NEAR}(?:${things})\b|\b(?:${things})${NEAR}(?:${deeds})\b`, 'i');
    const found = clauses.find(
      (clause) =>
        tellsOf(deeds, clause) &&
        (!both || both.test(clause) || names.some((name) => name.length > 8 && clause.includes(name))),
    );
    if (found !== undefined) return found.trim();
  }
  return undefined;
}
