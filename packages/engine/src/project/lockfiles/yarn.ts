import { asRecord, asString, groupBy, memoize, once } from '../../common/collections.ts';
import { parseYamlObject } from '../../common/yaml.ts';
import { splitAtVersion } from '../manifests.ts';
import { blockUnder, conflictIn, integrityOfSha1, type Locked, type LockfileReader } from './lockfile.ts';

interface Heading {
  readonly key: string;
  readonly spec: string;
  readonly at: number;
}

/** yarn.lock, of Yarn 1 and of later ones. Each entry is headed by the `name@spec` pairs that it serves. */
export function readYarnLockfile(text: string): LockfileReader {
  const headings = once(() =>
    groupBy(
      [...text.matchAll(/^[^\s#].*(?=:$)/gm)].flatMap(({ 0: line, index: at }) =>
        line.split(', ').map((pair): Heading => {
          const [key, spec] = splitAtVersion(pair.replaceAll('"', ''));
          return { key, spec, at };
        }),
      ),
      ({ key }) => key,
    ),
  );
  const readEntry = text.includes('\n__metadata:') ? readModernEntry : readClassicEntry;
  const lockedAs = (heading: Heading): Locked => readEntry(blockUnder(text, heading.at), heading);
  // Since Yarn 2, each member of the workspace has an entry that lists what it asks for.
  const members = once(
    () => new Map([...headings().values()].flat().map(({ spec, at }) => [/^workspace:(.*)/.exec(spec)?.[1], at])),
  );
  const specsIn = memoize((folder: string) => {
    const at = members().get(folder);
    const entry = at === undefined ? '' : blockUnder(text, at);
    const list = entry.search(/^ {2}dependencies:/m);
    const pairs = list < 0 ? [] : blockUnder(entry, list).matchAll(/^ +"?([^\s"]+?)"?: "?([^"\n]*)/gm);
    return new Map(Array.from(pairs, ([, key, spec = '']) => [key, withoutProtocol(spec)]));
  });
  return {
    problem: conflictIn(text),
    direct(key, { specs }) {
      const heading = headings()
        .get(key)
        ?.find(({ spec }) => specs.some((wanted) => spec === wanted || spec === `npm:${wanted}`));
      return heading && lockedAs(heading);
    },
    specOf: text.includes('@workspace:."') ? (key, { folder }) => specsIn(folder || '.').get(key) : undefined,
    specsFor: (key) => (headings().get(key) ?? []).map(({ spec }) => withoutProtocol(spec)),
    copies: (name) => (headings().get(name) ?? []).map(lockedAs),
  };
}

/** Yarn 4 writes `npm:` before every range. An alias keeps it, as in a manifest. */
function withoutProtocol(spec: string): string {
  return spec.replace(/^npm:(?!.+@)/, '');
}

function readClassicEntry(entry: string, { key, spec }: Heading): Locked {
  const field = (name: string): string | undefined => new RegExp(`^ {2}${name} "?([^"\\n]+)`, 'm').exec(entry)?.[1];
  const [origin, sha1] = field('resolved')?.split('#') ?? [];
  return {
    name: spec.startsWith('npm:') ? splitAtVersion(spec.slice('npm:'.length))[0] : key,
    version: field('version') ?? '',
    integrity: field('integrity') ?? integrityOfSha1(sha1),
    origin,
    binaries: undefined,
  };
}

/** Its checksum is of Yarn's own zip file, so it says nothing about the tarball. */
function readModernEntry(entry: string, { key }: Heading): Locked {
  const { version, resolution, bin } = parseYamlObject(entry) ?? {};
  const [name, source] = splitAtVersion(asString(resolution) ?? key);
  return {
    name,
    version: asString(version) ?? '',
    integrity: undefined,
    origin: /^(npm:[^:]*)?$/.test(source) ? undefined : source,
    binaries: Object.keys(asRecord(bin)),
  };
}
