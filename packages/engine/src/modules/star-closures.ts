// Which modules a module reaches through `export *`. In a chain each reaches all that the next one does, so a list for
// each would grow with the square of its length. They share one list, and each knows how much of it is its own.
import { digestOf } from '../common/digest.ts';

interface SharedList {
  readonly files: string[];
  readonly places: Map<string, number>;
  /** Each name, with the place of the first file that exports it. */
  readonly names: Map<string, number>;
  /** The sum of the digests of the first so many files. A sum does not depend on the order in which they were met. */
  readonly sums: bigint[];
}

export interface Closure {
  readonly list: SharedList;
  readonly size: number;
}

export interface StarGraph {
  readonly targetsOf: (file: string) => readonly string[];
  readonly namesOf: (file: string) => Iterable<string>;
  /** Whatever else the module says of its exports. */
  readonly doubtOf: (file: string) => string | undefined;
}

/** Many barrels over the same large one each copy its list, and to keep them all would fill the heap. */
const MOST_ENTRIES_KEPT = 1_000_000;

export class StarClosures {
  private readonly closures = new Map<string, Closure>();
  private entries = 0;

  constructor(private readonly graph: StarGraph) {}

  /** Finds rings as Tarjan does, but with a stack of its own, since a chain can be deeper than the call stack. */
  of(start: string): Closure {
    const known = this.closures.get(start);
    if (known) return known;
    if (this.entries > MOST_ENTRIES_KEPT) {
      this.closures.clear();
      this.entries = 0;
    }
    const open: string[] = [];
    const order = new Map<string, number>();
    const enter = (file: string): { file: string; next: number; at: number; lowest: number } => {
      order.set(file, open.length);
      return { file, next: 0, at: open.length, lowest: open.push(file) - 1 };
    };
    let step = enter(start);
    for (const path: (typeof step)[] = []; ;) {
      const target = this.graph.targetsOf(step.file)[step.next++];
      if (target === undefined) {
        const outer = path.pop();
        if (!outer) return this.close(open);
        if (step.lowest === step.at) this.close(open.splice(step.at));
        else outer.lowest = Math.min(outer.lowest, step.lowest);
        step = outer;
      } else if (!order.has(target) && !this.closures.has(target)) {
        path.push(step);
        step = enter(target);
      } else if (!this.closures.has(target)) step.lowest = Math.min(step.lowest, order.get(target) ?? 0);
    }
  }

  /** It differs whenever one of the modules exports something else. */
  digestOf({ list: { files, sums }, size }: Closure): string {
    const { namesOf, doubtOf } = this.graph;
    for (const file of files.slice(sums.length - 1, size)) {
      const digest = digestOf(JSON.stringify([file, doubtOf(file), ...namesOf(file)]));
      sums.push((sums.at(-1) ?? 0n) + BigInt(`0x${digest}`));
    }
    return (sums[size] ?? 0n).toString(16);
  }

  /** Gives one closure to the modules of a ring, or to a single module. All that they lead to has its own already. */
  private close(ring: string[]): Closure {
    const { targetsOf, namesOf } = this.graph;
    const onward = [
      ...new Set(ring.sort().flatMap((file) => targetsOf(file).flatMap((one) => this.closures.get(one) ?? []))),
    ];
    const [shared] = onward.filter(({ list, size }) => size === list.files.length).sort((a, b) => b.size - a.size);
    const list: SharedList = shared?.list ?? { files: [], places: new Map(), names: new Map(), sums: [0n] };
    const others = onward.filter((one) => one.list !== list).flatMap((one) => one.list.files.slice(0, one.size));
    for (const file of [...others, ...ring]) {
      if (list.places.has(file)) continue;
      const place = list.files.push(file) - 1;
      list.places.set(file, place);
      for (const name of namesOf(file)) if (!list.names.has(name)) list.names.set(name, place);
    }
    this.entries += list.files.length - (shared?.size ?? 0);
    const closure = { list, size: list.files.length };
    for (const file of ring) this.closures.set(file, closure);
    return closure;
  }
}
