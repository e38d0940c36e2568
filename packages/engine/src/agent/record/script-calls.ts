// Codex calls its tools from JavaScript. Where its transcript does not list what a script did, the script's strings tell.
import { isPatch } from './file-edits.ts';

const STRING = /(\b(?:cmd|command)["']?\s*:\s*)?("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)/gs;
const ESCAPES: Partial<Record<string, string>> = { n: '\n', t: '\t', r: '\r' };

export function callsInScript(script: string): { commands: string[]; patches: string[]; isWhole: boolean } {
  const strings = Array.from(
    script.replaceAll('"cmd"', 'cmd').replaceAll('"command"', 'command').matchAll(STRING),
    ([, key, literal = '']) => ({
      isCommand: key !== undefined,
      text: literal.slice(1, -1).replace(/\\(.)/gs, (_, letter: string) => ESCAPES[letter] ?? letter),
    }),
  );
  const commands = strings.filter(({ isCommand }) => isCommand).map(({ text }) => text);
  const patches = strings.map(({ text }) => text).filter(isPatch);
  const isMissed = (tool: string, found: readonly string[]): boolean => script.includes(tool) && found.length === 0;
  return { commands, patches, isWhole: !isMissed('_command', commands) && !isMissed('apply_patch', patches) };
}
