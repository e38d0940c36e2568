name: izri
description: Checks whether what a change says about itself is true.
branding:
  icon: check-circle
  color: green

inputs:
  mode:
    description: check, verify, upload or tests.
    default: check
  api-url:
    description: The team server. Without it, or without a token, everything is judged in the job.
  api-token:
    description: The project's token.
  junit-file:
    description: For upload. JUnit reports or globs, one on each line.
  coverage-file:
    description: For upload. LCOV or Cobertura reports or globs, one on each line.
  exit-code:
    description: For upload. The test command's exit code.
  shard:
    description: For upload. Which shard this is, as in 2/4.
  skipped:
    description: For upload. Why no test was run.
  evidence-file:
    description: Where verify saves its evidence, or the files of it that upload sends.
  base:
    description: The ref to compare with. By default the pull request's base, or the default branch.
  fail-on:
    description: Also fail on findings of this severity or above, warn or info.
  sarif-file:
    description: Where the SARIF report is written. By default in the runner's temporary folder.
  working-directory:
    description: The checkout, and the folder that paths start at.
    default: .
  github-token:
    description: Used only to fetch the history that a shallow checkout lacks.
    default: ${{ github.token }}

outputs:
  verdict:
    description: pass, warn, fail or unknown.
    value: ${{ steps.izri.outputs.verdict }}
  score:
    description: From 0 to 100. Empty when nothing was judged.
    value: ${{ steps.izri.outputs.score }}
  sarif-file:
    description: The SARIF report's path.
    value: ${{ steps.izri.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Build izri
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        if [ ! -f dist/launch.cjs ]; then
          npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
          npm run --silent build -- --no-types
        fi
    - name: Run izri
      id: izri
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/packages/cli/bin/izri.js" action
      env:
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_API_URL: ${{ inputs.api-url }}
        INPUT_API_TOKEN: ${{ inputs.api-token }}
        INPUT_JUNIT_FILE: ${{ inputs.junit-file }}
        INPUT_COVERAGE_FILE: ${{ inputs.coverage-file }}
        INPUT_EXIT_CODE: ${{ inputs.exit-code }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_SKIPPED: ${{ inputs.skipped }}
        INPUT_EVIDENCE_FILE: ${{ inputs.evidence-file }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
