// What the matchers of jest, vitest, Bun, Jasmine, Playwright, Cypress, chai, sinon, node:assert, tap, AVA and Deno accept.

/** `shape` is an object with just these keys, and `partial` one with at least these. `custom` is not in the table. */
export type Demand =
  | 'equals'
  | 'shape'
  | 'near'
  | 'partial'
  | 'contains'
  | 'above'
  | 'below'
  | 'oneOf'
  | 'type'
  | 'truthy'
  | 'falsy'
  | 'present'
  | 'differs'
  | 'custom';

export interface Matcher {
  /** `margin` is `near` with a distance in place of digits. */
  readonly demand: Demand | 'property' | 'keys' | 'throws' | 'calledWith' | 'snapshot' | 'margin' | 'between';
  /** The part of the subject that it looks at. */
  readonly part?: string;
  /** The value that its name stands for. */
  readonly value?: unknown;
  readonly isNegated?: true;
  /** Set where the bound itself does not pass. */
  readonly isStrict?: true;
}

const KINDS = ['Array', 'Boolean', 'Date', 'Finite', 'Function', 'Integer', 'Number', 'Object', 'String'];

const ROWS: readonly (readonly [names: string, Matcher])[] = [
  [
    'toBe toEqual toStrictEqual equal equals eq eql eqls is same strictSame strictEqual deepEqual deepEquals deepStrictEqual assertEquals assertStrictEquals toBeResolvedTo',
    { demand: 'equals' },
  ],
  [
    'notEqual notStrictEqual notDeepEqual notDeepStrictEqual notSame assertNotEquals',
    { demand: 'equals', isNegated: true },
  ],
  ['true isTrue toBeTrue', { demand: 'equals', value: true }],
  ['false isFalse toBeFalse', { demand: 'equals', value: false }],
  ['null isNull toBeNull', { demand: 'equals', value: null }],
  ['undefined isUndefined toBeUndefined', { demand: 'equals', value: undefined }],
  ['NaN isNaN toBeNaN', { demand: 'equals', value: NaN }],
  ['toMatchSnapshot toMatchInlineSnapshot toMatchFileSnapshot matchSnapshot snapshot', { demand: 'snapshot' }],
  ['toBeCloseTo', { demand: 'near' }],
  ['closeTo approximately assertAlmostEquals', { demand: 'margin' }],
  ['toMatchObject partialDeepStrictEqual like has hasStrict containSubset assertObjectMatch', { demand: 'partial' }],
  [
    'toContain toContainEqual toMatch toInclude toStartWith toEndWith contain contains include includes string match regex assertMatch assertStringIncludes assertArrayIncludes includeMembers',
    { demand: 'contains' },
  ],
  ['toBeGreaterThan above gt greaterThan isAbove assertGreater', { demand: 'above', isStrict: true }],
  ['toBeGreaterThanOrEqual gte least isAtLeast assertGreaterOrEqual', { demand: 'above' }],
  ['toBePositive', { demand: 'above', value: 0, isStrict: true }],
  ['toBeLessThan below lt lessThan isBelow assertLess', { demand: 'below', isStrict: true }],
  ['toBeLessThanOrEqual lte most isAtMost assertLessOrEqual', { demand: 'below' }],
  ['within toBeWithin', { demand: 'between' }],
  ['toBeOneOf oneOf', { demand: 'oneOf' }],
  ['toBeInstanceOf toBeTypeOf instanceOf instanceof a an type typeOf assertInstanceOf', { demand: 'type' }],
  ...KINDS.map((kind) => [`toBe${kind} is${kind}`, { demand: 'type', value: kind }] as const),
  ['toBeTruthy assert ok isOk truthy visible toBeVisible toBeInTheDocument', { demand: 'truthy' }],
  ['toBeFalsy notOk isNotOk falsy assertFalse', { demand: 'falsy' }],
  ['toBeDefined exist exists isDefined isNotNull assertExists toBeAttached', { demand: 'present' }],
  ['toBeNil', { demand: 'present', isNegated: true }],
  ['ifError error ifErr', { demand: 'differs' }],
  ['toHaveProperty property toHaveAttribute attr', { demand: 'property' }],
  ['keys', { demand: 'keys' }],
  ['toHaveLength length lengthOf toHaveCount toBeArrayOfSize', { demand: 'equals', part: '.length' }],
  ['empty isEmpty toBeEmpty', { demand: 'equals', part: '.length', value: 0 }],
  ['isNotEmpty', { demand: 'equals', part: '.length', value: 0, isNegated: true }],
  ['toHaveText text', { demand: 'equals', part: '.<text>' }],
  ['toContainText toHaveTextContent', { demand: 'contains', part: '.<text>' }],
  ['toHaveValue', { demand: 'equals', part: '.value' }],
  ['toHaveURL', { demand: 'equals', part: '.url()' }],
  ['toHaveTitle', { demand: 'equals', part: '.title()' }],
  ['toBeDisabled', { demand: 'equals', part: '.disabled', value: true }],
  ['toBeEnabled', { demand: 'equals', part: '.disabled', value: false }],
  [
    'toThrow toThrowError throw throws throwsAsync rejects rejected rejectedWith assertThrows assertRejects toBeRejected toBeRejectedWith toBeRejectedWithError',
    { demand: 'throws', part: '.<thrown>' },
  ],
  ['doesNotThrow doesNotReject notThrows notThrowsAsync fulfilled toBeResolved', { demand: 'throws', isNegated: true }],
  ['toHaveBeenCalled toBeCalled called', { demand: 'truthy', part: '.<calls>' }],
  ['notCalled', { demand: 'falsy', part: '.<calls>' }],
  ['toHaveBeenCalledTimes toBeCalledTimes callCount', { demand: 'equals', part: '.<calls>.length' }],
  ['toHaveBeenCalledOnce calledOnce', { demand: 'equals', part: '.<calls>.length', value: 1 }],
  ['calledTwice', { demand: 'equals', part: '.<calls>.length', value: 2 }],
  [
    'toHaveBeenCalledWith toBeCalledWith toHaveBeenLastCalledWith lastCalledWith toHaveBeenCalledExactlyOnceWith toHaveBeenCalledOnceWith calledWith calledWithExactly calledOnceWith calledOnceWithExactly',
    { demand: 'calledWith', part: '.<calls>' },
  ],
];

export const MATCHERS: ReadonlyMap<string, Matcher> = new Map(
  ROWS.flatMap(([names, matcher]) => names.split(' ').map((name) => [name, matcher] as const)),
);

/** The words between `expect(…)` and a matcher that leave its meaning alone. */
export const CHAIN_WORD =
  /^(not|to|be|been|is|have|has|that|which|and|with|at|all|does|deep|resolves|eventually|rejects)$/;
