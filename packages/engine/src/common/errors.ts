/** A fault in what the user gave izri. Its message is one line that names the cause and the remedy. */
export class IzriError extends Error {
  override readonly name = 'IzriError';
}

export function describeError(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.trim().split('\n', 1)[0] ?? '';
}
