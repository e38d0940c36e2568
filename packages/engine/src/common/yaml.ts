import { parseDocument } from 'yaml';
import { asRecord } from './collections.ts';

/** Reads another tool's YAML settings. Returns nothing when they are malformed. */
export function parseYamlObject(text: string): Record<string, unknown> | undefined {
  try {
    const document = parseDocument(text, { uniqueKeys: false, merge: true, logLevel: 'silent' });
    return document.errors.length > 0 ? undefined : asRecord(document.toJS());
  } catch {
    return undefined;
  }
}
