import type { ServerCommands } from '@izri/engine/team';
import { addProject, listProjects, rotateToken } from './projects.ts';
import { runWorker } from './runner/worker.ts';
import { serve } from './serve.ts';

export { VERSION } from '@izri/engine/team';

/** `taskProgram` is the part of izri that reads repositories and runs tests. */
export function commandsFor(taskProgram: string): ServerCommands {
  return {
    serve: (flags) => serve(flags, taskProgram, process.env),
    runWorker: (flags) => runWorker(flags, taskProgram, process.env),
    addProject,
    listProjects,
    rotateToken,
  };
}
