import { CATEGORIES, type Category, type CategoryInfo } from '@izri/engine';
import type { Label } from './labels.ts';
import type { Planting } from './plant.ts';
import type { Sighting } from './replay.ts';

export function printTables(
  sightings: readonly Sighting[],
  labels: ReadonlyMap<string, Label>,
  plantings: readonly Planting[],
): void {
  const share = (part: number, whole: number): string =>
    whole === 0 ? 'not measured' : `${((100 * part) / whole).toFixed(1)}% (${part} of ${whole})`;
  console.log('\n| Category | Findings | Unlabelled | Precision | Recall |\n| --- | --- | --- | --- | --- |');
  for (const [category, { signal }] of Object.entries(CATEGORIES) as [Category, CategoryInfo][]) {
    if (signal !== 'hallucination') continue;
    const given = sightings.filter((one) => one.category === category).map(({ id }) => labels.get(id)?.label ?? null);
    const judged = given.filter((label) => label !== null);
    const planted = plantings.filter((one) => one.category === category);
    const precision = share(judged.filter(Boolean).length, judged.length);
    const recall = share(planted.filter(({ wasFound }) => wasFound).length, planted.length);
    console.log(`| ${category} | ${given.length} | ${given.length - judged.length} | ${precision} | ${recall} |`);
  }
  const missed = plantings.filter(({ wasFound }) => !wasFound);
  if (missed.length > 0) console.log('\nPlanted faults that were missed:');
  for (const { category, place, code, reason = 'nothing was said' } of missed)
    console.log(`- ${category} ${place}: ${code.slice(0, 120)} (${reason})`);
}
