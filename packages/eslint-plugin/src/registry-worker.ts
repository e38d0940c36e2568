import { Registry, type RegistryOptions, remember, type Standing } from '@izri/engine/internal';
import { runAsWorker } from 'synckit';

export type LookUp = (names: readonly string[], options: RegistryOptions) => Promise<Map<string, Standing>>;

// A registry is kept between calls, because it remembers having been met with silence.
const registries = new Map<string, Registry>();

const lookUp: LookUp = (names, options) =>
  remember(registries, JSON.stringify(options), () => new Registry(options)).lookUp(names);

runAsWorker(lookUp);
