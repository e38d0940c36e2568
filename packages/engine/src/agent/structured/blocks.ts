// Reads labelled claims and the fixed report blocks. They are lines of a form, not prose.
import { splitLines } from '../../common/text.ts';

export interface Block {
  /** A label such as VERIFIED, or a title such as TOOL RUN. */
  readonly kind: string;
  /** A claim's id, a commit's hash, or the agent that reported. */
  readonly name: string | undefined;
  readonly text: string;
  readonly line: number;
  /** By their names in lower case. */
  readonly fields: Map<string, string>;
}

export const LABELS = ['VERIFIED', 'CAUSAL', 'INFERRED', 'CORRELATED', 'SPECULATION', 'UNKNOWN', 'REJECTED'];
/** Only these assert something, and only these may be remembered. */
export const ESTABLISHED = ['VERIFIED', 'CAUSAL'];

const CLAIM = new RegExp(String.raw`^\[(${LABELS.join('|')})\] ?(?:\[([\w.-]*)\])?`);
const TITLE =
  /^(TOOL RUN|MEMORY WRITE|AGENT REPORT|COMMITTED)(?::?$|(?<=REPORT) \((?:from:)?(.*)\):?$|(?<=COMMITTED):? [[`]?(\w+)[\]`]?:?$)/;
const FIELD =
  /\b(Evidence|Basis|Missing|Contradicted by|Command|Observed|Scope|Does not cover|Reported|Independently verified|Changes|Validation|Allowed|Blocked):/i;

/** The blocks, and the text without their lines. An established claim's own words stay in the text. */
export function readBlocks(text: string): { blocks: Block[]; prose: string } {
  const blocks: Block[] = [];
  if (!/\[[A-Z]{6,}\]|TOOL RUN|MEMORY WRITE|AGENT REPORT|COMMITTED/.test(text)) return { blocks, prose: text };
  let open: Block | undefined;
  let field: string | undefined;
  let isInFence = false;

  const prose = splitLines(text).map((raw, index) => {
    const line = raw
      .replace(/^\s*(?:[-*+]\s+|\d+\.\s+|#+\s+)?/, '')
      .replaceAll('**', '')
      .trim();
    const isFence = /^(```|~~~)/.test(line);
    if (isFence) isInFence = !isInFence;
    const start = isInFence ? null : (CLAIM.exec(line) ?? TITLE.exec(line));
    const named = isInFence ? null : FIELD.exec(line);
    if (start) {
      const [, kind = '', id, hash] = start;
      open = {
        kind,
        name: [id, hash].find(Boolean)?.trim(),
        text: line.slice(0, named?.index).trim(),
        line: index + 1,
        fields: new Map(),
      };
      field = undefined;
      blocks.push(open);
    }
    if (open && named && (start ?? named.index === 0)) {
      field = named[1]?.toLowerCase() ?? '';
      open.fields.set(
        field,
        [open.fields.get(field), line.slice(named.index + named[0].length).trim()].filter(Boolean).join('\n'),
      );
    } else if (
      open &&
      field !== undefined &&
      (isFence || isInFence || /^\s+\S/.test(raw) || (line !== '' && !open.fields.get(field)))
    ) {
      if (!isFence) open.fields.set(field, `${open.fields.get(field) ?? ''}\n${line}`.trim());
    } else if (!start) {
      if (line !== '' && !/^\s/.test(raw)) open = undefined;
      return open ? '' : raw;
    }
    return start && ESTABLISHED.includes(open?.kind ?? '') ? `- ${open?.text.slice(start[0].length).trim() ?? ''}` : '';
  });
  return { blocks, prose: prose.join('\n') };
}
