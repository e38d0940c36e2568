// The files of a small project under node:test, in which each source gives one value.
export const HEAD = `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n`;
export const returning = (value: number) => `export const value = () => ${value};\n`;
export const testOf = (name: string, ...checks: string[]) =>
  `${HEAD}import { value } from './${name}.js';\n${checks.map((check) => `test('${check}', () => assert.ok(${check}));\n`).join('')}`;
export const outcomesOf = ({ revert }: { revert?: { files?: readonly { file: string; outcome: string }[] } }) =>
  revert?.files?.map(({ file, outcome }) => `${file} ${outcome}`);
