import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { test } from 'vitest';
import { NPM_ENV } from '../../support/programs.ts';
import {
  expectEachResult,
  expectNoSupportFromDeath,
  expectSupportBesideRejection,
  expectSupportFromStrayError,
  type Installation,
} from '../scenarios.ts';

/** The paths of Node programs, oldest first. The newest runners need Node 22, so they get the last. */
const NODES = process.env.IZRI_E2E_NODES?.split(delimiter) ?? [process.execPath];
const NEWEST = NODES.at(-1) ?? process.execPath;

const MAJORS = {
  vitest: [1, 2, 3, 4, 5],
  jest: [27, 28, 29, 30],
  mocha: [8, 9, 10, 11, 12],
  ava: [6, 8],
  tape: [5],
  uvu: [0],
  bun: [1],
};

/** It is kept for the next time. */
function install(spec: string) {
  const folder = join(tmpdir(), 'izri-runner-matrix', spec);
  if (!fs.existsSync(join(folder, 'package-lock.json'))) {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, 'package.json'), '{}');
    const env = { ...NPM_ENV, PATH: dirname(NEWEST) + delimiter + process.env.PATH };
    execSync(`npm install ${spec} --no-audit --no-fund --prefer-offline`, { cwd: folder, env, stdio: 'pipe' });
  }
  return join(folder, 'node_modules');
}

function expectAll(installation: Installation) {
  expectEachResult(installation);
  expectNoSupportFromDeath(installation);
  if (installation.runner === 'ava') expectSupportBesideRejection(installation);
  if (installation.runner === 'vitest') expectSupportFromStrayError(installation);
}

test.for(Object.entries(MAJORS).flatMap(([runner, majors]) => majors.map((major) => [runner, major] as const)))(
  '%s %i',
  ([runner, major]) => {
    expectAll({ runner: runner as keyof typeof MAJORS, modules: install(`${runner}@${major}`), node: NEWEST });
  },
);

test.for(NODES.map((node) => [execFileSync(node, ['--version'], { encoding: 'utf8' }).trim(), node] as const))(
  'node:test on %s',
  ([, node]) => {
    expectAll({ runner: 'node:test', modules: install('uvu@0'), node });
  },
);
