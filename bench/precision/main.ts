import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type Label, readLabels, writeLabels } from './labels.ts';
import { plantFaults, type Planting } from './plant.ts';
import { commitsOf, replay, type Sighting } from './replay.ts';
import { printTables } from './tables.ts';

const USAGE =
  'Usage: npm run bench:precision -- [--commits N] [--plant-every N] [--seed N] [--labels FILE] DIR…   (each DIR is a git checkout)';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: 'string', default: '500' },
    'plant-every': { type: 'string', default: '10' },
    seed: { type: 'string', default: '1' },
    labels: { type: 'string', default: 'precision-labels.jsonl' },
  },
});
const [most, plantEvery, seed] = [Number(values.commits), Number(values['plant-every']), Number(values.seed)];
const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
if (positionals.length === 0 || !(most >= 1 && plantEvery >= 1) || !positionals.map(fromCaller).every(fs.existsSync)) {
  console.error(USAGE);
  process.exit(2);
}

const labelsFile = fromCaller(values.labels);
const labels: Map<string, Label> = readLabels(labelsFile);
const sightings: Sighting[] = [];
const plantings: Planting[] = [];
console.log('| Repository | Newest commit | Commits | Findings |\n| --- | --- | --- | --- |');
for (const folder of positionals.map(fromCaller)) {
  const commits = commitsOf(folder, most);
  const found = await replay(folder, commits);
  sightings.push(...found);
  const sample = commits.filter((_, index) => index % plantEvery === 0);
  plantings.push(...(await plantFaults(folder, sample, seed)));
  console.log(`| ${basename(folder)} | ${commits[0]?.slice(0, 10) ?? ''} | ${commits.length} | ${found.length} |`);
  writeLabels(labelsFile, labels, found);
}
printTables(sightings, labels, plantings);
console.log(`\nEvery finding is in ${values.labels}. Set "label" to true or false there, and run again.`);
