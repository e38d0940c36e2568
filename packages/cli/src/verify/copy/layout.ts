import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { escapeRegExp } from '@izri/engine/verify';
import type { Item } from './mirror.ts';
import type { Original, Originals } from './originals.ts';
import { linkTextFor, pathsUpFrom, QUICK_COPY } from './paths.ts';

/**
 * Where each original lies in the copy. They all keep their positions to each other, so Node finds the packages of a
 * parent folder as it does from the checkout, and no link needs to lead out of the copy.
 */
export class Layout {
  /** How many folders at the start of their paths all originals share. The copy's folder stands for these. */
  private readonly shared: number;
  private readonly rootKey: string;

  constructor(
    private readonly folder: string,
    private readonly root: string,
    private readonly originals: Originals,
  ) {
    const targets = [...originals.entries.values()].flatMap((one) => (one.kind === 'link' ? one.target : []));
    const steps = stepsOf(dirname(root));
    this.shared = [...originals.tops.keys(), ...targets].reduce((shared, place) => {
      const other = stepsOf(place);
      const parting = steps.findIndex((step, index) => step !== other[index]);
      return parting < 0 ? shared : Math.min(shared, parting);
    }, steps.length);
    this.rootKey = stepsOf(root).slice(this.shared).join('/');
  }

  copyOf(place: string): string {
    return join(this.folder, this.keyOf(place));
  }

  /** What the copy must hold, by its path from the copy's folder. */
  items(): Map<string, Item> {
    const items = new Map<string, Item>();
    for (const [place, original] of this.originals.entries) items.set(this.keyOf(place), this.itemOf(place, original));
    for (const place of [this.root, ...Array.from(this.originals.tops.keys(), dirname)].flatMap(pathsUpFrom))
      items.set(this.keyOf(place), 'folder');
    items.delete('');
    return items;
  }

  keyOf(place: string): string {
    // Most places lie in the checkout, and there are tens of thousands.
    if (place.startsWith(this.root + sep)) return this.rootKey + place.slice(this.root.length).replaceAll(sep, '/');
    return stepsOf(place).slice(this.shared).join('/');
  }

  private itemOf(place: string, original: Original): Item {
    if (original.kind === 'folder') return 'folder';
    if (original.kind === 'link') {
      const text = linkTextFor(this.copyOf(original.target), this.copyOf(place));
      const write = (path: string): Promise<void> =>
        fs.promises.symlink(text, path, original.isToFile ? 'file' : 'junction');
      return { version: text, write };
    }
    const isLauncher = dirname(place).endsWith(`${sep}.bin`);
    const write = async (path: string): Promise<void> => {
      if (!isLauncher) await fs.promises.copyFile(original.source, path, QUICK_COPY);
      else this.writeLauncher(original.source, path);
      fs.utimesSync(path, original.modifiedMs / 1000, original.modifiedMs / 1000);
    };
    return { version: isLauncher ? `${original.stamp} ${this.folder}` : original.stamp, write };
  }

  /** pnpm writes the absolute paths of its packages into each launcher. */
  private writeLauncher(original: string, path: string): void {
    const asBytes = (folder: string): string => Buffer.from(folder).toString('latin1');
    const moves = new Map(
      [[this.root, this.root] as const, ...this.originals.tops].map(([place, source]) => [
        asBytes(source),
        asBytes(this.copyOf(place)),
      ]),
    );
    const sources = [...moves.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
    const text = fs.readFileSync(original, 'latin1');
    const pattern = new RegExp(`(?<![\\w./\\\\-])(?:${sources.join('|')})(?![\\w.-])`, 'g');
    const redirected = text.includes('\0') ? text : text.replace(pattern, (source) => moves.get(source) ?? source);
    fs.writeFileSync(path, redirected, { encoding: 'latin1', mode: fs.statSync(original).mode });
  }
}

/** A drive becomes a folder that is named by its letter. */
function stepsOf(path: string): string[] {
  return path
    .replace(/^([a-z]):/i, '$1')
    .split(sep)
    .filter(Boolean);
}
