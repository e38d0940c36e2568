// Node loads this into every process of a gate's run, before the project's own code.
import { watchBrowsers } from './browser.ts';
import { watchHttp, watchUndici } from './clients.ts';
import { CAPTURE_VARIABLE, type CaptureSettings } from './log.ts';
import { trackOwners } from './owner.ts';

const given = process.env[CAPTURE_VARIABLE];
if (given !== undefined) {
  const settings = JSON.parse(given) as CaptureSettings;
  const ownerNow = trackOwners(settings);
  for (const watch of [watchUndici, watchHttp, watchBrowsers]) watch(settings, ownerNow);
}
