// The versions of Node and of the package manager that a project asks for. An install under others often refuses to run.
import satisfies from 'semver/functions/satisfies.js';
import lowestVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import { asRecord, asString } from '../common/collections.ts';

const NODE_LINES = ['24', '22', '20'] as const;

/** The newest line of Node that package.json allows, or else the one version that it names. */
export function nodeVersionOf(json: Record<string, unknown>): string {
  const ranges = [asString(asRecord(json.engines).node), devEngineOf(json, 'runtime', 'node')].flatMap(
    (range) => validRange(range) ?? [],
  );
  const isAllowed = (version: string): boolean => ranges.every((range) => satisfies(version, range));
  return (
    NODE_LINES.find((line) => isAllowed(`${line}.99.0`)) ??
    ranges.flatMap((range) => lowestVersion(range)?.version ?? []).find((one) => runsIzri(one) && isAllowed(one)) ??
    NODE_LINES[0]
  );
}

/** The range that `devEngines` gives for a tool. */
export function devEngineOf(json: Record<string, unknown>, kind: string, name: string): string | undefined {
  const entries = [asRecord(json.devEngines)[kind]].flat().map(asRecord);
  return asString(entries.find((entry) => entry.name === name)?.version);
}

export function runsIzri(versionFile: string | undefined): boolean {
  const [, major, minor = '99'] = /^v?(\d+)(?:\.(\d+))?/.exec(versionFile?.trim() ?? '') ?? [];
  if (major === undefined) return versionFile !== undefined;
  return Number(major) > 22 || (major === '22' && Number(minor) >= 13) || (major === '20' && Number(minor) >= 19);
}
