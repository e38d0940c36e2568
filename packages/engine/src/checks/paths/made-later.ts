// The ways in which a path that the tree lacks comes to exist by the time that it is used.
import { derived, perTree } from '../../analysis/derived.ts';
import { folderOf, foldersUpFrom, isWithin, joinPath, leavesRoot, nameOf } from '../../common/paths.ts';
import { escapeRegExp, splitLines } from '../../common/text.ts';
import { inOtherCase, whyMissingIsUnknown } from '../../modules/resolve/missing-path.ts';
import type { FileContext } from '../file-context.ts';
import type { NamedPath } from './path-reader.ts';

const OUTPUT_FOLDER =
  /^(node_modules|dist|build|out|output|target|coverage|te?mp|_?_?generated_?_?|artifacts?|\.(next|nuxt|output|svelte-kit|astro|venv|cache|vercel|turbo|git))([._-].+)?$/;
/** Settings that each developer or server makes. */
const LOCAL_FILE = /(^|\.)env($|\.)|\.local(\.|$)|\.(pem|key|crt|log|db|sqlite)$/;
const AUTOMATION =
  /(^|\/)(package\.json|Dockerfile[^/]*|[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|\.goreleaser[^/]*|[^/]+\.(sh|bash|ps1|config\.[cm]?[jt]s)|gulpfile\.\w+|(scripts?|tools)\/[^/]+\.([cm]?[jt]s|py)|\.(github|circleci)\/.+\.ya?ml|\.gitlab-ci\.yml)$/;
const WRITES =
  /[^=-]>|\s-[oOd]\s|--(out|dest|target)|\b(cp|mv|ln|mkdir|touch|tee|curl|wget|tar|unzip|rsync|clone|cpy|ncp|copyfiles|degit|init)\s|\bcreate[ -]|\b(path|binary|to|name)\s*:|write|copy[A-Z(]|\bdest|\bout(put|file|dir|path|File|Dir|Path|_)|\bOUT|\b(generate|download)\w*\(/;

export function whyMadeLater(file: FileContext, named: NamedPath): string | undefined {
  const { project } = file;
  const { tree } = project;
  const places = named.from.map((folder) => joinPath(folder, named.path));
  const [likeliest = ''] = places;
  if (leavesRoot(likeliest)) return 'the path leads outside the repository';
  for (const path of places.filter((one) => !leavesRoot(one))) {
    const destination = tree.follow(path);
    if ('unknown' in destination) return `the path ${destination.unknown}`;
    const isIgnored = project.isGitIgnored(path) || project.isGitIgnored(`${path}/`);
    if (isIgnored || (tree.holdsUnlisted(path) && !inOtherCase(tree, path)))
      return 'git ignores the path, so a build step may write it';
  }
  const absent = foldersUpFrom(likeliest).filter((one) => !tree.isFolder(one));
  const output = absent.find(
    (one) => OUTPUT_FOLDER.test(nameOf(one)) && !(one === likeliest && /.\.\w+$/.test(nameOf(one))),
  );
  if (output !== undefined) return `${output} is build output that has not been built`;
  if (LOCAL_FILE.test(nameOf(likeliest))) return 'such a file is made on each machine';
  if (named.isOnlyRead) return undefined;
  if (nameOf(likeliest) === 'server.js' && project.manifests.in(folderOf(likeliest))?.dependencies.has('next'))
    return "Next.js's standalone build writes it";

  // A script that fills a folder need not name each file, so the first step that is missing counts too.
  const [name, folder] = [likeliest, absent.at(-1) ?? likeliest].map((path) => escapeRegExp(nameOf(path)));
  const pattern = new RegExp(`(?<![\\w.-])(${name}|${folder}(?!/\\w))(?![\\w-]|\\.\\w)`);
  const ownLines = splitLines(file.text.slice(0, named.start) + file.text.slice(named.end));
  if (
    !/\.(html|vue|svelte|astro|[jt]sx)$/.test(file.path) &&
    ownLines.some((line) => pattern.test(line) && WRITES.test(line))
  )
    return 'the same file may write it';
  const writer = automationFiles(tree)
    .filter((path) => path !== file.path && mayActOn(path, likeliest))
    .find((path) => pattern.test(writingLinesOf(file.analysis, path)));
  return writer ? `${writer} may write it` : whyMissingIsUnknown(project, likeliest, file.path);
}

export const automationFiles = perTree((tree) => tree.filesWithPath(AUTOMATION));

/** A package's own scripts seldom write into another package. */
function mayActOn(script: string, path: string): boolean {
  return isWithin(folderOf(script).replace(/(^|\/)(scripts?|tools|bin|ci|docker|\.\w+)(\/.*)?$/, ''), path);
}

const writingLinesOf = derived(({ project }, path) =>
  splitLines((project.tree.readAsPremise(path) ?? '').replace(/\\\r?\n/g, ' '))
    .filter((line) => WRITES.test(line))
    .join('\n'),
);
