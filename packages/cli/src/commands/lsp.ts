import { createRequire } from 'node:module';

/** The server is a bundle of its own, so that no other command loads it. It ends the process when its client says so. */
export function runLsp(): Promise<never> {
  // izri-ignore import_unresolved: this code runs from dist/, where the build puts that bundle
  createRequire(import.meta.url)('./language-server.cjs');
  return new Promise(() => undefined);
}
