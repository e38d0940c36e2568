import { isAgentFile } from '../shell/guides.ts';

/** Pages that tell of the past or the future, and those that are written for another place. */
const NOT_CURRENT =
  /(^|[/_ .-])(change-?logs?|changes|changeset|history|journal|deprecat\w+|release[-_]?notes|releases|migrat\w+|upgrad\w+|archived?|versioned|v\d+|plan(ning)?s?|roadmap|proposals?|rfcs?|adrs?|prds?|specs?|todos?|blogs?|posts?|content|templates?|skills|prompts?|agents(?=\/))[\d/_ .-]/i;

/** Whether a file is a guide to the repository as it is now. */
export function isCurrentGuide(path: string): boolean {
  if (!/\.md[xc]?$|rules$/i.test(path)) return false;
  return isAgentFile(path) ? !/(^|[/_-])templates?\//.test(path) : /\.mdx?$/i.test(path) && !NOT_CURRENT.test(path);
}
