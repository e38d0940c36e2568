import { Document, parseAllDocuments } from 'yaml';
import { whyTooDeep } from './brackets.ts';
import { asRecord, memoizeLast } from './collections.ts';

/** The YAML parser does not take a lone carriage return for a line break. Offsets stay as they are. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, '\n');
}

/** Reads another tool's YAML, as leniently as that tool may. Returns nothing when it is malformed. */
export const parseYamlDocuments = memoizeLast((text: string): readonly Document[] | undefined => {
  if (whyTooDeep(text)) return undefined;
  const documents = parseAllDocuments(withLineFeeds(text), { uniqueKeys: false, merge: true, logLevel: 'silent' });
  return documents.some(({ errors }) => errors.length > 0) ? undefined : documents;
});

/** For a file that must hold one document at most. */
export function parseYaml(text: string): Document | undefined {
  const documents = parseYamlDocuments(text);
  return documents && documents.length <= 1 ? (documents[0] ?? new Document()) : undefined;
}

export function parseYamlObject(text: string): Record<string, unknown> | undefined {
  try {
    const document = parseYaml(text);
    return document && asRecord(document.toJS());
  } catch {
    return undefined;
  }
}
