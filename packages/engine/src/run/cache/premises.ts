// What one file's result rests on beyond its own text. Each premise is a look-up that can be made again.
import type { Analysis } from '../../analysis/analysis.ts';
import { searchAmong } from '../../analysis/derived.ts';
import { remember } from '../../common/collections.ts';
import { digestOf } from '../../common/digest.ts';
import type { Question } from '../../registry/questions.ts';
import type { Registry } from '../../registry/registry.ts';

export interface Premise {
  readonly kind: 'text' | 'exports' | 'env' | 'precedent' | 'search' | 'registry';
  /** A file's path, a variable's name, a search of the sources, or as JSON a question or an import. */
  readonly subject: string;
  readonly answer: string;
  /** The files that gave the answer. Without them, the look-up is always made again. */
  readonly files?: readonly string[];
}

export type LookUp = Pick<Premise, 'kind' | 'subject'>;

const MOST_FILES_KEPT = 1000;

export class Premises {
  private readonly known = new Map<string, Premise>();

  constructor(
    private readonly analysis: Analysis,
    private readonly registry: Registry,
  ) {}

  /** Runs a check, and tells which look-ups it made. */
  watch<T>(check: () => T): { result: T; lookUps: LookUp[] } {
    const { tree } = this.analysis.project;
    const made = new Map<string, LookUp>();
    const note = (kind: LookUp['kind'], subject: string): void => void made.set(kind + subject, { kind, subject });
    tree.onLookUp = note;
    this.registry.onRecalled = (question) => {
      note('registry', JSON.stringify(question));
    };
    const result = check();
    tree.onLookUp = this.registry.onRecalled = undefined;
    return { result, lookUps: [...made.values()] };
  }

  /** A look-up with today's answer. */
  of({ kind, subject }: LookUp): Premise {
    const lookUp = (): Premise => ({ kind, subject, ...this.answer({ kind, subject }) });
    // The registry's answer may yet come in.
    return kind === 'registry' ? lookUp() : remember(this.known, kind + subject, lookUp);
  }

  /** An earlier run's premise as it is now. The look-up is made again only if an edit could reach it. */
  renewed(earlier: Premise, edited: ReadonlySet<string>): Premise {
    const { kind, subject, files } = earlier;
    if (!files) return this.of(earlier);
    return remember(this.known, kind + subject, () => {
      if (kind !== 'env' && kind !== 'search')
        return files.some((file) => edited.has(file)) ? { kind, subject, ...this.answer(earlier) } : earlier;
      // The other sources say what they said, and reading them all again would be a fifth of the run.
      const { env, tree } = this.analysis.project;
      const amongEdited =
        kind === 'env'
          ? [...edited].filter((file) => env.isDeclaredBy(file, subject))
          : searchAmong(tree, subject, [...edited]);
      return { kind, subject, ...answerOf([...files.filter((file) => !edited.has(file)), ...amongEdited]) };
    });
  }

  private answer({ kind, subject }: LookUp): Pick<Premise, 'answer' | 'files'> {
    const { exports, precedents, project } = this.analysis;
    if (kind === 'precedent')
      return { answer: JSON.stringify(precedents.of(...(JSON.parse(subject) as [string, string]))) };
    if (kind === 'registry')
      return { answer: digestOf(JSON.stringify(this.registry.recall(JSON.parse(subject) as Question))) };
    if (kind === 'text')
      return { answer: digestOf(project.tree.readUnrecorded(subject) ?? ''), files: [project.tree.realPath(subject)] };
    if (kind === 'env') return answerOf(project.env.inAnySource(subject).map(({ file }) => file));
    if (kind === 'search') return answerOf(searchAmong(project.tree, subject, project.tree.filesUnrecorded()));
    const { digest, files } = exports.summaryOf(subject, MOST_FILES_KEPT);
    return { answer: digest, files };
  }
}

function answerOf(declaringFiles: string[]): Pick<Premise, 'answer' | 'files'> {
  return { answer: JSON.stringify(declaringFiles.toSorted()), files: declaringFiles };
}
