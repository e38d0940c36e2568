import { folderOf, relativePath } from '../../common/paths.ts';
import { LineMap } from '../../common/text.ts';
import type { Finding } from '../../findings/report.ts';
import type { Project } from '../../project/project.ts';
import { registrySpecOf } from '../../project/registry-spec.ts';
import { type Repair, spanOf } from './repair.ts';

/** Asks for what is locked. Only an install can take the lockfile to the manifest, and izri runs none. */
export function keepToLockfile(finding: Finding, project: Project): Repair | undefined {
  const { category, file = '', subject: key } = finding;
  const manifest = category === 'lockfile_out_of_sync' ? project.manifests.in(folderOf(file)) : undefined;
  if (!manifest) return undefined;
  const text = project.tree.read(file) ?? '';
  const { end } = spanOf(finding, new LineMap(text));
  const [, before, asked = ''] = /^("\s*:\s*")([^"]*)/.exec(text.slice(end)) ?? [];
  const { path = '', reader } =
    project.lockfiles.governing(manifest.folder).find((one) => finding.message.startsWith(one.path)) ?? {};
  if (before === undefined || !reader || registrySpecOf(key, asked)?.name !== key) return undefined;

  const dependent = { folder: relativePath(folderOf(path), manifest.folder), name: manifest.name, specs: [] };
  const version = reader().direct(key, dependent)?.version;
  const spec =
    reader().specOf?.(key, dependent) ??
    reader().specsFor?.(key)[0] ??
    (version && `${/^[~^]/.exec(asked)?.[0] ?? ''}${version}`);
  if (!spec) return undefined;
  const start = end + before.length;
  const edits = [{ start, end: start + asked.length, text: JSON.stringify(spec).slice(1, -1) }];
  return { title: `Ask for '${spec}', which ${path} has`, file, edits };
}
