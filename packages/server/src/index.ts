import type { ServerCommands } from '@izri/engine/team';
import { addProject, listProjects, rotateToken } from './projects.ts';

export { VERSION } from '@izri/engine/team';

/** `taskProgram` is the part of izri that reads repositories and runs tests. */
export function commandsFor(taskProgram: string): ServerCommands {
  return {
    // Their libraries take most of a second to load.
    serve: async (flags) => (await import('./serve.ts')).serve(flags, taskProgram, process.env),
    runWorker: async (flags) => (await import('./runner/worker.ts')).runWorker(flags, taskProgram, process.env),
    addProject,
    listProjects,
    rotateToken,
  };
}
