import { childPath, foldersUpFrom } from '../common/paths.ts';
import { escapeRegExp } from '../common/text.ts';
import type { AddedPackage } from './check-packages.ts';

const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

export function checkPackageNotFound(added: AddedPackage): void {
  const { name, outcome } = added;
  const { start, end } = added.span();
  const isScoped = name.startsWith('@');
  // Asked anonymously, the registry answers 404 for a private package too.
  const lockfile = isScoped ? lockfileHolding(added) : undefined;
  if (lockfile) {
    outcome.refusals.push({
      start,
      subject: name,
      reason: `the registry answered 404, but ${lockfile} has it, so it may be private`,
    });
    return;
  }
  outcome.observations.push({
    category: 'package_not_found',
    subject: name,
    message: `'${name}' is not on the npm registry.${isScoped ? ' It may be private: if so, route its scope in .npmrc.' : ''}`,
    evidence: { tool: 'npm-registry', observed: `the registry answered 404 for ${name}` },
    start,
    end,
  });
}

function lockfileHolding({ name, manifest, project }: AddedPackage): string | undefined {
  const installed = new RegExp(`node_modules/${escapeRegExp(name)}"|["'/]${escapeRegExp(name)}@`);
  return foldersUpFrom(manifest.folder)
    .flatMap((folder) => LOCKFILES.map((lockfile) => childPath(folder, lockfile)))
    .find((path) => installed.test(project.tree.read(path) ?? ''));
}
