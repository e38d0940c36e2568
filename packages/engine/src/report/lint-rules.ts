import { CATEGORIES, type Category } from './categories.ts';

const ALL: readonly Category[] = [
  'import_unresolved',
  'export_missing',
  'dependency_undeclared',
  'package_not_found',
  'package_suspicious',
  'env_undeclared',
  'reference_unparsed_import',
];

/** The categories that are lint rules. A linter has no level below a warning, so notes are not recommended. */
export const LINT_RULES = {
  all: ALL,
  recommended: ALL.filter((category) => CATEGORIES[category].severity !== 'info'),
} as const;
