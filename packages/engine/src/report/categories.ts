export type Severity = 'info' | 'warn' | 'error';
export type SignalName = 'hallucination' | 'tests';

export interface CategoryInfo {
  readonly severity: Severity;
  readonly signal: SignalName;
  readonly summary: string;
}

/** The one table of what izri can report. The config schema, SARIF rules and `izri explain` are derived from it. */
export const CATEGORIES = {
  import_unresolved: {
    severity: 'warn',
    signal: 'hallucination',
    summary: 'An import names a file that is not in the repository.',
  },
  export_missing: {
    severity: 'warn',
    signal: 'hallucination',
    summary: 'An import names something that a first-party module does not export.',
  },
  dependency_undeclared: {
    severity: 'warn',
    signal: 'hallucination',
    summary: 'An import names a package that no package.json above the file declares.',
  },
  package_not_found: {
    severity: 'warn',
    signal: 'hallucination',
    summary: 'An added dependency is not on the npm registry.',
  },
  package_suspicious: {
    severity: 'warn',
    signal: 'hallucination',
    summary: 'An added dependency is both new and little used.',
  },
  env_undeclared: {
    severity: 'info',
    signal: 'hallucination',
    summary: 'Code reads an environment variable that nothing declares.',
  },
  reference_unparsed_import: {
    severity: 'info',
    signal: 'hallucination',
    summary: 'A specifier is computed at run time, so it was not checked.',
  },
  reference_file_unparseable: {
    severity: 'info',
    signal: 'hallucination',
    summary: 'A file has syntax errors, so references in it may have been missed.',
  },
  analyzer_stage_error: { severity: 'info', signal: 'hallucination', summary: "One of izri's own checks crashed." },
} as const satisfies Record<string, CategoryInfo>;

export type Category = keyof typeof CATEGORIES;

export const CATEGORY_NAMES = Object.keys(CATEGORIES) as readonly Category[];

export function isCategory(name: string): name is Category {
  return Object.hasOwn(CATEGORIES, name);
}

/** A category's manual page, relative to the root of the izri package. */
export function pageOf(category: Category): string {
  return `docs/categories/${category}.md`;
}
