import ignore from 'ignore';
import { expect, test } from 'vitest';
import { gitignoreMatcher } from '../src/tree/gitignore.ts';

test('leaving out the rules that a path cannot match changes no answer', () => {
  const rules = String.raw`*.log|!keep.log|/dist|b[ua]ild/|**/gen/**|!gen/own*|\#a|\!b|c\ d|??|é*|src/*.js |# x`.split(
    '|',
  );
  const paths = 'a.log|keep.log|dist/a|src/dist|baild/a|build|gen/own.ts|gen/x.ts|#a|!b|c d|ab|éa.b|src/a.js|# x'.split(
    '|',
  );
  const whole = ignore({ ignorecase: false }).add(rules);
  const isIgnored = gitignoreMatcher((path) => (path === '.gitignore' ? rules.join('\r\n') : undefined));
  expect(paths.filter(isIgnored)).toEqual(paths.filter((path) => whole.ignores(path)));
  expect(paths.filter((path) => !isIgnored(path))).toEqual(['keep.log', 'src/dist', 'build', 'gen/own.ts', '# x']);
});
