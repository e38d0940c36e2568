import { expect, test } from 'vitest';
import { classifyFailure, type Exchange } from '../src/gate/classify.ts';
import { readFailure } from '../src/gate/failure.ts';

const verdictOf = (message: string, exchanges?: Exchange[], others: Exchange[] = []) =>
  classifyFailure({
    failure: readFailure(message),
    exchanges,
    source: '',
    everyExchange: [...(exchanges ?? []), ...others],
  }).verdict;

test.for([
  'Expected: {expected}\nReceived: {received}',
  '\x1b[32mExpected: {expected}\x1b[39m\n\x1b[31mReceived: {received}\x1b[39m',
  'AssertionError: expected {received} to be {expected} // Object.is equality',
  'expected {received} to equal {expected}',
  'Expected values to be strictly equal:\n\n{received} !== {expected}',
  'expected {expected} "OK", got {received} "Not Found"',
  'assert {received} == {expected}',
  'assert {expected} == {received}\n +  where {received} = <Response [{received}]>.status_code',
  'AssertionError: {received} != {expected}',
  'expected: <{expected}> but was: <{received}>',
  'Expected status code <{expected}> but was <{received}>.',
  'expected: {expected}\n     got: {received}',
  'status = {received}, want {expected}',
  'Failed asserting that {received} matches expected {expected}.',
])('each side is told in %j', (template) => {
  const verdicts = [
    [200, 404],
    [404, 200],
    [201, 500],
    [200, 503],
  ].map(([expected, received]) =>
    verdictOf(template.replaceAll('{expected}', String(expected)).replaceAll('{received}', String(received))),
  );
  expect(verdicts).toEqual(['hallucinated', 'failed_live', 'failed_live', 'inconclusive']);
});

test.for([
  ['Request failed with status code 405', 'hallucinated'],
  ['400: unknown action "create"', 'hallucinated'],
  ['connect ECONNREFUSED 127.0.0.1:3000', 'inconclusive'],
  ['The expression evaluated to a falsy value:\n\n  assert.ok(res.ok)', 'inconclusive'],
  ['Expected: 200\nReceived: 404\n\n> 12 |   expect(cart.total).toBe(200);', 'failed_live'],
  ['assert 404 == 200\n +  where 404 = len(rows)', 'failed_live'],
  ['Expected: "a"\nReceived: "b"\n\n  11 |   // 400 unknown action\n> 12 |   expect(name).toBe("a");', 'failed_live'],
  [
    'def test_a():\n    # unknown action, assert 404 == 200\n>   assert name == "a"\nE   assert "b" == "a"',
    'failed_live',
  ],
  ["expected 'ok' to contain 'unknown action'", 'failed_live'],
])('%j is %s', ([message = '', verdict]) => {
  expect(verdictOf(message)).toBe(verdict);
});

test('a 404 is no invention where a fault came before it, or the target has the route', () => {
  const [made, lost] = [
    { method: 'POST', path: '/items', status: 201 },
    { method: 'GET', path: '/items/7', status: 404 },
  ];
  const served = [{ method: 'GET', path: '/items/1', status: 200 }];
  const message = '404 !== 200';
  expect(verdictOf(message, [{ ...made, status: 500 }, lost])).toBe('failed_live');
  expect(verdictOf(message, [{ ...made, status: 401 }, lost])).toBe('inconclusive');
  expect([
    verdictOf(message, [made, lost]),
    verdictOf(message, [made, lost], served),
    verdictOf(message, [lost], served),
  ]).toEqual(['hallucinated', 'failed_live', 'inconclusive']);
});
