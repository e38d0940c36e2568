import { type Document, parseDocument } from 'yaml';
import { whyTooDeep } from './brackets.ts';
import { asRecord } from './collections.ts';

/** The YAML parser does not take a lone carriage return for a line break. Offsets stay as they are. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** Reads another tool's YAML, as leniently as that tool may. Returns nothing when it is malformed. */
export function parseYaml(text: string): Document | undefined {
  if (whyTooDeep(text)) return undefined;
  const document = parseDocument(withLineFeeds(text), { uniqueKeys: false, merge: true, logLevel: 'silent' });
  return document.errors.length > 0 ? undefined : document;
}

export function parseYamlObject(text: string): Record<string, unknown> | undefined {
  try {
    const document = parseYaml(text);
    return document && asRecord(document.toJS());
  } catch {
    return undefined;
  }
}
