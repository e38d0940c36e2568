// Every agent names its tools differently. This is the one shape that izri judges by.
import { isOneOf } from '../../claims/word-list.ts';
import { asRecord, asString, memoize } from '../../common/collections.ts';
import { editsInPatch, editsOf, type FileEdit, isPatch } from './file-edits.ts';
import { callsInScript } from './script-calls.ts';

/**
 * `output` fetches more of an earlier command's output. `delegate` hands work to another agent, or is its report.
 * `note` does nothing to the project, and `prompt` marks where a turn starts.
 */
export type ToolKind = keyof typeof NAMES | 'browser' | 'unknown' | 'prompt';

export interface ToolCall {
  readonly kind: ToolKind;
  /** The command, the path, the pattern or the task. */
  readonly input: string;
  readonly edits: readonly FileEdit[];
  /** Absent where the record keeps no results. */
  readonly output?: string;
  readonly failed: boolean;
  /** What the agent told the user just before the call. Only a transcript has it. */
  readonly remark?: string;
}

export interface AgentRecord {
  readonly calls: readonly ToolCall[];
  /** What the user wrote, which can be evidence too. */
  readonly prompts: readonly string[];
  /** Whether work was done of which only a summary is left. */
  readonly hasGaps: boolean;
}

export const EMPTY_RECORD: AgentRecord = { calls: [], prompts: [], hasGaps: false };
export const TURN_START: ToolCall = { kind: 'prompt', input: '', edits: [], failed: false };

/** The agents' own tools, by their names' letters alone. */
const NAMES = {
  shell: `bash powershell shell localshell runinterminal shellcommand execcommand runshellcommand runterminalcommand
    runterminalcmd containerexec`,
  output: 'bashoutput taskoutput writestdin await wait readbackgroundoutput readbash writebash readpowershell',
  edit: `edit multiedit notebookedit patch applypatch replace strreplace searchreplace write create delete writefile
    editfile deletefile createfile strreplaceeditor`,
  read: 'read view notebookread readfile readmanyfiles',
  search: 'grep rg grepsearch codebasesearch semanticsearch codesearch searchfilecontent lsp',
  list: 'glob ls list listdir listdirectory filesearch globfilesearch',
  web: 'webfetch websearch googlewebsearch',
  delegate: 'task agent spawnagent waitagent sendinput invokeagent delegatetoagent generalist readagent workflow',
  note: `todowrite todoread writetodos updateplan enterplanmode exitplanmode askuser askuserquestion question skill
    toolsearch killshell taskcreate taskupdate tasklist taskget taskstop savememory updatetopic reportintent`,
};
const BROWSER = /browser|playwright|puppeteer|chrome|screenshot|computer/;

const kindOf = memoize((name: string): ToolKind => {
  const plain = name.toLowerCase().replace(/[^a-z]/g, '');
  const known = (Object.keys(NAMES) as (keyof typeof NAMES)[]).find((kind) => isOneOf(plain, NAMES[kind]));
  return known ?? (BROWSER.test(plain) ? 'browser' : 'unknown');
});

export function toolCallOf(name: string, given: unknown): ToolCall {
  const input = fromJson(given);
  const fields = asRecord(input);
  const field = (...keys: string[]): string | undefined =>
    keys.map((key) => asString(fields[key])).find((value) => value !== undefined);
  const path = field('file_path', 'filePath', 'absolute_path', 'notebook_path', 'target_file', 'path');
  const command = Array.isArray(fields.command) ? commandLineOf(fields.command.map(String)) : field('command', 'cmd');
  const text = asString(input) ?? command ?? field('input', 'patch', 'patchText') ?? '';
  const kind = kindOf(name);
  const call = (as: ToolKind, said: string, edits: FileEdit[] = []): ToolCall => ({
    kind: as,
    input: said,
    edits,
    failed: false,
  });

  if (name === 'exec' && typeof input === 'string') {
    const { commands, patches, isWhole } = callsInScript(input);
    const edits = patches.flatMap(editsInPatch);
    if (commands.length > 0) return call('shell', commands.join('\n'), edits);
    if (edits.length > 0) return call('edit', '', edits);
    return call(!isWhole ? 'delegate' : input.includes('write_stdin') ? 'output' : 'unknown', `${name} ${input}`);
  }
  const served = kind === 'unknown' ? (command ?? shellCodeIn(fields)) : undefined;
  // A tool server may offer a shell under any name.
  if (served?.includes(' ')) return call('shell', served);
  if ((kind === 'edit' || kind === 'shell') && path === undefined && isPatch(text))
    return call('edit', '', editsInPatch(text));
  if (kind === 'edit' && path !== undefined)
    return command === 'view'
      ? call('read', path)
      : call(kind, path, editsOf(path, fields, name.toLowerCase().startsWith('delete')));
  if (kind === 'shell') return call(kind, text);
  if (kind === 'read' && path !== undefined) return call(kind, path);
  if (kind === 'search' || kind === 'list') return call(kind, [field('pattern', 'query'), path].join(' ').trim());
  return call(kind === 'edit' ? 'unknown' : kind, `${name} ${asString(input) ?? JSON.stringify(fields)}`);
}

export function fromJson(value: unknown): unknown {
  try {
    return typeof value === 'string' && value.startsWith('{') ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function shellCodeIn({ language, code, script, commands }: Record<string, unknown>): string | undefined {
  if (Array.isArray(commands))
    return commands.map((one) => asString(one) ?? asString(asRecord(one).command)).join('\n');
  return isOneOf(asString(language), 'shell bash sh zsh') ? asString(code ?? script) : undefined;
}

function commandLineOf(words: readonly string[]): string {
  return words.slice(words.findIndex((word, at) => at < 3 && isOneOf(word, '-c -lc -Command')) + 1).join(' ');
}
