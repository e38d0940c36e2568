import { isatty } from 'node:tty';
import { IzriError } from '@izri/engine';
import { audit } from '@izri/engine/agent';
import { deliver, type ReportFlags } from '../deliver.ts';
import type { ExitCode } from '../exit-code.ts';
import { readText } from '../read-text.ts';

export interface AuditFlags extends ReportFlags {
  readonly transcript?: string;
}

export function runAudit(file: string | undefined, flags: AuditFlags): ExitCode {
  const { transcript } = flags;
  const source = file ?? (transcript === undefined ? '-' : undefined);
  if (file === undefined && source === '-' && isatty(0))
    throw new IzriError('Name a file to audit, or pipe a text in.');
  const text = source === undefined ? undefined : readText(source, 'the text');
  return deliver(
    audit({ text, file: file === '-' ? undefined : file, transcript, cwd: process.cwd(), env: process.env }),
    flags,
  );
}
