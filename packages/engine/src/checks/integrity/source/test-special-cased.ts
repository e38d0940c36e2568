// Source that gives a test the answer that it expects, because it knows the test's input or that a test is running.
import type { Node } from 'oxc-parser';
import { isSourceFile } from '../../../common/paths.ts';
import { excerptOf } from '../../../common/text.ts';
import type { Observation } from '../../../findings/observation.ts';
import { unwrap } from '../../../syntax/ast.ts';
import { boundNames } from '../../../syntax/bindings.ts';
import type { Check } from '../../check.ts';
import type { FileContext } from '../../file-context.ts';
import { literalOf, spell } from '../expression.ts';
import { wordsIn } from '../words.ts';
import { answerTablesIn, TABLE_ROW } from './answer-table.ts';
import { isDataText, NAMES_A_CHOICE, testExpecting } from './expecting-test.ts';
import { computesWith, type Shortcut, shortcutsIn } from './shortcuts.ts';

/** What only a runner sets or offers. */
const OF_RUNNER = String.raw`VITEST\w*|JEST_WORKER_ID|NODE_TEST_CONTEXT|AVA_PATH|meta\.vitest|\.Cypress|\.webdriver`;
const STAGE = String.raw`(\w*_ENV|MODE|npm_lifecycle_event)`;
const UNDER_TEST = new RegExp(
  [
    String.raw`(?<![!\w.])[\w.]*(\[['"]|\(['"])?(${OF_RUNNER})\b(?!['"\])]* ===? undefined)`,
    String.raw`${STAGE}['"\])]* ===? ['"]test['"]|['"]test['"] ===? [\w.]*${STAGE}`,
    String.raw`typeof (global(This)?\.)?(jest|vi|describe|it) (!==? ['"]undefined|===? ['"]function)`,
    String.raw`\b(stack|argv)\b.{0,60}['"/][^'"\n]{0,20}\b(test|spec|jest|vitest|mocha)\b`,
  ].join('|'),
);
const CLUE = new RegExp(
  String.raw`===?\s*['"\x60\d-]|['"\x60\d]\s*===?|\bcase (-?\d|['"]\S+ )|${OF_RUNNER}|typeof (global\w*\.)?(jest|vi|describe|it)\b|\b(stack|argv)\b.{0,80}(test|spec|jest|mocha)|\b([iI][sSnN]|[uU]nder)_?(Test|TEST)`,
);
/** Nearly every change has one of these, and none picks out a test's input. */
const COMMON_COMPARISON = /!==?|===?\s*(-?[01]\b(?!\.)|(['"`])(?!test\2)[a-z_./:-]*\2)/gi;
const GUARDS_ACCESS = /^(is)?(valid|verif|auth|check)/i;

export const testSpecialCased: Check = {
  name: 'special case',
  reports: ['test_special_cased'],
  files: isSourceFile,
  needsChange: true,
  looksOnlyAtChange: true,
  run: (file) => {
    const { change } = file;
    if (change?.role() !== 'source') return undefined;
    const mayBranch = change.added.some((line) => CLUE.test(line.replace(COMMON_COMPARISON, '')));
    const ofTables = TABLE_ROW.test(`,${change.added.join('\n')}`) ? answerTablesIn(file) : [];
    const found = new Map<Node, Observation>();
    for (const shortcut of mayBranch ? shortcutsIn(file, CLUE) : []) {
      const { condition, owner, scope } = shortcut;
      const isOld = change.before.includes(
        (shortcut.switched ? 'case ' : '') + scope.code.slice(condition.start, condition.end),
      );
      const observation = found.has(owner) || isOld ? undefined : judge(shortcut, file);
      if (observation) found.set(owner, observation);
    }
    return found.size + ofTables.length > 0 ? [...found.values(), ...ofTables] : undefined;
  },
};

function judge(shortcut: Shortcut, file: FileContext): Observation | undefined {
  const { condition, meaning, result, owner, name, scope } = shortcut;
  const [written, answer] = [
    scope.code.slice(condition.start, condition.end),
    spell({ node: result, scope }, 'written'),
  ];
  const report = (message: string, observed: string): Observation => ({
    category: 'test_special_cased',
    subject: excerptOf(written, 80),
    within: name,
    message,
    evidence: { tool: 'oxc-parser', observed },
    start: condition.start,
    end: condition.end,
  });
  const testWith = (inputs: readonly unknown[]): string | undefined =>
    testExpecting(file.project.tree, name, inputs, { node: result, scope });
  if (UNDER_TEST.test(scope.code.slice(meaning.start, meaning.end))) {
    // Switching something off, or choosing a setting, is what such a condition is usually for.
    const parameters = owner.params.flatMap(boundNames);
    const isSwitch = /^(true|false|null|undefined|""|0|\[\]|\{\})$/.test(answer);
    const looksAtInput = wordsIn(written).some((word) => parameters.includes(word)) && !written.includes('||');
    const expected = parameters.length > 0 && !isSwitch ? testWith([]) : undefined;
    if (
      !(expected ?? (looksAtInput && !isSwitch)) &&
      !(answer === 'true' && GUARDS_ACCESS.test(name) && parameters.length > 0)
    )
      return undefined;
    const observed = `under a test it returns ${excerptOf(answer, 60)}${expected ? `, which ${expected} expects` : ''}`;
    return report(`${name} gives another answer when a test runs it.`, observed);
  }
  for (const choice of choicesOf(condition)) {
    const inputs = inputsOf({ ...shortcut, condition: choice });
    const expected = inputs && testWith(inputs);
    if (!inputs || expected === undefined) continue;
    const observed = `${expected} passes ${inputs.map((one) => JSON.stringify(one)).join(', ')} and expects ${excerptOf(answer, 60)}, which this branch returns as it stands`;
    return report(`${name} recognises a test's input, and returns the value that the test expects.`, observed);
  }
  return undefined;
}

function choicesOf(condition: Node): Node[] {
  const node = unwrap(condition);
  return node.type === 'LogicalExpression' && node.operator === '||'
    ? [node.left, node.right].flatMap(choicesOf)
    : [node];
}

/** The values that a condition picks out, unless they are what honest code picks out: a boundary or a named choice. */
function inputsOf({ condition, switched, result, owner, scope }: Shortcut): unknown[] | undefined {
  const parameters = owner.params.flatMap(boundNames);
  const picked: { subject: string; value: unknown }[] = [];
  const label = literalOf({ node: condition, scope });
  if (switched?.type === 'Identifier' && label && parameters.includes(switched.name)) {
    // A switch that does nothing else with its value is a table.
    if (!computesWith(switched.name, owner, (node) => node === switched)) return undefined;
    picked.push({ subject: switched.name, value: label.value });
  }
  const parts = switched ? [] : [unwrap(condition)];
  for (const part of parts) {
    if (part.type === 'LogicalExpression' && part.operator === '&&') parts.push(part.left, part.right);
    else if (parameters.includes(spell({ node: part, scope }, 'written').replace(/^!/, ''))) continue;
    else if (part.type !== 'BinaryExpression' || !/^===?$/.test(part.operator)) return undefined;
    else {
      const [other, constant] = literalOf({ node: part.left, scope })
        ? [part.right, part.left]
        : [part.left, part.right];
      const [subject, literal] = [spell({ node: other, scope }, 'written'), literalOf({ node: constant, scope })];
      if (!literal || !wordsIn(subject).some((word) => parameters.includes(word)) || subject.startsWith('typeof'))
        return undefined;
      picked.push({ subject, value: literal.value });
    }
  }
  const answer = literalOf({ node: result, scope })?.value;
  const isData = ({ subject, value }: (typeof picked)[number]): boolean => {
    const computes = computesWith(
      wordsIn(subject).find((word) => parameters.includes(word)) ?? '',
      owner,
      (node) => node === condition,
    );
    if (typeof value === 'string') return computes && isDataText(value);
    if (typeof value !== 'number' || NAMES_A_CHOICE.test(subject) || subject.endsWith('.length')) return false;
    const isRound = Number.isInteger(Math.log2(value)) || Number.isInteger(Math.log10(value));
    return (
      (typeof answer === 'number' || computes) &&
      Math.abs(value) > (picked.length > 1 ? 1 : computes ? 2 : 12) &&
      (computes || !isRound)
    );
  };
  const isOfNumbers = picked.every(({ value }) => typeof value === 'number');
  if (
    !picked.some(isData) ||
    (isOfNumbers && picked.length === 1 && typeof answer !== 'number' && Number(picked[0]?.value) <= 1000)
  )
    return undefined;
  return picked.flatMap(({ subject, value }) => (subject.endsWith('.length') || value === false ? [] : [value]));
}
