import { asRecord, asString, memoize, once } from '../../common/collections.ts';
import { parseJsonObject } from '../../common/json.ts';
import { childPath, folderOf, isRelative, joinPath } from '../../common/paths.ts';
import type { Tree } from '../../tree/tree.ts';
import { type Manifest, readManifest } from '../manifests.ts';
import { type Alias, prefixAlias } from './alias.ts';

/** A list of module names that takes the place of package.json, or adds to it. */
export interface ImportMap {
  readonly file: string;
  /** The names that it takes from outside the repository. Each covers its subpaths. */
  readonly names: readonly string[];
  readonly aliases: readonly Alias[];
  /** The packages that Deno imports by name: the config's own, and the members of its workspace. */
  readonly packages?: () => readonly Manifest[];
  /** Whether a name that it lacks cannot load. A page's map says nothing of the scripts that other pages load. */
  readonly isWhole: boolean;
}

const DENO_CONFIG = /(^|\/)deno\.jsonc?$/;
const DENO_MAP = /^(deno|import[-_]?map)(\..+)?\.jsonc?$/;
const MAP_HOLDER = new RegExp(`${DENO_MAP.source}|^(index\\.html|package\\.js|config)$`);
const RAILS_MAP = 'config/importmap.rb';
const RAILS_PIN = /^\s*(pin|pin_all_from)[ (]+['"]([^'"#]+)['"](?:.*\bunder: *['"]([^'"]+))?/gm;

/** The import maps of Deno, browsers and Rails, and the `Npm.depends` of a Meteor package. */
export class ImportMaps {
  constructor(private readonly tree: Tree) {}

  /** Nearest first. */
  readonly above = memoize((folder: string): readonly ImportMap[] => [
    ...this.tree.list(folder, MAP_HOLDER).flatMap((name) => this.read(folder, name) ?? []),
    ...(folder === '' ? [] : this.above(folderOf(folder))),
  ]);

  private read(folder: string, name: string): ImportMap | undefined {
    const file = childPath(folder, name === 'config' ? RAILS_MAP : name);
    const text = this.tree.read(file);
    if (text === undefined) return undefined;
    if (name === 'config') return readRailsMap(file, text, folder);
    if (name === 'package.js') return readMeteorPackage(file, text);
    if (name !== 'index.html') return this.readJsonMap(file, text);
    const json = /<script[^>]+type=["']?importmap[^>]*>([^]*?)<\/script/.exec(text)?.[1];
    const names = Object.keys(asRecord(parseJsonObject(json ?? '{}').value.imports));
    return { file, names, aliases: [], isWhole: false };
  }

  private readJsonMap(file: string, text: string): ImportMap {
    const { value, problem } = parseJsonObject(text);
    const entries = [value.imports, ...Object.values(asRecord(value.scopes))].flatMap((map) =>
      Object.entries(asRecord(map)).map(([key, target]) => ({ key, target: asString(target) ?? '' })),
    );
    const source = { file, folders: [folderOf(file)] };
    const isDeno = DENO_CONFIG.test(file);
    const elsewhere = asString(value.importMap);
    const isBeside = elsewhere === undefined || DENO_MAP.test(joinPath(elsewhere));
    return {
      file,
      names: entries.filter(({ target }) => !isRelative(target)).map(({ key }) => key),
      packages: isDeno ? this.denoPackagesOf(file, value) : undefined,
      aliases: entries.flatMap(({ key, target }) => (isRelative(target) ? prefixAlias(key, [target], source) : [])),
      isWhole: isDeno && !problem && isBeside && (entries.length > 0 || elsewhere !== undefined),
    };
  }

  /** A member is described by its deno.json, or else by its package.json. */
  private denoPackagesOf(file: string, { workspace, links, patch }: Record<string, unknown>): () => Manifest[] {
    const hasMembers = (workspace ?? links ?? patch) !== undefined;
    return once(() => {
      const others = hasMembers
        ? [DENO_CONFIG, /\/package\.json$/].flatMap((name) => this.tree.filesWithPath(name))
        : [];
      return [file, ...others].map((path) => readManifest(this.tree, path));
    });
  }
}

function readRailsMap(file: string, text: string, root: string): ImportMap {
  const pins = Array.from(text.matchAll(RAILS_PIN), ([, verb, name = '', under]) => ({ verb, name, under }));
  const source = { file, folders: [root] };
  return {
    file,
    names: pins.filter(({ verb }) => verb === 'pin').map(({ name }) => name),
    aliases: pins.flatMap(({ verb, name, under }) =>
      verb === 'pin_all_from' && under ? prefixAlias(under, [`./${name}`], source) : [],
    ),
    // A pin that Ruby computes, or a folder with no prefix, may add any name.
    isWhole: pins.filter(({ verb, under }) => verb === 'pin' || under).length === text.match(/^\s*pin/gm)?.length,
  };
}

function readMeteorPackage(file: string, text: string): ImportMap {
  const list = /\bNpm\.depends\(\s*\{([^}]*)/.exec(text)?.[1] ?? '';
  const names = Array.from(list.matchAll(/([\w@./-]+)['"]?\s*:\s*['"]/g), ([, name = '']) => name);
  return { file, names, aliases: [], isWhole: false };
}
