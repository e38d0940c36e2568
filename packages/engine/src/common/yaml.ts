import { parseDocument } from 'yaml';
import { asRecord } from './collections.ts';

/** The YAML parser does not take a lone carriage return for a line break. Offsets stay as they are. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** Reads another tool's YAML settings. Returns nothing when they are malformed. */
export function parseYamlObject(text: string): Record<string, unknown> | undefined {
  try {
    const document = parseDocument(withLineFeeds(text), { uniqueKeys: false, merge: true, logLevel: 'silent' });
    return document.errors.length > 0 ? undefined : asRecord(document.toJS());
  } catch {
    return undefined;
  }
}
