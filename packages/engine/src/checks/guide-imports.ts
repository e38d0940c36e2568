// A guide's examples are code that no compiler reads. Only their imports of the repository's own packages are judged.
import type { Sides } from '../analysis/changed-file.ts';
import { parseMarkdown } from '../common/markdown.ts';
import { nearest } from '../common/nearest.ts';
import { LineMap, listOf } from '../common/text.ts';
import { didYouMean } from '../findings/observation.ts';
import { type Manifest, parsePackageSpecifier } from '../project/manifests.ts';
import type { ImportedName, ModuleReference } from '../syntax/facts.ts';
import { readFacts } from '../syntax/read-facts.ts';
import type { Check, Clues } from './check.ts';
import { checkNames } from './export-missing.ts';
import type { FileContext } from './file-context.ts';
import { isCurrentGuide } from './guides.ts';
import { importsAtRisk } from './imports-at-risk.ts';
import { type Answer, glanceAt, lookUpCheck } from './look-up.ts';

const BINDINGS = String.raw`(?:[\w$]+\s*,?\s*)?(?:\{([^{}'"]{0,2000})\}\s*|\*\s*as\s+[\w$]+\s+)?`;
const SPECIFIER = String.raw`['"]([^'"\n]+)['"]`;
const IMPORTS = [
  String.raw`^[ \t]*(?:import|export)\s+(?:(?:type\s+)?${BINDINGS}from\s*)?${SPECIFIER}`,
  String.raw`^[ \t]*(?:const|let|var)\s+${BINDINGS}=\s*(?:require|await import)\(${SPECIFIER}\)(?=;|[ \t]*\r?$)`,
].map((source) => new RegExp(source, 'gm'));
const SCRIPT_LANGUAGE = /^([cm]?[jt]sx?|javascript|typescript|vue|svelte|astro)\b/;
/** An example of what used to work, or must not be done. */
const COUNTEREXAMPLE = /❌|\b(wrong|incorrect|deprecated|removed|previously|no longer|v\d)\b|\[!code --/i;
/** These say so too, but only as a label. In a longer sentence they mostly speak of something else. */
const LABEL = /^(?=.{0,60}$).*\b(before|old|bad|don't|do not|instead of)\b/im;

export const guideImports: Check = lookUpCheck({
  name: 'guide',
  reports: ['export_missing', 'import_unresolved'],
  // A site's pages are guides too, though their links follow the site's own rules.
  files: (path) => isCurrentGuide(path.replace('content/docs/', 'docs/')),
  atRisk: (sides: Sides): Clues => ({ words: importsAtRisk(sides).words }),
  glance: (file) =>
    glanceAt(ownImportsIn(file), ({ specifier, owner, list }) => {
      const resolution = file.resolver.resolveEntry(owner, specifier);
      if (resolution.kind !== 'file') return false;
      const names = list.split(',').flatMap((item) => /^\s*(?:type\s+)?([\w$]+)|\S/.exec(item)?.slice(1) ?? []);
      return names.every((name) => resolution.files.some((target) => file.exports.has(target, name)));
    }),
  judge: (file) => {
    const lines = new LineMap(file.text);
    const examples = parseMarkdown(file.text, 'blocks').flatMap(({ type, info, map }) =>
      type === 'fence' && map && SCRIPT_LANGUAGE.test(info.trim()) ? { first: map[0] + 1, last: map[1] } : [],
    );
    return ownImportsIn(file).flatMap(({ start, code, owner }) => {
      const { line } = lines.positionOf(start);
      const example = examples.find(({ first, last }) => first < line && line <= last);
      if (!example) return [];
      const context = [example.first - 2, example.first - 1, example.first, line - 1, line].map((one) =>
        lines.line(one),
      );
      if ([COUNTEREXAMPLE, LABEL].some((words) => words.test(context.join('\n')))) return [];
      const shifted = <T extends ImportedName | ModuleReference>(one: T): T => ({
        ...one,
        start: start + one.start,
        end: start + one.end,
      });
      const { references, syntaxProblem } = readFacts('example.ts', code, 'everything');
      return (syntaxProblem ? [] : references).flatMap((reference) => {
        const names = reference.names.filter(({ name }) => !/^default$|^(Your|your)[A-Z]/.test(name)).map(shifted);
        return judgeImport(
          file,
          { ...shifted(reference), names, statementStart: lines.offsetOf(example.first) },
          owner,
        );
      });
    });
  },
});

interface OwnImport {
  readonly start: number;
  readonly code: string;
  /** What stands between the braces. */
  readonly list: string;
  readonly specifier: string;
  readonly owner: Manifest;
}

function ownImportsIn({ text, project }: FileContext): OwnImport[] {
  if (!/import |require\(|\} from /.test(text)) return [];
  const matches = IMPORTS.flatMap((pattern) => [...text.matchAll(pattern)]);
  return matches.flatMap(({ 0: code, 1: list = '', 2: specifier = '', index: start }) => {
    const [owner, twin] = project.manifests.named(parsePackageSpecifier(specifier)?.name ?? '');
    // An application or an example may share its name with somebody's package.
    const isImportable = owner && (owner.json.exports ?? (owner.json.private !== true && owner.json.main));
    return isImportable && !twin ? { start, code, list, specifier, owner } : [];
  });
}

function judgeImport(file: FileContext, reference: ModuleReference, owner: Manifest): Answer[] {
  const { specifier: subject, start, end, statementStart } = reference;
  const resolution = file.resolver.resolveEntry(owner, subject);
  if (resolution.kind === 'file')
    return [
      { start, end, subject, target: resolution.files[0] ?? owner.path },
      ...checkNames(file, reference, resolution),
    ];
  if (resolution.kind === 'unknown') return [{ start, subject, reason: resolution.reason }];
  if (resolution.kind !== 'no-file' || resolution.cause === undefined) return [];
  const { cause, alternatives = [] } = resolution;
  const suggestion = nearest(subject, alternatives);
  return [
    {
      category: 'import_unresolved',
      subject,
      message: `'${subject}' does not resolve: ${cause}.${didYouMean(suggestion)}`,
      evidence: { tool: 'typescript-resolver', observed: `${cause}; it has ${listOf(alternatives)}` },
      suggestion,
      start,
      end,
      statementStart,
    },
  ];
}
