import { VERSION } from '@izri/engine';
import type { Linter } from 'eslint';
import { parseForESLint } from 'jsonc-eslint-parser';

/**
 * A config without `files` applies to package.json too, once izri has ESLint read it. Typed rules then ask for a
 * program as they start, and end the whole run without one. They never use it, since no node here is one of theirs.
 */
const INERT_TYPE_SERVICES = {
  esTreeNodeToTSNodeMap: new WeakMap(),
  tsNodeToESTreeNodeMap: new WeakMap(),
  program: {
    getTypeChecker: () => ({}),
    getCompilerOptions: () => ({ strict: true }),
    getSourceFile: () => undefined,
  },
};

/** jsonc-eslint-parser, so that rules written for it keep working on package.json. */
export const manifestParser: Linter.Parser = {
  meta: { name: 'izri/package-json', version: VERSION },
  parseForESLint(text: string) {
    const parsed = parseOrEmpty(text);
    return { ...parsed, services: { ...parsed.services, ...INERT_TYPE_SERVICES } };
  },
};

/** The package.json of a project template need not be JSON, and must not start to fail a lint. */
function parseOrEmpty(text: string): ReturnType<typeof parseForESLint> {
  try {
    return parseForESLint(text);
  } catch {
    return parseForESLint(text.length < 2 ? '0' : '{}');
  }
}
