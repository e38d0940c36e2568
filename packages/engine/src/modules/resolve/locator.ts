import { memoize, unique } from '../../common/collections.ts';
import { childPath, folderOf, isSourceFile, nameOf, withoutScriptExtension } from '../../common/paths.ts';
import type { Project } from '../../project/project.ts';
import { whyMissingIsUnknown } from './missing-path.ts';
import { type Resolution, unknown } from './resolution.ts';
import { resolveWithTypeScript } from './typescript.ts';

/** Extensions that Node or a bundler adds and TypeScript does not. */
const BUNDLER_EXTENSIONS = [
  '.mjs',
  '.mts',
  '.cjs',
  '.cts',
  '.json',
  '.vue',
  '.svelte',
  '.node',
  '.coffee',
  '.gjs',
  '.gts',
  '.js.flow',
];
/** In TypeScript's order. */
const FIRST_CHOICES = ['.ts', '.tsx', '.d.ts', '.js', '.jsx'];
const SCRIPT_ENDINGS = '.ts .tsx .d.ts .js .jsx .mts .d.mts .mjs .cts .d.cts .cjs .js.flow'.split(' ');
const IMAGE_DENSITIES = ['@1x', '@1.5x', '@2x', '@3x', '@4x'];

/** Turns a path, as an import writes it, into the file that it stands for. */
export class Locator {
  constructor(private readonly project: Project) {}

  /** The file at a path under the rules that hold in every project. A final slash asks for a folder's entry point. */
  readonly find = (path: string): string | undefined => {
    const file = this.findUnrecorded(path);
    this.project.tree.log?.noteLocated(path, file);
    return file;
  };

  /** The cache asks this again, so it need not know of the questions behind the answer. */
  readonly findUnrecorded = memoize((path: string): string | undefined => {
    const { tree } = this.project;
    const { log } = tree;
    tree.log = undefined;
    try {
      return this.search(path);
    } finally {
      tree.log = log;
    }
  });

  private search(path: string): string | undefined {
    const { tree } = this.project;
    // TypeScript knows nothing of assets, and would take `a.css` for the `a.css.ts` beside it.
    if (!isSourceFile(path) && tree.isFile(path)) return tree.realPath(path);
    // Most imports lead to one of TypeScript's first choices, which spares its resolver the time to load.
    const isListed = (one: string): boolean => tree.kindOf(one) !== undefined;
    const hasIndex = (): boolean => /(^|\/)[^./]+$/.test(path) && !isListed(`${path}/package.json`);
    const choice =
      firstChoicesFor(path).find(isListed) ??
      (hasIndex() ? firstChoicesFor(`${path}/index`).find(isListed) : undefined);
    if (choice && tree.kindOf(choice) === 'file') return choice;
    // Most other paths are guesses under a source root, in a folder that is not there.
    if (!tree.isFolder(folderOf(path))) return undefined;
    const [stem = ''] = nameOf(path).split('.', 1);
    if (stem !== '' && tree.namesStartingWith(folderOf(path), stem).next().done) return undefined;
    return resolveWithTypeScript(tree, path) ?? this.withEndings(path, ['', ...BUNDLER_EXTENSIONS])[0];
  }

  /** Tries each path in turn, and says whether finding none of them means that the module is absent. */
  resolve(paths: readonly string[], importer: string, via?: string): Resolution {
    for (const path of paths) {
      const file = this.find(path);
      const files = file === undefined ? this.variants(path, importer) : [file];
      if (files.length > 0) return { kind: 'file', files, via };
    }
    if (paths.some((path) => /(^|\/)node_modules(\/|$)/.test(path)))
      return { kind: 'supplied', by: 'an installed package' };
    for (const path of paths) {
      const reason = whyMissingIsUnknown(this.project, path.replace(/\/$/, ''), importer);
      if (reason) return unknown(reason);
    }
    return { kind: 'no-file', tried: paths, via };
  }

  /** The other files that the same import may load: a declaration file's script, platform variants, a manual mock. */
  companionsOf(file: string, importer: string): string[] {
    const { tree } = this.project;
    const stem = withoutScriptExtension(file);
    if (stem === file) return [];
    const stems = [stem, ...this.suffixesFor(importer).map((suffix) => stem + suffix)];
    const isTest = /\b(jest|vi)\.(mock|doMock)\(/.test(tree.readUnrecorded(importer) ?? '');
    if (isTest) stems.push(childPath(folderOf(stem), `__mocks__/${nameOf(stem)}`));
    return stems
      .flatMap((one) => SCRIPT_ENDINGS.map((ending) => one + ending))
      .filter((path) => path !== file && tree.isFile(path));
  }

  /** Files that match only under the importer's own settings: `moduleSuffixes`, platforms, a bundler's extensions. */
  private variants(path: string, importer: string): string[] {
    const { tree, toolConfigs } = this.project;
    const [, stem = path, extension = ''] = /^(.*)(\.\w+)$/.exec(path) ?? [];
    // Every variant's name starts so, and without one no tool's config need be read.
    if (tree.namesStartingWith(folderOf(path), nameOf(stem)).next().done) return [];
    const suffixes = this.suffixesFor(importer);
    return unique([
      ...suffixes.flatMap((suffix) => resolveWithTypeScript(tree, path, [suffix]) ?? []),
      ...(suffixes.length > 0 ? [...IMAGE_DENSITIES, ...suffixes] : [])
        .map((mark) => stem + mark + extension)
        .filter((file) => tree.isFile(file)),
      ...this.withEndings(
        path,
        [...toolConfigs.above(folderOf(importer)), ...this.project.frameworksAbove(folderOf(importer))].flatMap(
          ({ extensions }) => extensions ?? [],
        ),
      ),
    ]);
  }

  private suffixesFor(importer: string): string[] {
    return unique([
      ...this.project.tsconfigs.governing(importer).flatMap(({ moduleSuffixes }) => moduleSuffixes ?? []),
      ...this.project.frameworksAbove(folderOf(importer)).flatMap(({ suffixes }) => suffixes ?? []),
    ]).filter(Boolean);
  }

  private withEndings(path: string, endings: readonly string[]): string[] {
    const { tree } = this.project;
    const index = childPath(path.replace(/\/$/, ''), 'index');
    const files = [
      ...endings.map((ending) => path + ending),
      ...endings.filter(Boolean).map((ending) => index + ending),
    ];
    return files.filter((file) => tree.isFile(file)).map((file) => tree.realPath(file));
  }
}

function firstChoicesFor(path: string): string[] {
  if (/(?<!\.d)\.tsx?$/.test(path)) return [path];
  const stem = path.endsWith('.js') ? path.slice(0, -'.js'.length) : path;
  const choices = FIRST_CHOICES.map((ending) => stem + ending);
  if (stem !== path || !nameOf(path).includes('.')) return choices;
  // To TypeScript, `./posts.index` may be an asset with a declaration file, `posts.d.index.ts`.
  return /\.([cm]?[jt]s|jsx|json|)$/.test(path) ? [] : [path.replace(/\.[^.]+$/, '.d$&.ts'), ...choices];
}
