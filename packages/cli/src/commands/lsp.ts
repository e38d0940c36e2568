import { loadBundle } from '../bundles.ts';

/** The server ends the process when its client says so. */
export function runLsp(): Promise<never> {
  loadBundle('language-server');
  return new Promise(() => undefined);
}
