import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { EMPTY_NODE, IZRI } from './commands.ts';
import { type Command, measure, median } from './measure.ts';
import type { ScratchCopy } from './scratch-copy.ts';

const TRANSCRIPT_BYTES = 20 * 1024 * 1024;

/** The stop hook in an unchanged checkout, on one long turn in which an agent read its files and ran its tests. */
export function timeStopHook(copy: ScratchCopy, rounds: number): void {
  const scratch = fs.mkdtempSync(join(tmpdir(), 'izri-bench-hook-'));
  const transcript = join(scratch, 'transcript.jsonl');
  const hook = (name: string, message: string, blocks: boolean): Command => ({
    name,
    argv: [process.execPath, IZRI, 'hook', 'stop'],
    input: JSON.stringify({
      session_id: 'bench',
      hook_event_name: 'Stop',
      stop_hook_active: false,
      cwd: copy.folder,
      transcript_path: transcript,
      last_assistant_message: message,
    }),
    finished: (stdout) => (blocks ? stdout.includes('"block"') : stdout === ''),
  });
  try {
    const calls = writeTranscript(transcript, copy);
    const commands = [
      hook('A true message', 'All 42 tests pass.', false),
      hook('One that the last run refutes', 'All 52 tests pass.', true),
      hook('One that takes the whole record to refute', 'I pushed the fix.', true),
    ];
    const samples = Array.from({ length: rounds * 3 }, () =>
      [EMPTY_NODE, ...commands].map((command) => measure(command, copy.folder).seconds),
    );
    const secondsOf = (index: number): number => median(samples.map((round) => round[index] ?? NaN));
    console.log(`| The stop hook, 20 MB and ${calls} calls | ms | Times node -e 0 |\n| --- | --- | --- |`);
    for (const [index, { name }] of commands.entries())
      console.log(
        `| ${name} | ${(secondsOf(index + 1) * 1000).toFixed(0)} | ${(secondsOf(index + 1) / secondsOf(0)).toFixed(1)} |`,
      );
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

function writeTranscript(file: string, { folder, sources }: ScratchCopy): number {
  const entry = (role: string, content: unknown): string =>
    `${JSON.stringify({ type: role, message: { role, content } })}\n`;
  let [text, id] = [entry('user', 'Review the project.'), 0];
  const call = (name: string, input: object, content: string): void => {
    id += 1;
    text += entry('assistant', [{ type: 'tool_use', id: `call${id}`, name, input }]);
    text += entry('user', [{ type: 'tool_result', tool_use_id: `call${id}`, content }]);
  };
  while (text.length < TRANSCRIPT_BYTES) {
    const path = sources[id % sources.length] ?? '';
    call('Read', { file_path: join(folder, path) }, fs.readFileSync(join(folder, path), 'utf8').slice(0, 30_000));
    call('Bash', { command: `git log --oneline -3 -- ${path} | cat` }, '1a2b3c4 Change');
    call('Bash', { command: 'npm test 2>&1 | tail -5' }, ' Test Files  4 passed (4)\n      Tests  42 passed (42)');
  }
  fs.writeFileSync(file, text);
  return id;
}
