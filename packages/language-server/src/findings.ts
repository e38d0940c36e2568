import { setTimeout } from 'node:timers/promises';
import type { Finding } from '@izri/engine';
import { isManifest, remember, type Standing } from '@izri/engine/internal';
import type { EditorFile } from './editor-file.ts';

/** A name is sent only once the typing has stopped, so that its unfinished forms are not. */
const TYPING_PAUSE_MS = 700;
/** An answer that the cache does not hold, such as a time-out, stands this long before the name is asked again. */
const ANSWER_LIFETIME_MS = 60_000;

interface LookUps {
  readonly answers: Map<string, Standing>;
  readonly askedAt: Map<string, number>;
  editedAt: number;
  running?: Promise<void>;
}

/** The findings that are known now. The registry's answers are fetched in the background, and announced. */
export class Findings {
  private readonly lookUps = new Map<string, LookUps>();

  constructor(private readonly onNews: () => void) {}

  in(source: EditorFile): Finding[] {
    const { workspace, file, uri } = source;
    if (!isManifest(file)) return [...workspace.checkFile(file).findings, ...workspace.checkTests(file).findings];
    const { pending, results } = workspace.planDependencyCheck(file);
    const lookUps = this.lookUpsOf(uri);
    const due = pending.filter((name) => Date.now() - (lookUps.askedAt.get(name) ?? 0) > ANSWER_LIFETIME_MS);
    if (due.length > 0 && !lookUps.running) this.ask(due, source, lookUps);
    return results(lookUps.answers).findings;
  }

  /** Waits until the registry has nothing more to say of a file. */
  async settle(source: EditorFile): Promise<void> {
    if (!isManifest(source.file)) return;
    this.in(source);
    const lookUps = this.lookUpsOf(source.uri);
    while (lookUps.running) {
      await lookUps.running;
      this.in(source);
    }
  }

  noteEdit(uri: string): void {
    const lookUps = this.lookUps.get(uri);
    if (lookUps) lookUps.editedAt = Date.now();
  }

  forget(uri?: string): void {
    if (uri === undefined) this.lookUps.clear();
    else this.lookUps.delete(uri);
  }

  private lookUpsOf(uri: string): LookUps {
    return remember(this.lookUps, uri, () => ({ answers: new Map(), askedAt: new Map(), editedAt: 0 }));
  }

  private ask(names: readonly string[], { workspace }: EditorFile, lookUps: LookUps): void {
    const pause = lookUps.editedAt + TYPING_PAUSE_MS - Date.now();
    const lookUp = async (): Promise<void> => {
      for (const name of names) lookUps.askedAt.set(name, Date.now());
      for (const [name, standing] of await workspace.registry.lookUp(names)) lookUps.answers.set(name, standing);
    };
    // After a pause the names are worked out again, from the text as it is by then.
    lookUps.running = (pause > 0 ? setTimeout(pause) : lookUp()).finally(() => {
      lookUps.running = undefined;
      this.onNews();
    });
  }
}
