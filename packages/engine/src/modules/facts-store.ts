import type { Unreadable } from '../tree/contents.ts';
import type { Tree } from '../tree/tree.ts';
import type { ModuleFacts } from './facts.ts';
import { refusalToParse } from './syntax/nesting.ts';
import { type Depth, readFacts, readFactsInBackground } from './syntax/read-facts.ts';

/** Enough to keep Node's worker threads busy while this one reads their results. */
const FILES_IN_FLIGHT = 8;

/** The unread syntax trees of so many characters take about 50 MB. */
const PLENTY_OF_SOURCE = 4_000_000;

interface Entry {
  readonly text: string;
  readonly depth: Depth;
  readonly facts: ModuleFacts | Unreadable;
}

interface FactsOptions {
  /** The store of another revision, in which most files are the same. It is only read. */
  readonly shared?: FactsStore;
  /** Where an import's target is likely to be checked later, reading all of it at once saves a second parse. */
  readonly readsWhole?: boolean;
}

/** Parse results by file. An entry is used only for the very text that it was made from, so none can be stale. */
export class FactsStore {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly options: FactsOptions = {}) {}

  get(tree: Tree, path: string, wanted: Depth): ModuleFacts | Unreadable {
    const depth = this.options.readsWhole ? 'everything' : wanted;
    const text = tree.readOrExplain(path);
    if (typeof text !== 'string') return text;
    const stored = this.stored(path, text, depth) ?? this.options.shared?.stored(path, text, depth);
    if (stored) return stored;
    const facts = refusalToParse(path, text) ?? readFacts(path, text, depth);
    this.entries.set(path, { text, depth, facts });
    return facts;
  }

  has(path: string): boolean {
    return this.entries.has(path);
  }

  /** Parses files ahead of need, on every core. A file that fails here is left to `get`, which says why. */
  async preload(tree: Tree, paths: readonly string[], onEach: () => void): Promise<void> {
    const queue = paths.values();
    let parsed = 0;
    const drain = async (): Promise<void> => {
      for (const path of queue) {
        const text = tree.read(path);
        const isWanted = text !== undefined && !this.stored(path, text, 'everything') && !refusalToParse(path, text);
        const facts =
          isWanted &&
          (await readFactsInBackground(path, text, (parsed += text.length) > PLENTY_OF_SOURCE).catch(() => undefined));
        if (facts) this.entries.set(path, { text, depth: 'everything', facts });
        onEach();
      }
    };
    await Promise.all(Array.from({ length: FILES_IN_FLIGHT }, drain));
  }

  private stored(path: string, text: string, depth: Depth): ModuleFacts | Unreadable | undefined {
    const entry = this.entries.get(path);
    return entry?.text === text && (entry.depth === depth || depth === 'exports') ? entry.facts : undefined;
  }
}
