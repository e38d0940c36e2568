import fs from 'node:fs';
import type { Sighting } from './replay.ts';

export interface Label extends Sighting {
  /** Whether the finding is true. Null until someone has judged it. */
  readonly label: boolean | null;
}

export function readLabels(file: string): Map<string, Label> {
  const rows = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
  const labels = rows.flatMap((row, index) => {
    try {
      return row.trim() === '' ? [] : (JSON.parse(row) as Label);
    } catch (cause) {
      throw new Error(`${file}:${index + 1} is not JSON.`, { cause });
    }
  });
  return new Map(labels.map((label) => [label.id, label]));
}

/** Adds the new findings, and keeps every label that has been given. */
export function writeLabels(file: string, labels: Map<string, Label>, sightings: readonly Sighting[]): void {
  for (const sighting of sightings)
    labels.set(sighting.id, { label: labels.get(sighting.id)?.label ?? null, ...sighting });
  fs.writeFileSync(file, Array.from(labels.values(), (label) => `${JSON.stringify(label)}\n`).join(''));
}
