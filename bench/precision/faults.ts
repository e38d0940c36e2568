// How a fault is planted. Places are found by plain patterns, so that izri has no say in which ones it is tried on.
import type { Category } from '@izri/engine';

/** What makes any name one that does not exist. */
export const MARK = 'Zq';

export interface Fault {
  readonly category: Category;
  readonly files: RegExp;
  /**
   * Its first group is replaced. Only a reference that was sound can be broken, so a group `package` must name a declared
   * and installed package, and a group `script` one of the repository's scripts.
   */
  readonly site: RegExp;
  readonly replace: (written: string) => string;
}

const SOURCE = /\.([cm]?[jt]sx?|svelte|vue)$/;
const PACKAGE = String.raw`(?<package>(?:@[\w.-]+/)?[a-z][\w.-]*)`;
const NAMED_IMPORT = String.raw`^[ \t]*import (?:type )?(?:\w+, )?\{\s*(?:type )?(\w+)[^}]*\} from ['"]`;
const marked = (written: string): string => written + MARK;

export const FAULTS: readonly Fault[] = [
  {
    category: 'import_unresolved',
    files: SOURCE,
    site: /^[ \t]*(?:import\b.*from |\} from |const .* = require\()['"](?:\.{1,2}|@|~|\$lib)\/(?:[\w.()[\]-]+\/)*([\w-]+)[\w.]*['"]/dgm,
    replace: marked,
  },
  {
    category: 'export_missing',
    files: SOURCE,
    site: new RegExp(String.raw`${NAMED_IMPORT}(?:\.{1,2}|@|~|\$lib)/`, 'dgm'),
    replace: marked,
  },
  {
    category: 'dependency_undeclared',
    files: SOURCE,
    site: /^[ \t]*(?:import\b.*from |\} from |const .* = require\()['"]((?:@[\w.-]+\/)?[a-z][\w.-]*)['"]/dgm,
    replace: (written) => `${written}-${MARK.toLowerCase()}`,
  },
  {
    category: 'package_export_missing',
    files: SOURCE,
    site: new RegExp(String.raw`${NAMED_IMPORT}(?:node:[\w/]+|${PACKAGE}(?:/[\w./-]+)?)['"]`, 'dgm'),
    replace: marked,
  },
  {
    category: 'package_subpath_missing',
    files: SOURCE,
    site: new RegExp(String.raw`^[ \t]*(?:import\b.*|\} )from ['"](${PACKAGE})['"]`, 'dgm'),
    replace: (written) => `${written}/extra${MARK}`,
  },
  {
    category: 'script_missing',
    files: /^\.github\/workflows\/|(^|\/)(package\.json|Dockerfile)$|^(README|CONTRIBUTING|AGENTS|CLAUDE)\.md$|\.sh$/,
    site: /^(?![ \t]*#)[^`\n]*?\b(?:npm|pnpm|yarn|bun) run (?<script>[a-z][\w:-]*)(?=[\s"]|$)(?!.*--if-present)/dgm,
    replace: (written) => `${written}:${MARK.toLowerCase()}`,
  },
];
