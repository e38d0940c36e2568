// What izri adds to the Language Server Protocol. docs/editors.md describes it for other clients.
import type { Report } from '@izri/engine';

export interface Settings {
  readonly offline: boolean;
  /** Which ESLint config runs beside the server. Its categories get no diagnostic in source files. */
  readonly leaveToEslint: 'none' | 'recommended' | 'all';
}

export const STATUS_REQUEST = 'izri/status';

export interface Status {
  readonly offline: boolean;
}

/** Runs `izri check` on the saved files of the repository around a folder. */
export const CHECK_CHANGE_REQUEST = 'izri/checkChange';

export interface CheckChangeParams {
  readonly folderUri: string;
  readonly base?: string;
}

export interface CheckChangeResult {
  readonly rootUri: string;
  readonly summary: string;
  readonly report: Report;
}
