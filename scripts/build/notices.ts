import fs from 'node:fs';
import { join } from 'node:path';

/** The licences of the libraries that the build copies into dist/, which must travel with it. */
export function thirdPartyNotices(bundledFiles: readonly string[]): string {
  const folders = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8')) as {
      name: string;
      version: string;
    };
    const licence = fs.readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} is bundled, but has no licence file`);
    return `${name} ${version}\n\n${fs.readFileSync(join(folder, licence), 'utf8').trim()}\n`;
  });
  return ['izri bundles these libraries, some of them only in part.\n', ...notices].join(`\n${'-'.repeat(80)}\n\n`);
}
