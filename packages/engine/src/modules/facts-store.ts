import type { Tree, Unreadable } from '../tree/tree.ts';
import type { ModuleFacts } from './facts.ts';
import { MAX_NESTING, nestsTooDeeply } from './syntax/parser.ts';
import { type Depth, readFacts } from './syntax/read-facts.ts';

/** Past either of these, a run has enough parsing ahead to repay loading the faster reader. */
const BULK_FILES = 50;
const BULK_CHARACTERS = 1_000_000;

interface Entry {
  readonly text: string;
  readonly depth: Depth;
  readonly facts: ModuleFacts | Unreadable;
}

/** Parse results by file. An entry is used only for the very text that it was made from, so none can be stale. */
export class FactsStore {
  private readonly entries = new Map<string, Entry>();
  private checked: ReadonlySet<string> = new Set();
  private charactersParsed = 0;

  /** `shared` is the store of another revision, in which most files are the same. It is only read. */
  constructor(private readonly shared?: FactsStore) {}

  /** Names the files that will be checked, so that one which is first read as an import's target is parsed only once. */
  willCheck(paths: readonly string[]): void {
    this.checked = new Set(paths);
  }

  get isBulk(): boolean {
    return this.checked.size > BULK_FILES || this.charactersParsed > BULK_CHARACTERS;
  }

  get(tree: Tree, path: string, wanted: Depth): ModuleFacts | Unreadable {
    const text = tree.readOrExplain(path);
    if (typeof text !== 'string') return text;
    const stored = this.stored(path, text, wanted) ?? this.shared?.stored(path, text, wanted);
    if (stored) return stored;

    this.charactersParsed += text.length;
    const depth = this.checked.has(path) ? 'everything' : wanted;
    const facts = nestsTooDeeply(text)
      ? { reason: `nests brackets more than ${MAX_NESTING} deep` }
      : readFacts(path, text, depth, this.isBulk ? 'shared-memory' : 'json');
    this.entries.set(path, { text, depth, facts });
    return facts;
  }

  private stored(path: string, text: string, wanted: Depth): ModuleFacts | Unreadable | undefined {
    const entry = this.entries.get(path);
    return entry?.text === text && (entry.depth === wanted || wanted === 'exports') ? entry.facts : undefined;
  }
}
