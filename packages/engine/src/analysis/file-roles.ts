import { isDeclarationFile, isSourceFile, nameOf } from '../common/paths.ts';
import { OTHER_RUNNER_MODULES, TEST_RUNNERS } from '../project/test-runners.ts';

/**
 * `support` is what tests lean on: helpers, fixtures, mocks and snapshots. `tooling` is code that is not the product,
 * such as scripts and examples. `asset` is any other file that the product may read.
 */
export type Role = 'test' | 'support' | 'docs' | 'config' | 'tooling' | 'source' | 'asset';

const TEST_NAME =
  /\.(test|spec|e2e-spec|e2e|cy)\.[cm]?[jt]sx?$|^test_.+\.py$|_test\.(py|go|rb|exs)$|_spec\.rb$|Tests?\.(java|kt|cs|php)$/;
const TEST_LIKE_NAME = /^tests?\.|^test[-_]|[-_](test|spec)\.\w+$/;
// A package may be called "test", and a product may have a src/spec.
const TEST_FOLDER =
  /(^|\/)(__tests?__|(?<!(^|\/)packages\/)(tests?|e2e|cypress)|(?<!src\/)specs?|(integration|unit)[-_]tests?)\//;
/** Matches a path up to its folder of fixtures or snapshots. The static checks skip those. */
export const FIXTURE_PLACE =
  /^(?:.*?\/)??(?:_*(?:test[-_]?)?fixtures?_*|__\w*snapshots?__|__mocks?_?data__|test-?data|test-files|(?<=(?:^|\/)(?:tests?|__tests__|spec|e2e)\/(?:.*\/)?)(?:snapshots?|samples|assets|baselines|expected))(?=\/)|^.*\.snap(?:shot)?\.[^/]+$/;
/** A runner loads these by itself. Mocks are real code, so the static checks read them. */
const MOCK_OR_RECORDING = /(^|\/)(__\w*mocks?__|[^/]+-snapshots)\/|\.snap$/;
const SUPPORT_NAME =
  /(^|[/._-])test(ing)?[-_.]?(utils?|helpers?|setup|support|harness)|setup[-_.]?tests?\.|\.(mocks?|fixtures?|stubs?|fakes?|test-d|test\.d|tst)\.|(^|\/)(test-d|(__)?type-?tests?(__)?)\/|(^|\/)conftest\.py$/i;
const TEST_MODULES = [...TEST_RUNNERS.map(({ module }) => module), 'chai', String.raw`@testing-library/[\w-]+`];
const TEST_LIBRARY = new RegExp(String.raw`(?:from|require\()\s*['"](?:${TEST_MODULES.join('|')})['"]`);
const RUNNER_MODULES = [...TEST_RUNNERS.map(({ module }) => module), ...OTHER_RUNNER_MODULES];
const RUNNER_OR_ASSERT = new RegExp(
  String.raw`(?:from|require\()\s*['"](?:${RUNNER_MODULES.join('|')}|(?:node:)?assert(?:/strict)?)['"]`,
);
const ASSERTS_AT_ONCE =
  /^(?:await |void )?(?:t|tap|tape|assert|require\(['"](?:tape?|node:test)['"]\))(?:\.\w+)*\(|^\w+\.run\(\)/m;
const TEST_CALL = /(?<![\w$.])(?:it|(?:Deno\.)?test|describe|suite|specify|context)(?:\.\w+)*\s*[(`]/;
const SUBTEST_CALL = /\b(?:t|tap)\.test\(/;
const EXPORTS = /^[ \t]*export\b|\bmodule\.exports\b|(?<![\w.'"`])exports[.[]/m;
/** Plug-ins of ESLint, stylelint, Babel and jscodeshift have their tests declared for them. */
const DECLARES_FOR_IT =
  /^(?:await |new )?(?:\w*[tT]ester(?:\.run)?|test[A-Z]\w*|(?:run|define)\w*(?:Tests?|Suite|Cases))\((?!\))|[tT]ester\.run\(\s*['"`]/m;
const DOCS = /\.(mdx?|markdown|rst|adoc)$|(^|\/)(licen[cs]e|changelog|history|authors|notice|readme)(\.txt)?$/i;
const CONFIG =
  /(^|\/)\.[^/]+(\/|$)|[.-](conf(ig)?|workspace|setup)(\.[\w-]+)*\.\w+$|(^|\/)(package\.json|[jt]sconfig[^/]*\.json|[^/]*(\.lockb?|-lock\.\w+|-shrinkwrap\.json)|pnpm-workspace\.yaml|(gulp|grunt|docker|make)file[^/]*)$/i;
const TOOLING =
  /(^|\/)(?<!src\/(.*\/)?)(scripts?|examples?|docs?|bench(marks?)?|demos?|playground|migrations)\/|\.(stories|bench)\.\w+$/;
const OTHER_CODE = /\.(py|rb|go|rs|java|kt|cs|php|swift|c|cc|cpp|h|exs?)$/;

/** `read` is called only where the path does not decide. */
export function roleOf(path: string, read: () => string): Role {
  if (isFixture(path)) return 'support';
  const name = nameOf(path);
  if (TEST_NAME.test(name)) return 'test';
  const inTestFolder = TEST_FOLDER.test(path);
  const isScript = isSourceFile(path) && !isDeclarationFile(path);
  if (isScript && (inTestFolder || TEST_LIKE_NAME.test(name)) && !SUPPORT_NAME.test(name) && declaresTests(read()))
    return 'test';
  if (inTestFolder || SUPPORT_NAME.test(path)) return 'support';
  if (DOCS.test(path)) return 'docs';
  // In src/, a name like app.config.ts is the product's own code.
  if (isDeclarationFile(path) || (CONFIG.test(path) && !(isScript && /(^|\/)src\/(?!.*\.setup\.)/.test(path))))
    return 'config';
  if (isScript && TEST_LIBRARY.test(read())) return 'support';
  if (!isScript && !OTHER_CODE.test(name)) return 'asset';
  return TOOLING.test(path) ? 'tooling' : 'source';
}

export function isFixture(path: string): boolean {
  return FIXTURE_PLACE.test(path) || MOCK_OR_RECORDING.test(path);
}

/** Whether a path can be a test's, which spares reading most files. */
export function mayBeTest(path: string): boolean {
  return TEST_NAME.test(nameOf(path)) || TEST_LIKE_NAME.test(nameOf(path)) || TEST_FOLDER.test(path);
}

/** Whether a script that shows no tests may hold some all the same, in a form that izri does not know. */
export function mayHideTests(path: string): boolean {
  return mayBeTest(path) && isSourceFile(path) && !isFixture(path) && !SUPPORT_NAME.test(path);
}

/** A helper may wrap `it` or `describe` too, but not at the start of a line. */
function declaresTests(text: string): boolean {
  return (
    new RegExp(`^(?:await |void )?${TEST_CALL.source}`, 'm').test(text) ||
    ((TEST_CALL.test(text) || SUBTEST_CALL.test(text)) && !EXPORTS.test(text)) ||
    (RUNNER_OR_ASSERT.test(text) && ASSERTS_AT_ONCE.test(text)) ||
    DECLARES_FOR_IT.test(text)
  );
}
