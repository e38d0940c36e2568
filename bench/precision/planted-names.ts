// Misspells names that live in strings, one at a time and in memory, and counts how many izri reports.
// The places are found by plain patterns, which know nothing of what the checks can read.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { quickInfoAt } from '@izri/engine/editor';
import { LiveWorkspace } from '../../packages/engine/src/editor/live/live-workspace.ts';

interface Kind {
  readonly name: string;
  readonly category: string;
  readonly files: RegExp;
  /** Each match ends where the misspelling goes. */
  readonly place: (text: string, ownPackages: string) => RegExp | undefined;
  /** The repository must have a dependency or a file like this. */
  readonly needs?: RegExp;
  /** Set where the first group and the second make a path, which must exist before it is misspelt. */
  readonly isPath?: true;
}

const SOURCES = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const GUIDES = /(?<!(changelog|migrat|upgrad|blog|\.changeset).*)\.mdx?$/i;
const FILE = String.raw`([\w./-]+?)(?=(\.\w+)(?![\w./*-]))`;
const ROUTER = /"(next|nuxt|astro|@sveltejs\/kit|react-router(-dom)?|vue-router)":/;
const always = (source: string) => (): RegExp => new RegExp(source, 'gm');
const path = (name: string, files: RegExp, lead: string): Kind => ({
  name,
  category: 'path_missing',
  files,
  place: always(lead + FILE),
  isPath: true,
});
const membersOf =
  (imported: RegExp) =>
  (text: string): RegExp | undefined => {
    const variable = imported.exec(text)?.slice(1).find(Boolean);
    return variable === undefined ? undefined : new RegExp(String.raw`[\s{(]${variable}\.\w+(?=[(}])`, 'g');
  };

const KINDS: readonly Kind[] = [
  path('script', /(^|\/)package\.json$|^\.github\/workflows\//, String.raw`\b(?:node|tsx|ts-node|bash|sh) `),
  path('Dockerfile', /Dockerfile$/, '^COPY '),
  path('link', /(^|\/)(README|CONTRIBUTING)\.md$|^docs\/[^/]+\.md$/, String.raw`\]\(`),
  path('agent guide', /(AGENTS|CLAUDE)\.md$/, String.raw`\x60(?=[\w.-]+/)`),
  path('public file', /\.([jt]sx|vue|svelte|astro)$/, ' src="/'),
  {
    name: 'link',
    category: 'route_missing',
    files: SOURCES,
    needs: ROUTER,
    place: always(
      String.raw`(?:<(?:\w*Link|a) (?:href|to)=|(?:router\.push|navigate|redirect|goto)\()['"]/[\w/-]*\w(?=['"])`,
    ),
  },
  {
    name: 'request',
    category: 'route_missing',
    files: SOURCES,
    needs: /"(next|nuxt|astro|@sveltejs\/kit)":/,
    place: always(String.raw`fetch\(['"\x60]/api/[\w-]+`),
  },
  {
    name: 'edge function',
    category: 'route_missing',
    files: SOURCES,
    place: always(String.raw`functions\.invoke\(['"][\w-]+`),
  },
  {
    name: 'module',
    category: 'member_missing',
    files: SOURCES,
    place: membersOf(
      /import \* as (\w+) from ['"](?:\.|[@~]\/)|(?:import|const) (fs|path|os|crypto)\b.*['"](?:node:)?(?:fs|path|os|crypto)['"]/,
    ),
  },
  {
    name: 'class',
    category: 'member_missing',
    files: SOURCES,
    place: membersOf(/import (\w+) from .*\.module\.s?css/),
  },
  {
    name: 'key',
    category: 'message_missing',
    files: SOURCES,
    needs: /"(i18next|next-intl|vue-i18n|@nuxtjs\/i18n)":/,
    place: always(String.raw`(?<![\w.])\$?t\(['"][a-z][\w.-]+(?=['"]\))`),
  },
  {
    name: 'model',
    category: 'database_name_missing',
    files: SOURCES,
    needs: /"@prisma\/client":/,
    place: always(String.raw`\b(?:prisma|db)\.\w+(?=\.(?:find|create|update))`),
  },
  {
    name: 'field',
    category: 'database_name_missing',
    files: SOURCES,
    needs: /"@prisma\/client":/,
    place: always(String.raw`\b(?:prisma|db)\.\w+\.\w+\(\{\s*(?:where|data|select): \{\s*[a-z]\w+(?=:)`),
  },
  {
    name: 'guide',
    category: 'export_missing',
    files: GUIDES,
    place: (_, own) => new RegExp(String.raw`^import \{\s*\w+(?=[\w\s,]*\} from ['"](?:${own})['"/])(?<!type)\b`, 'gm'),
  },
  {
    name: 'guide',
    category: 'import_unresolved',
    files: GUIDES,
    place: (_, own) => new RegExp(String.raw`^import .* from ['"](?:${own})/[\w/-]+(?=['"])`, 'gm'),
  },
  {
    name: 'dependency',
    category: 'lockfile_out_of_sync',
    files: /(^|\/)package\.json$/,
    place: always(String.raw`"(?:devD|d)ependencies": \{\s*"[^"]+`),
  },
];

const PLANTS_PER_KIND = 8;
const NOT_THE_PRODUCT =
  /(^|\/)(tests?|e2e|__\w+__|fixtures|examples?|templates?|public|dist|vendor)\/|\.(test|spec|stories|min)\./;
const tallies = new Map<string, Record<'reported' | 'unknown' | 'exists' | 'missed', number>>();

for (const root of process.argv.slice(2)) {
  const listed = execFileSync('git', ['ls-files', '-z'], { cwd: root, encoding: 'utf8', maxBuffer: 1 << 28 });
  const files = listed
    .split('\0')
    .filter(
      (file) => !NOT_THE_PRODUCT.test(file) && fs.lstatSync(join(root, file), { throwIfNoEntry: false })?.isFile(),
    );
  const read = (file: string): string => fs.readFileSync(join(root, file), 'utf8');
  const manifests = files
    .filter((file) => basename(file) === 'package.json')
    .map(read)
    .join();
  const own = Array.from(manifests.matchAll(/(?<=^(?: {2}|\t)"name": ")[^"]+/gm), ([name]) => name).join('|');
  const workspace = new LiveWorkspace(root, { offline: true });

  for (const kind of KINDS.filter(({ needs }) => needs?.test(manifests) ?? true)) {
    const places = files
      .filter((file) => kind.files.test(file) && (kind.name !== 'dependency' || isLocked(file, files)))
      .flatMap((file) => placesIn(file, read(file), kind, files, own));
    for (const { file, offset } of places.sort((a, b) => a.order.localeCompare(b.order)).slice(0, PLANTS_PER_KIND)) {
      const text = read(file);
      const line = text.slice(0, offset).split('\n').length;
      workspace.setOverlay(file, `${text.slice(0, offset)}zq${text.slice(offset)}`);
      const { findings, unchecked } = await workspace.checkWithRegistry(file);
      // A route's parameter takes any word, so the misspelling may be no fault.
      const exists =
        (kind.category === 'route_missing' || kind.name === 'public file') &&
        quickInfoAt(file, offset, workspace.analysis(), workspace.registry);
      workspace.clearOverlay(file);
      const isIt = (one: { line?: number; subject?: string }): boolean =>
        one.line === line && Boolean(one.subject?.includes('zq'));
      const doubt =
        kind.category === 'lockfile_out_of_sync'
          ? unchecked.find((one) => one.subject === 'its lockfile')
          : unchecked.find((one) => isIt(one) || (kind.name === 'guide' && one.line === line));
      const outcome = findings.some((one) => one.category === kind.category && isIt(one))
        ? 'reported'
        : doubt
          ? 'unknown'
          : exists
            ? 'exists'
            : 'missed';
      const name = `${kind.category}: ${kind.name}`;
      const tally = tallies.get(name) ?? { reported: 0, unknown: 0, exists: 0, missed: 0 };
      tallies.set(name, { ...tally, [outcome]: tally[outcome] + 1 });
      if (outcome !== 'reported')
        console.log(
          `${outcome} ${name} ${basename(root)} ${file}:${line} ${doubt?.reason ?? text.split('\n')[line - 1]?.trim().slice(0, 140) ?? ''}`,
        );
    }
  }
}
console.table(Object.fromEntries([...tallies].sort(([a], [b]) => a.localeCompare(b))));

function isLocked(manifest: string, files: readonly string[]): boolean {
  return files.some((file) => dirname(file) === dirname(manifest) && /(-lock\.\w+|(yarn|bun)\.lockb?)$/.test(file));
}

/** Leaves out comments. The order is as good as random, and the same in every run. */
function placesIn(
  file: string,
  text: string,
  kind: Kind,
  files: readonly string[],
  ownPackages: string,
): { file: string; offset: number; order: string }[] {
  const pattern = kind.place(text, ownPackages);
  return Array.from(pattern ? text.matchAll(pattern) : []).flatMap(
    ({ 0: whole, 1: stem = '', 2: extension = '', index }) => {
      const offset = index + whole.length;
      const isComment =
        /^\s*(\/\/|\{?\/?\*|#|<!--)/.test(text.slice(text.lastIndexOf('\n', offset) + 1, offset)) &&
        !file.endsWith('.md');
      const named = stem + extension;
      const exists =
        [dirname(file), ''].some((folder) => files.includes(join(folder, named))) ||
        (kind.name === 'public file' && !named.startsWith('/'));
      if (isComment || (kind.isPath && !exists)) return [];
      return { file, offset, order: createHash('sha1').update(`${file}:${offset}`).digest('hex') };
    },
  );
}
