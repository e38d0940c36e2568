import { createRequire } from 'node:module';
import type * as DockerfileAst from 'dockerfile-ast';
import { isMap, isSeq, type YAMLMap } from 'yaml';
import { folderOf, foldersUpFrom, joinPath, nameOf } from '../../common/paths.ts';
import { LineMap } from '../../common/text.ts';
import { parseYaml } from '../../common/yaml.ts';
import { isDockerfile } from '../../shell/command-files.ts';
import type { FileContext } from '../file-context.ts';
import { glanceAt, spanAt } from '../look-up.ts';
import { pathAt } from './in-workflows.ts';
import { findPath } from './judge-path.ts';
import type { NamedPath, PathReader } from './path-reader.ts';

/** What `COPY` and `ADD` take from the build's context. That may be any folder, so a path is absent only if none has it. */
export const dockerfilePaths: PathReader = {
  files: isDockerfile,
  glance: ({ path: dockerfile, text, project }) => {
    const copies = text.replace(/\\\s*\n/g, ' ').match(/(?<=^[ \t]*(?:COPY|ADD)[ \t])(?!.*--from=).*/gim) ?? [];
    const sources = copies.flatMap((line) => line.trim().split(/\s+/).slice(0, -1));
    const from = foldersUpFrom(folderOf(dockerfile));
    return glanceAt(sources, (path) => /^--|[*$]/.test(path) || findPath(project.tree, { path, from }) !== undefined);
  },
  read: ({ path: dockerfile, text }) => {
    const { DockerfileParser } = createRequire(import.meta.url)('dockerfile-ast') as typeof DockerfileAst;
    const lines = new LineMap(text);
    const offsetOf = ({ line, character }: { line: number; character: number }): number =>
      lines.offsetOf(line + 1, character + 1);
    const from = foldersUpFrom(folderOf(dockerfile));
    return DockerfileParser.parse(text)
      .getInstructions()
      .filter((one) => /^(COPY|ADD)$/.test(one.getKeyword()) && !/--from=|<</.test(one.getTextContent()))
      .flatMap((instruction) =>
        instruction
          .getArguments()
          .filter((argument) => !/^[[\],]$/.test(argument.getValue()))
          .slice(0, -1)
          .flatMap((argument): NamedPath | [] => {
            const [, lead = '', path] = /^((?:\[?")?\/?)([\w.@][\w.@/-]*)(?:",?)?$/.exec(argument.getValue()) ?? [];
            if (path === undefined || joinPath(path) === '') return [];
            const span = spanAt(offsetOf(argument.getRange().start) + lead.length, path);
            return { path, from, orAnywhere: true, ...span, statementStart: offsetOf(instruction.getRange().start) };
          }),
      );
  },
};

/** Docker makes an empty folder for a mount that is missing, which is often meant. For these files it never is. */
const MOUNTED_FILE = /^\.\.?\/.*\.(sh|sql|conf|js)$/;

/** The contexts, Dockerfiles and mounted scripts of a Compose file. */
export const composePaths: PathReader = {
  files: (path) => /^(docker-)?compose([.-][\w.-]+)?\.ya?ml$/.test(nameOf(path)),
  glance: ({ text }) => (/\b(build|extends|include):|\.\/\S+\.(sh|sql|conf|js)\b/.test(text) ? 'doubtful' : 'nothing'),
  read: (file) => {
    const contents = parseYaml(file.text)?.contents;
    const services = isMap(contents) ? contents.get('services') : undefined;
    const included = isMap(contents) ? contents.get('include') : undefined;
    return [
      ...(isSeq(included) ? included.items : []).flatMap((one) => pathAt(file, one, [folderOf(file.path)])),
      ...(isMap(services) ? services.items : []).flatMap(({ value }) =>
        isMap(value) ? pathsOfService(file, value) : [],
      ),
    ];
  },
};

function pathsOfService(file: FileContext, service: YAMLMap): NamedPath[] {
  // Among several files, paths start from the folder of the first, which may lie higher.
  const from = foldersUpFrom(folderOf(file.path));
  const build: unknown = service.get('build', true);
  const written: unknown = isMap(build) ? build.get('context', true) : build;
  const contexts = pathAt(file, written, from);
  const inside = written ? from.flatMap((folder) => contexts.map(({ path }) => joinPath(folder, path))) : from;
  const isContextSound = inside.some((folder) => file.project.tree.isFolder(folder));
  const volumes = service.get('volumes');
  return [
    ...contexts,
    ...(isMap(build) && isContextSound ? pathAt(file, build.get('dockerfile', true), inside) : []),
    ...pathAt(file, service.getIn(['extends', 'file'], true), from),
    ...(isSeq(volumes) ? volumes.items : [])
      .flatMap((one) => pathAt(file, isMap(one) ? one.get('source', true) : one, from))
      .filter(({ path }) => MOUNTED_FILE.test(path)),
  ];
}
