import { VERSION } from '@izri/engine';
import type { Linter } from 'eslint';

const RULE_FOR_SCRIPTS = /^[^/]+$|^@(typescript-eslint|stylistic)\//;
const TYPED_PARSER_REFUSAL = /parserOptions\.(project|extraFileExtensions)|project service/;
const ADVICE = "A later config gives package.json to a typed parser. Put izri's config after it.";

/** Drops what rules for scripts say of package.json, which they see only because izri has ESLint read it. */
export const manifestProcessor: Linter.Processor = {
  meta: { name: 'izri/package-json', version: VERSION },
  supportsAutofix: true,
  preprocess: (text) => [text],
  postprocess: (messages) =>
    messages
      .flat()
      .filter(({ ruleId }) => ruleId === null || !RULE_FOR_SCRIPTS.test(ruleId))
      .map((one) => (one.fatal && TYPED_PARSER_REFUSAL.test(one.message) ? { ...one, message: ADVICE } : one)),
};
