// Linters, bundlers, release tools and documents are most of a node_modules, and copying them takes longer than a test run.
import fs from 'node:fs';
import { basename, join } from 'node:path';
import { asRecord, type ChangedFiles, memoize } from '@izri/engine/verify';
import { readJson } from '../runners/adapter.ts';
import { pathsUpFrom } from './paths.ts';
import type { Surroundings } from './surroundings.ts';

/** Configs name these too, so only an import makes them needed. */
const CHECKER =
  /eslint|prettier|stylelint|markdownlint|commitlint|semantic-release|size-limit|^@(biomejs|changesets|arethetypeswrong)\/|^(xo|(neo|semi|ts-)?standard|oxlint|oxfmt|tsd|tstyche|publint|knip|typedoc|husky|lint-staged|release-it|changelogen|np|turbo|nyc|c8|coveralls|codecov|karma.*|(webpack|browserify|tsup|tsdown|unbuild|microbundle)(-cli)?)$/;

const DOCUMENT =
  /\.(md|markdown|map|flow)$|^(licen[cs]e(\.txt)?|funding\.yml|\.(eslintrc.*|editorconfig|nycrc|travis\.yml))$/i;
/** An entry of a node_modules that lies in no other, or of pnpm's store. What a package holds goes with it. */
const INSTALLED =
  /^(?:(?![\\/]node_modules[\\/]).)*[\\/]node_modules[\\/](?:\.pnpm[\\/](?!node_modules$)|@[^\\/]+[\\/]|(?![.@]))[^\\/]+$/;
const TYPES = /\.d\.[cm]?ts$/;
const CHECKS_TYPES = ['ts-jest', 'ts-node', 'ts-mocha', 'ts-morph'];

/** What tests seldom need of the installed packages. */
export interface Unneeded {
  /** Takes the real path of a folder. */
  readonly isPackage: (folder: string) => boolean;
  readonly isFile: (name: string) => boolean;
}

export function unneededIn(root: string, changed: ChangedFiles, surroundings: Surroundings): Unneeded {
  const { manifests, imported, mayLoad } = surroundings;
  const declared = changed.analysis.project.manifests.all().flatMap((manifest) => {
    const atRunTime = runtimeDependenciesOf(manifest.json);
    return [...atRunTime, ...Object.keys(asRecord(manifest.json.devDependencies))].map((name) => ({
      name,
      from: join(root, manifest.folder),
      isWanted: manifests.has(manifest) && (atRunTime.includes(name) || (!CHECKER.test(name) && mayLoad(name))),
    }));
  });
  // These need not be declared: another package may have brought them along.
  const ofImports = [...manifests].flatMap(({ folder }) =>
    imported.map((name) => ({ name, from: join(root, folder) })),
  );
  const wanted = [...declared.filter(({ isWanted }) => isWanted), ...ofImports];
  const needed = declared.some(({ isWanted }) => !isWanted) && new Set(Array.from(closureOf(wanted), withItsLinks));
  const needsTypes = imported.includes('typescript') || wanted.some(({ name }) => CHECKS_TYPES.includes(name));
  return {
    isPackage: (folder) => needed && INSTALLED.test(folder) && !needed.has(folder),
    isFile: (name) => DOCUMENT.test(name) || (!needsTypes && TYPES.test(name)),
  };
}

/** pnpm gives each package a folder, which also holds the links to its dependencies. */
function withItsLinks(folder: string): string {
  return /^.*[\\/]\.pnpm[\\/][^\\/]+(?=[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+$)/.exec(folder)?.[0] ?? folder;
}

function closureOf(starts: readonly { name: string; from: string }[]): Set<string> {
  const folders = new Set<string>();
  const realPathOf = memoize((path: string) => (fs.existsSync(path) ? fs.realpathSync.native(path) : ''));
  const add = (name: string, from: string): void => {
    for (const above of pathsUpFrom(from)) {
      const folder = basename(above) === 'node_modules' ? '' : realPathOf(join(above, 'node_modules', name));
      if (folder === '') continue;
      folders.add(folder);
      return;
    }
  };
  for (const { name, from } of starts) add(name, from);
  for (const folder of folders)
    for (const name of runtimeDependenciesOf(readJson(join(folder, 'package.json')) ?? {})) add(name, folder);
  return folders;
}

function runtimeDependenciesOf(json: Readonly<Record<string, unknown>>): string[] {
  return [json.dependencies, json.optionalDependencies, json.peerDependencies].flatMap((one) =>
    Object.keys(asRecord(one)),
  );
}
