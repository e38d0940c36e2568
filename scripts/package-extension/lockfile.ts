import fs from 'node:fs';

export interface LockedPackage {
  readonly version?: string;
  readonly integrity?: string;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly optionalDependencies?: Readonly<Record<string, string>>;
}

/** The locked packages by their folder. The root's is ''. */
export function lockedPackages(): Readonly<Record<string, LockedPackage | undefined>> {
  return (JSON.parse(fs.readFileSync('package-lock.json', 'utf8')) as { packages: Record<string, LockedPackage> })
    .packages;
}
