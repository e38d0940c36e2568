// The list of categories, for `izri explain` and for the manual.
import type { CategoryInfo } from '@izri/engine';
import { CATEGORY_GROUPS, CATEGORY_NAMES } from '@izri/engine/command';

const FAILS = [
  'An error always fails the command. A warning fails it with `--fail-on warn`, and a note with `--fail-on info`.',
  'Advice never does. `rules` in .izri/config.yml can make any category an error.',
];

function levelOf({ severity, advisory }: CategoryInfo): string {
  return advisory ? 'advice' : { error: 'error', warn: 'warning', info: 'note' }[severity];
}

export function categoriesAsText(): string {
  const width = Math.max(...CATEGORY_NAMES.map((name) => name.length));
  const groups = CATEGORY_GROUPS.map(({ question, commands, categories }) =>
    [
      `${question} (${commands.join(', ')})`,
      ...Object.entries(categories).map(
        ([name, info]) => `  ${name.padEnd(width)}  ${levelOf(info).padEnd(7)}  ${info.summary}`,
      ),
    ].join('\n'),
  );
  return `${[...groups, FAILS.join('\n'), 'Run `izri explain CATEGORY` for an example and what to do.'].join('\n\n')}\n`;
}

export function categoriesAsMarkdown(): string {
  const groups = CATEGORY_GROUPS.map(({ question, commands, categories }) =>
    [
      `## ${question}\n`,
      `From ${commands.map((command) => `\`izri ${command}\``).join(', ')}.\n`,
      '| Category | Level | Meaning |',
      '| --- | --- | --- |',
      ...Object.entries(categories).map(
        ([name, info]) => `| [${name}](${name}.md) | ${levelOf(info)} | ${info.summary} |`,
      ),
    ].join('\n'),
  );
  return `${['# Categories', '<!-- Generated: run `npm test -- -u`. -->', FAILS.join('\n'), ...groups].join('\n\n')}\n`;
}
