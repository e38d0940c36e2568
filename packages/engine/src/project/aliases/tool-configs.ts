import { asRecord, memoize, remember } from '../../common/collections.ts';
import { parseJsonObject } from '../../common/json.ts';
import { childPath, folderOf, isRelative, joinPath, nameOf, withoutScriptExtension } from '../../common/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import type { Manifests } from '../manifests.ts';
import { readToolConfig, type ToolConfig } from './read-tool-config.ts';

const CONFIG_SCRIPT =
  /(\.conf(ig)?(\..+)?|^\.?(webpack|rspack|vite|vitest|jest|rollup|esbuild|build|gulpfile|gatsby-node|config-overrides|babelrc|umirc)([.-].+)?)\.[cm]?[jt]s$/;
const CONFIG_JSON = /^(\.babelrc(\.json)?|\.swcrc|(babel|jest)([.-].+)?\.json)$/;
/** These tools read source code but never load its imports. */
const IRRELEVANT = /^(eslint|prettier|stylelint|commitlint|lint-staged|knip|tailwind|postcss|oxlint|release|drizzle)\./;
const CONFIG_FOLDERS = [
  'config',
  'configs',
  'build',
  'scripts',
  'webpack',
  'test',
  '.config',
  '.storybook',
  '.vitepress',
  '.vuepress',
];
const MANIFEST_FIELDS = ['jest', 'babel', 'alias', 'browser', '_moduleAliases', '_moduleDirectories'];
const IMPORT_MAP = /^(deno|import[-_]?map)(\..+)?\.jsonc?$/;

export function isToolConfig(path: string): boolean {
  const name = nameOf(path);
  if (/^\.(storybook|vitepress|vuepress)$/.test(nameOf(folderOf(path))))
    return /^(main|config)\.[cm]?[jt]s$/.test(name);
  return (CONFIG_SCRIPT.test(name) || CONFIG_JSON.test(name)) && !IRRELEVANT.test(name);
}

/** The configs of bundlers, test runners and compilers, read as text. */
export class ToolConfigs {
  private readonly loaded = new Map<string, ToolConfig>();

  constructor(
    private readonly tree: Tree,
    private readonly manifests: Manifests,
  ) {}

  /** The configs that may apply to the files in a folder, nearest first. */
  readonly above = memoize((folder: string): readonly ToolConfig[] => [
    ...this.in(folder),
    ...(folder === '' ? [] : this.above(folderOf(folder))),
  ]);

  /** The names that import maps at or above a folder define, each with the file that holds it. */
  readonly importMapsAbove = memoize((folder: string): readonly { file: string; names: string[] }[] => {
    const maps = this.tree.list(folder).flatMap((name) => {
      const file = childPath(folder, name);
      const text = IMPORT_MAP.test(name) || name === 'index.html' ? this.tree.read(file) : undefined;
      const json =
        name === 'index.html' ? /<script[^>]+type=["']?importmap[^>]*>([^]*?)<\/script/.exec(text ?? '')?.[1] : text;
      return json === undefined ? [] : { file, names: Object.keys(asRecord(parseJsonObject(json).value.imports)) };
    });
    return [...maps, ...(folder === '' ? [] : this.importMapsAbove(folderOf(folder)))];
  });

  wasRead(file: string): boolean {
    return this.loaded.has(file);
  }

  private in(folder: string): ToolConfig[] {
    const manifest = this.manifests.in(folder);
    const workingFolder = this.manifests.above(folder)[0]?.folder ?? folder;
    const subfolders = CONFIG_FOLDERS.filter((name) => manifest !== undefined || name.startsWith('.'));
    const files = new Set(
      [folder, ...subfolders.map((name) => childPath(folder, name))]
        .flatMap((place) => this.tree.list(place).map((name) => childPath(place, name)))
        .filter(isToolConfig),
    );
    this.tree.prefetch([...files]);

    // Aliases are often kept in a module that the config imports.
    for (const file of [...files]) {
      for (const specifier of this.load(file, workingFolder).imports.filter(isRelative)) {
        const stem = withoutScriptExtension(joinPath(folderOf(file), specifier));
        const helper = ['.ts', '.js', '.mts', '.mjs', '.cjs']
          .map((extension) => stem + extension)
          .find((path) => this.tree.isFile(path));
        if (helper && /alias|moduleNameMapper/i.test(this.tree.read(helper) ?? '')) files.add(helper);
      }
    }
    const configs = [...files].map((file) => this.load(file, workingFolder));
    const fields = Object.entries(manifest?.json ?? {}).filter(([field]) => MANIFEST_FIELDS.includes(field));
    if (manifest && fields.length > 0)
      configs.push(readToolConfig(manifest.path, JSON.stringify(Object.fromEntries(fields)), folder));
    return configs;
  }

  private load(file: string, workingFolder: string): ToolConfig {
    return remember(this.loaded, file, () => readToolConfig(file, this.tree.read(file) ?? '{}', workingFolder));
  }
}
