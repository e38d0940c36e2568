import type { Tree, Unreadable } from '../tree/tree.ts';
import type { ModuleFacts } from './facts.ts';
import { MAX_NESTING, nestsTooDeeply } from './syntax/parser.ts';
import { type Depth, readFacts } from './syntax/read-facts.ts';

interface Entry {
  readonly text: string;
  readonly depth: Depth;
  readonly facts: ModuleFacts | Unreadable;
}

/** Parse results by file. An entry is used only for the very text that it was made from, so none can be stale. */
export class FactsStore {
  private readonly entries = new Map<string, Entry>();
  private checked: ReadonlySet<string> = new Set();

  /** Names the files that will be checked, so that one which is first read as an import's target is parsed only once. */
  willCheck(paths: readonly string[]): void {
    this.checked = new Set(paths);
  }

  get(tree: Tree, path: string, wanted: Depth): ModuleFacts | Unreadable {
    const text = tree.readOrExplain(path);
    if (typeof text !== 'string') return text;
    const entry = this.entries.get(path);
    if (entry?.text === text && (entry.depth === wanted || wanted === 'exports')) return entry.facts;
    const depth = this.checked.has(path) ? 'everything' : wanted;
    const facts = nestsTooDeeply(text)
      ? { reason: `nests brackets more than ${MAX_NESTING} deep` }
      : readFacts(path, text, depth);
    this.entries.set(path, { text, depth, facts });
    return facts;
  }
}
