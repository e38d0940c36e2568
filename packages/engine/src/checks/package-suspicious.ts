import { plural } from '../common/text.ts';
import { DAY, type Standing } from '../registry/standing.ts';
import type { AddedPackage } from './check-packages.ts';

export function checkPackageSuspicious(
  { name, span, outcome }: AddedPackage,
  { createdAt, weeklyDownloads }: Extract<Standing, { state: 'new-and-little-used' }>,
): void {
  const days = Math.floor((Date.now() - createdAt) / DAY);
  const age = days < 1 ? 'less than a day' : plural(days, 'day');
  const use =
    weeklyDownloads === null ? 'no download statistics yet' : `${plural(weeklyDownloads, 'download')} last week`;
  outcome.observations.push({
    category: 'package_suspicious',
    subject: name,
    message: `'${name}' is ${age} old, with ${use}. Make sure that it is the package you mean.`,
    evidence: { tool: 'npm-registry', observed: `created ${new Date(createdAt).toISOString().slice(0, 10)}; ${use}` },
    ...span(),
  });
}
