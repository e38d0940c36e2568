import { groupBy, unique } from '../common/collections.ts';
import { listOf, plural } from '../common/text.ts';
import type { Category } from '../findings/categories.ts';
import type { Finding } from '../findings/report.ts';

const byLookUp = ({ subject, evidence }: Finding): string => `${subject}\0${evidence.observed}`;

/** What the findings of a category share when one repair mends them all. */
const CAUSES: Partial<Record<Category, (finding: Finding) => string>> = {
  // Each importer spells a relative path in its own way, and the evidence has the path that they mean.
  import_unresolved: (finding) => (finding.subject.startsWith('.') ? finding.evidence.observed : byLookUp(finding)),
  dependency_undeclared: ({ message }) => message.replace(/ Did you mean .*/, ''),
  env_undeclared: ({ subject }) => subject,
  export_missing: byLookUp,
  package_export_missing: byLookUp,
  package_subpath_missing: byLookUp,
  script_missing: byLookUp,
  member_missing: byLookUp,
  message_missing: byLookUp,
  path_missing: byLookUp,
  route_missing: byLookUp,
  database_name_missing: byLookUp,
  lockfile_out_of_sync: lockfileOf,
};

/** Makes one finding of those that have one cause, with each as a place. */
export function withRepeatsMerged(findings: readonly Finding[]): Finding[] {
  return Array.from(groupBy(findings, causeOf).values(), (group) => {
    const [first] = group;
    if (group.length === 1) return first;
    if (first.category === 'lockfile_out_of_sync') return withAllDependencies(group);
    const places = group.map(({ file = '', line, subject }) => ({ file, line, message: `'${subject}' is used here.` }));
    return { ...first, message: `${first.message} It is used in ${plural(group.length, 'place')}.`, places };
  });
}

/** One install mends a lockfile, whichever dependencies it lacks. */
function withAllDependencies(group: readonly [Finding, ...Finding[]]): Finding {
  const [first] = group;
  const names = unique(group.map(({ subject }) => `'${subject}'`));
  const places = group.map(({ file = '', line, message }) => ({
    file,
    line,
    message: message.replace(/, so a .*/, '.'),
  }));
  const message = first.message.replace(
    /^.*(?=, so a )/,
    () => `${lockfileOf(first)} is out of sync for ${listOf(names, 8)}`,
  );
  return { ...first, message, places };
}

function lockfileOf({ message }: Finding): string {
  return /^.*?(lock\.json|shrinkwrap\.json|lock\.yaml|\.lock)(?= )/.exec(message)?.[0] ?? message;
}

/** A finding that `--fix` can mend stays by itself, since a place holds no repair. */
function causeOf(finding: Finding): unknown {
  const cause = finding.fixable ? undefined : CAUSES[finding.category]?.(finding);
  return cause === undefined ? finding : `${finding.category}\0${cause}`;
}
