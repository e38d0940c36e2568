import { CATEGORIES, type Category, type Finding } from '@izri/engine';
import { pageOf, spanOf, takeSuggestion } from '@izri/engine/editor';
import type { TSESLint, TSESTree } from '@typescript-eslint/utils';
import { RuleCreator } from '@typescript-eslint/utils/eslint-utils';
import { type Context, type LintResult, lintResultOf } from './lint-result.ts';

type MessageId = 'finding' | 'suggestion' | 'cannotCheck';

const createRule = RuleCreator.withoutDocs;

export function ruleNameOf(category: Category): string {
  return category.replaceAll('_', '-');
}

export function ruleFor(category: Category): TSESLint.RuleModule<MessageId> {
  return createRule<[], MessageId>({
    name: ruleNameOf(category),
    meta: {
      type: 'problem',
      // This code runs from dist/, and the pages are installed beside that.
      docs: { description: CATEGORIES[category].summary, url: new URL(`../${pageOf(category)}`, import.meta.url).href },
      hasSuggestions: true,
      schema: [],
      messages: { finding: '{{text}}', suggestion: '{{text}}', cannotCheck: 'izri cannot check this file. {{text}}' },
    },
    create(context) {
      const check = (): void => {
        report(category, context);
      };
      // `Document` is the root in @eslint/json, and `root` in @eslint/markdown.
      return { Program: check, Document: check, root: check };
    },
  });
}

function report(category: Category, context: Context<MessageId>): void {
  const review = lintResultOf(context, category);
  const problem = review.takeProblem();
  if (problem) context.report({ messageId: 'cannotCheck', data: { text: problem }, loc: { line: 1, column: 0 } });

  // ESLint has no notes, and would make a warning of a doubt.
  for (const finding of review.findings.filter((one) => one.category === category && !one.inDoubt)) {
    const repair = takeSuggestion(finding, context.sourceCode.text);
    context.report({
      messageId: 'finding',
      data: { text: finding.message },
      loc: locationOf(finding, review, context),
      suggest: repair && [
        {
          messageId: 'suggestion',
          data: { text: repair.title },
          fix: (fixer) => repair.edits.map(({ start, end, text }) => fixer.replaceTextRange([start, end], text)),
        },
      ],
    });
  }
}

/** ESLint counts lines in its own way for each language, so it is given offsets where it takes them. */
function locationOf(finding: Finding, { lines }: LintResult, { sourceCode }: Context): TSESTree.SourceLocation {
  const { start, end } = spanOf(finding, lines());
  const at = (offset: number): TSESTree.Position =>
    (sourceCode.ast.type as string) === 'Program' ? sourceCode.getLocFromIndex(offset) : lines().positionOf(offset);
  return { start: at(start), end: at(end) };
}
