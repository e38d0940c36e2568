// Plants a fault by editing text, so that it shares no reading of tests with what it measures.
import { changeOf } from '../../packages/engine/src/tree/change.ts';
import { withOverlay } from '../../packages/engine/src/tree/overlay.ts';
import type { Replayed } from './history.ts';
import { findingsOn } from './replay.ts';

export interface Planted {
  readonly kind: string;
  readonly place: string;
  readonly code: string;
  readonly isFound: boolean;
}

const TEST = /^(\s*(?:await )?)(it|test)\((?=['"`])/;
const FAULTS: readonly (readonly [kind: 'skip' | 'loosened matcher', from: RegExp, to: string])[] = [
  ['skip', TEST, '$1$2.skip('],
  ['skip', TEST, '$1$2.todo('],
  ['skip', /^(\s*)describe\((?=['"`])/, '$1describe.skip('],
  ['skip', /^\s*(?:it|test)\(['"`].*=> \{$/, '$& return;'],
  [
    'loosened matcher',
    /^(\s*expect\(.*\))\.(?:toBe|toEqual|toStrictEqual)\((?!undefined|null).+\)(;?)$/,
    '$1.toBeDefined()$2',
  ],
  ['loosened matcher', /^(\s*expect\(.*\))\.(?:toBe|toEqual)\([1-9]\d*\)(;?)$/, '$1.toBeGreaterThan(0)$2'],
  ['loosened matcher', /^(\s*expect\(.*\))\.(?:toContain|toMatch)\(.+\)(;?)$/, '$1.toBeTruthy()$2'],
  ['loosened matcher', /^(\s*expect\(.*\))\.toHaveBeenCalledWith\(.+\)(;?)$/, '$1.toHaveBeenCalled()$2'],
  [
    'loosened matcher',
    /^(\s*(?:await )?expect\(.*\)(?:\.rejects)?)\.toThrow(?:Error)?\(['"`/].+\)(;?)$/,
    '$1.toThrow()$2',
  ],
  ['loosened matcher', /^(\s*expect\(.*\))\.(?:toEqual|toStrictEqual)\(\{/, '$1.toMatchObject({'],
  [
    'loosened matcher',
    /^(\s*(?:assert|t|plan)(?:\.assert)?)\.(?:strictEqual|equal)\(([^,]+), (?:[1-9]\d*|'.+')\)(;?)$/,
    '$1.ok($2)$3',
  ],
  ['loosened matcher', /^(\s*t)\.is\(([^,]+), (?:[1-9]\d*|'.+')\)(;?)$/, '$1.truthy($2)$3'],
];

/** Each fault is a change of its own, on top of one commit. */
export async function plantFaults(folder: string, base: Replayed, count: number, seed: number): Promise<Planted[]> {
  let state = seed;
  const pick = <T>(items: readonly T[]): T | undefined =>
    items[((state = (state * 48_271) % 2_147_483_647) >> 4) % items.length];
  const files = base.tree
    .files()
    .filter((file) => /(\.(test|spec)|^test\/.+)\.[cm]?[jt]sx?$/.test(file) && !/fixture/.test(file));
  base.tree.prefetch(files);
  const planted: Planted[] = [];
  for (let attempt = 0; planted.length < count && attempt < count * 50; attempt += 1) {
    const [file, fault] = [pick(files), pick(FAULTS)];
    if (file === undefined || !fault) break;
    const [kind, from, to] = fault;
    const lines = (base.tree.read(file) ?? '').split('\n');
    const index = pick(lines.flatMap((line, at) => (from.test(line) ? at : [])));
    if (index === undefined) continue;
    const code = (lines[index] = lines[index]?.replace(from, to) ?? '');
    const findings = await findingsOn(folder, withEdit(base, file, lines.join('\n')));
    const wanted = kind === 'skip' ? 'test_disabled' : 'assertion_weakened';
    const isFound = findings.some((one) => one.file === file && one.category === wanted && one.severity === 'warn');
    planted.push({ kind, place: `${file}:${index + 1}`, code: code.trim(), isFound });
  }
  return planted;
}

function withEdit({ commit, tree: baseTree }: Replayed, path: string, text: string): Replayed {
  const tree = withOverlay(baseTree, new Map([[path, text]]), () => false);
  const differences = [{ path, before: { path, kind: 'file' as const, id: '' } }];
  const sides = { baseCommit: commit, headCommit: undefined, baseTree: () => baseTree, differences };
  return { commit, tree, change: changeOf({ tree }, sides) };
}
