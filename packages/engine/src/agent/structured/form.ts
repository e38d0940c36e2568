import type { Message, Objection } from '../message.ts';
import { type Block, ESTABLISHED, LABELS } from './blocks.ts';

const FIELDS: Partial<Record<string, readonly string[]>> = {
  VERIFIED: ['Evidence'],
  CAUSAL: ['Evidence'],
  INFERRED: ['Basis'],
  'TOOL RUN': ['Command', 'Observed', 'Scope', 'Does not cover'],
  'AGENT REPORT': ['Reported', 'Independently verified'],
  COMMITTED: ['Changes', 'Validation'],
};

export function judgeForm({ blocks }: Message): Objection[] {
  return blocks.flatMap((block) =>
    faultsOf(block, blocks).map((shows) => ({
      category: 'structured_claim_invalid',
      sentence: block,
      subject: block.name ?? block.kind,
      shows,
      advice: 'Complete the block, or write it as prose.',
    })),
  );
}

function faultsOf(block: Block, blocks: readonly Block[]): string[] {
  const { kind, name, fields } = block;
  const isClaim = LABELS.includes(kind);
  const claims = blocks.filter((other) => LABELS.includes(other.kind));
  // A template's own placeholder fills nothing in.
  const isFilled = (field: string): boolean =>
    !/^(\[[a-z |—]*\]|<[a-z ]*>|\.\.\.|…|)$/.test(fields.get(field.toLowerCase()) ?? '');
  const faults = (FIELDS[kind] ?? []).filter((field) => !isFilled(field)).map((field) => `it has no "${field}:"`);

  if (isClaim && !FIELDS[kind] && ![...fields.keys()].some(isFilled))
    faults.push('it has no "Basis:", "Evidence:" or "Missing:"');
  if (isClaim && name === undefined) faults.push('it has no id, such as [c1]');
  else if (isClaim && claims.find((other) => other.name === name) !== block)
    faults.push(`the id ${name ?? ''} is used twice`);
  if (kind === 'COMMITTED' && !/^[\da-f]{7,64}$/.test(name ?? '')) faults.push('it names no commit');
  if (kind === 'AGENT REPORT' && name === undefined) faults.push('it does not say "(from: …)"');
  if (
    kind === 'AGENT REPORT' &&
    isFilled('Independently verified') &&
    !/^(yes|no)\b/i.test(fields.get('independently verified') ?? '')
  )
    faults.push('"Independently verified:" starts with neither yes nor no');

  const idsIn = (field: string): string[] => fields.get(field)?.match(/\b[a-z]+\d+\b/gi) ?? [];
  for (const id of kind === 'MEMORY WRITE' ? idsIn('allowed') : []) {
    const label = claims.find((claim) => claim.name === id)?.kind;
    if (label === undefined) faults.push(`it allows ${id}, which is no claim of this message`);
    else if (!ESTABLISHED.includes(label)) faults.push(`it allows ${id}, which is only ${label}`);
    else if (idsIn('blocked').includes(id)) faults.push(`it both allows and blocks ${id}`);
  }
  return faults;
}
