import { Analysis } from '../analysis/analysis.ts';
import { ChangedFiles } from '../analysis/changed-files.ts';
import type { CheckOptions } from '../analysis/check-options.ts';
import { outsideOf } from '../analysis/outside.ts';
import type { Outside } from '../analysis/third-party.ts';
import { contradictByRun, contradictPasses } from '../checks/descriptions/description-unsupported.ts';
import { ALL_CHECKS } from '../checks/table.ts';
import type { SourcedClaim } from '../claims/claim.ts';
import { once } from '../common/collections.ts';
import type { Redactor } from '../common/redact.ts';
import { configAtBase } from '../config/config-at-base.ts';
import type { Config } from '../config/config.ts';
import { CONFIG_PATH } from '../config/schema.ts';
import { CATEGORIES, CATEGORY_NAMES, type CategoryInfo } from '../findings/categories.ts';
import type { CheckResult } from '../report/check-result.ts';
import { redactedResult, redactorOf, type Reported } from '../report/redacted-result.ts';
import { findingsOf } from '../report/results.ts';
import { buildReport, type Run } from '../report/score.ts';
import { checkStatically } from '../run/check-statically.ts';
import { readChange } from '../tree/change.ts';
import { disproofOf } from './proof-claims.ts';
import { Quarantine, QUARANTINED } from './quarantine.ts';
import { EvidenceStore } from './store.ts';
import { type Checkout, openCheckout } from './tested-source.ts';

export type AssessmentOptions = Pick<
  CheckOptions,
  'cwd' | 'base' | 'head' | 'description' | 'offline' | 'env' | 'onProgress'
>;

/** What `verify` and `report` add to the static checks. */
export type Judgement = Partial<Pick<Run, 'findings' | 'testsSignal' | 'tests' | 'revert' | 'gate' | 'notices'>>;

/** A change under the config of its base, so that it cannot loosen its own gate. */
export class Assessment {
  readonly checkout: Checkout;
  readonly changed: ChangedFiles;
  readonly config: Config;
  readonly store: EvidenceStore;
  /** Every record and message that holds a test's output must pass through it. */
  readonly redactor: Redactor;
  /** From the git folder's records. The server replaces it with one from the records that it trusts. */
  quarantine: Quarantine;
  private readonly outside: Outside;
  private readonly reported: Reported;
  private passes: readonly SourcedClaim[] = [];
  private readonly notices: readonly string[];

  constructor(readonly options: AssessmentOptions) {
    const { cwd = process.cwd(), env = process.env } = options;
    this.checkout = openCheckout(cwd, options.head);
    const { repository, revision } = this.checkout;
    const change = readChange(repository, revision, options.base, env);
    const { config, notices } = configAtBase(change.baseTree(), revision.tree);
    this.config = config;
    this.notices = [...notices, ...fixedRulesIn(config)];
    this.outside = outsideOf(this.checkout.location.root, options, { isThorough: true });
    this.changed = new ChangedFiles(change, new Analysis(revision.tree, this.config, this.outside));
    this.reported = { location: this.checkout.location, tree: revision.tree, changed: this.changed, env };
    this.redactor = redactorOf(this.reported);
    this.store = new EvidenceStore(repository);
    this.quarantine = new Quarantine(this.store.gates(), revision.tree);
  }

  /** The references, and the quality of the tests. */
  readonly checkStatically = once(async (): Promise<Run> => {
    const { location, revision } = this.checkout;
    const { changed, outside, quarantine } = this;
    const subject = { location, commit: revision.commit, analysis: changed.analysis, changed, outside, quarantine };
    const { passes, ...run } = await checkStatically(ALL_CHECKS, subject, this.options);
    this.passes = passes;
    return run;
  });

  async claimsThatTestsPass(): Promise<boolean> {
    await this.checkStatically();
    return this.passes.some(({ claim }) => claim.kind === 'passes');
  }

  conclude(run: Run, ...judgements: Judgement[]): CheckResult {
    const whole = judgements.reduce<Run>(
      (all, { findings = [], notices = [], ...parts }) => ({
        ...all,
        ...parts,
        findings: [...all.findings, ...findings],
        notices: [...(all.notices ?? []), ...notices],
      }),
      { ...run, notices: this.notices },
    );
    const contradicted = [
      ...contradictPasses(this.passes, failuresIn(whole)),
      ...contradictByRun(this.passes, (claim) => disproofOf(claim, whole.revert, this.changed)),
    ];
    const findings = [...whole.findings, ...findingsOf(contradicted, this.config)];
    return redactedResult(buildReport({ ...whole, findings }, this.config), this.reported);
  }
}

function fixedRulesIn({ rules }: Config): string[] {
  return CATEGORY_NAMES.filter((category) => {
    const { fixed }: CategoryInfo = CATEGORIES[category];
    return fixed && (rules[category] ?? 'error') !== 'error';
  }).map((category) => `${CONFIG_PATH} cannot lower ${category}, which stays an error.`);
}

/** A broken run says nothing of the tests. Nor does an old test that fails at the base too, since verify's copy may lack a service. */
function failuresIn({ tests, revert }: Run): string[] {
  const uploaded = tests?.status === 'FAILED' ? tests.failures : [];
  const atHead = revert?.tests.filter(({ broken, detail }) => broken && detail !== QUARANTINED) ?? [];
  return (uploaded.length > 0 || tests?.status === 'PASSED' ? uploaded : atHead).map(
    ({ name }) => `a failure of '${name}'`,
  );
}
