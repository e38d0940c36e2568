// What izri knows of the runners that it starts through a project's test script.

interface ScriptRunner {
  /** Set where it is known to run only the files that it is given. */
  readonly takesFiles?: true;
  /** Its flags for a linter, a type check, or a coverage that one file never reaches. */
  readonly gates?: { readonly switches: RegExp; readonly flagsWithValue: RegExp };
  /** The flags that turn off its coverage, which makes a run several times as long. The newest major comes first. */
  readonly withoutCoverage?: readonly { readonly since: number; readonly flags: readonly string[] }[];
}

/** By the name of the program. */
export const SCRIPT_RUNNERS = new Map<string, ScriptRunner>([
  [
    'lab',
    {
      takesFiles: true,
      gates: { switches: /^(-[LYc]|--(lint|types|coverage|threshold=.*))$/, flagsWithValue: /^(-t|--threshold)$/ },
    },
  ],
  [
    'tap',
    {
      takesFiles: true,
      withoutCoverage: [
        { since: 18, flags: ['--disable-coverage', '--allow-empty-coverage'] },
        { since: 1, flags: ['--no-coverage'] },
      ],
    },
  ],
]);
