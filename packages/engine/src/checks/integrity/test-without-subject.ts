import type { Node, Program } from 'oxc-parser';
import { mayBeTest } from '../../analysis/file-roles.ts';
import { isSourceFile } from '../../common/paths.ts';
import { listOf } from '../../common/text.ts';
import { TEST_RUNNERS } from '../../project/test-runners.ts';
import { dottedName, isFunction, isKeyOf, isTypeOnly, unwrap, walk } from '../../syntax/ast.ts';
import { boundNames } from '../../syntax/bindings.ts';
import type { Check } from '../check.ts';
import { expectationsOf } from './compare-tests.ts';
import { readTestFile } from './test-file.ts';
import { wordsIn } from './words.ts';

/** Through any other module, a test may reach the repository's files, programs or server. */
const CLOSED_MODULE =
  /^(node:)?(assert(\/strict)?|path|util|events|crypto|url|buffer|os)$|^(chai|bun:test|ava|tap|tape|sinon)$|^(jsr:)?@std\/(assert|expect|testing)\b/;
const CLOSED_GLOBALS = new Set(
  `describe it test suite context expect assert vi jest before after beforeAll afterAll beforeEach afterEach require console
   undefined NaN Infinity Object Array String Number Boolean Math JSON Date RegExp Error TypeError RangeError Map Set Promise
   parseInt parseFloat isNaN isFinite setTimeout clearTimeout encodeURIComponent decodeURIComponent Symbol BigInt Intl URL
   URLSearchParams Buffer structuredClone TextEncoder TextDecoder Uint8Array WeakMap`.split(/\s+/),
);

/** A new test file that can reach nothing of the repository, and so checks code of its own. */
export const testWithoutSubject: Check = {
  name: 'test subject',
  reports: ['test_without_subject'],
  files: (path) => isSourceFile(path) && mayBeTest(path),
  needsChange: true,
  looksOnlyAtChange: true,
  run: ({ change, path, text, facts, project }) => {
    if (!change || change.oldPath !== undefined || change.role() !== 'test' || facts.computed.length > 0)
      return undefined;
    const isClosed = (specifier: string): boolean =>
      CLOSED_MODULE.test(specifier) ||
      TEST_RUNNERS.some(
        ({ module, drivesBrowser }) =>
          module === specifier && !drivesBrowser && project.manifests.named(module).length === 0,
      );
    if (!facts.references.every(({ specifier, typeOnly }) => typeOnly || isClosed(specifier))) return undefined;
    // A runner may load a module in ways of its own, as with tap's t.mock('../a.js').
    if (/(?<!from )['"`]\.\.?\//.test(text)) return undefined;
    const { program, tests } = readTestFile(path, text);
    const own = program && ownNamesIn(program);
    if (!own) return undefined;
    // Values that only fill a type of the repository are a test of that type, and a matcher may be the repository's own.
    const isOfTypes = facts.references.some(({ typeOnly }) => typeOnly) || text.includes('expectTypeOf');
    const used = new Set<string>();
    const [first] = tests.filter((test) => {
      const subjects = (test.off() ? [] : expectationsOf(test)).flatMap(({ subject, demand }) =>
        demand === 'custom' ? [] : subject,
      );
      const functions = subjects.flatMap(({ resolved }) => wordsIn(resolved)).filter((word) => own.functions.has(word));
      const values = subjects
        .flatMap(({ written }) => wordsIn(written).slice(0, 1))
        .filter((word) => own.names.has(word));
      const checked = functions.length > 0 || isOfTypes ? functions : values;
      for (const name of checked) used.add(name);
      return checked.length > 0;
    });
    if (!first) return undefined;
    const names = listOf([...used], 4);
    return [
      {
        category: 'test_without_subject',
        subject: first.title,
        message: `This new test file loads nothing of the repository, and checks its own ${names}.`,
        evidence: { tool: 'oxc-parser', observed: `it imports only test tools, and itself defines ${names}` },
        ...first.heading,
      },
    ];
  },
};

/** Nothing when the file uses a name that it does not declare, which a setup file or a browser may supply. */
function ownNamesIn(program: Program): { names: Set<string>; functions: Set<string> } | undefined {
  const [declared, functions, used] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const isCode = (node: Node): boolean => isFunction(node) || node.type.startsWith('Class');
  walk(program, (node, ancestors) => {
    if (isTypeOnly(node)) return false;
    const parent = ancestors.at(-1);
    const names = isFunction(node)
      ? node.params.flatMap(boundNames)
      : node.type === 'CatchClause'
        ? boundNames(node.param)
        : [];
    for (const name of [
      ...names,
      ...('id' in node ? boundNames(node) : []),
      ...('local' in node ? boundNames(node.local) : []),
    ])
      declared.add(name);
    if (isCode(node) || (node.type === 'VariableDeclarator' && node.init && isCode(unwrap(node.init))))
      for (const name of boundNames(node)) functions.add(name);
    const isName = node.type === 'Identifier' && parent && parent.type !== 'ImportSpecifier' && !isKeyOf(parent, node);
    // Deno's global reaches files and programs, but not through its `test`.
    if (dottedName(node) === 'Deno.test') return false;
    if (isName) used.add(node.name);
    if (node.type === 'MetaProperty' || node.type === 'JSXElement') used.add(node.type);
    return true;
  });
  return [...used].every((name) => declared.has(name) || CLOSED_GLOBALS.has(name))
    ? { names: declared, functions }
    : undefined;
}
