import { describeError } from '../common/errors.ts';
import type { Mishap } from '../common/mishap.ts';
import { LineMap } from '../common/text.ts';
import type { Config } from '../config/config.ts';
import {
  type GeneralObservation,
  identityOf,
  type Observation,
  outcomeOf,
  type Remark,
} from '../findings/observation.ts';
import type { Finding, IgnoreComment, Results, Unchecked } from '../findings/report.ts';
import type { Project } from '../project/project.ts';
import { graded } from './finding.ts';
import { coveringComment } from './ignore-comments.ts';

type Range = Pick<Finding, 'file' | 'line' | 'column' | 'endLine' | 'endColumn'>;

/** Something that a mishap kept from being checked. */
export interface Missed extends Omit<Unchecked, 'reason'> {
  readonly mishap: Mishap;
}

export interface StaticResults extends Results {
  /** The commands report these once for each cause. An editor has no verdict, and leaves them out. */
  readonly missed: Missed[];
}

/** Turns what the checks saw in a file into what is reported. `counts` tells which remarks are the change's doing. */
export function resultsOf(
  { tree, config }: Project,
  file: string,
  remarks: readonly Remark[],
  counts: (remark: Remark) => boolean = () => true,
): StaticResults {
  const results: StaticResults = { findings: [], unchecked: [], missed: [] };
  if (remarks.length === 0) return results;
  const { observations, refusals } = outcomeOf(remarks);
  const isPlaced = observations.length > 0 || refusals.some(({ start }) => start !== undefined);
  const lines = new LineMap(isPlaced ? (tree.readUnrecorded(file) ?? '') : '');

  const occurrences = new Map<string, number>();
  for (const observation of observations.toSorted((a, b) => a.start - b.start)) {
    // Counted before any filter, so that a finding has the same fingerprint in every kind of run.
    const occurrence = occurrences.get(identityOf(observation)) ?? 0;
    occurrences.set(identityOf(observation), occurrence + 1);

    const { line, column } = lines.positionOf(observation.start);
    const { line: endLine, column: endColumn } = lines.positionOf(observation.end);
    if (coveringComment(lines, observation) !== undefined || !counts(observation)) continue;
    results.findings.push(...findingOf(observation, { file, line, column, endLine, endColumn }, occurrence, config));
  }

  for (const { start, subject, reason, mishap, file: other } of refusals.filter(counts)) {
    const place =
      start === undefined ? { file: other ?? file, subject } : { file, line: lines.positionOf(start).line, subject };
    if (mishap) results.missed.push({ ...place, mishap });
    // Without packages installed there is one for most imports, and a spread would be most of its cost.
    results.unchecked.push(Object.assign(place, { reason }));
  }
  return results;
}

export function findingsOf(observations: readonly GeneralObservation[], config: Config): Finding[] {
  return observations.flatMap(({ identity, doubt, ...facts }) => graded(facts, config, { identity, doubt }));
}

/** A crash in izri is reported as what it is, and stops nothing else. */
export function crashResults(stage: string, file: string | undefined, error: unknown, config: Config): StaticResults {
  const observation: Observation = {
    category: 'analyzer_stage_error',
    subject: stage,
    message: `izri's ${stage} check crashed${file ? ' on this file' : ''}, so it says nothing about it.`,
    evidence: { tool: 'izri', observed: describeError(error) || 'no message' },
    start: 0,
    end: 0,
  };
  const mishap = {
    cause: `izri's ${stage} check crashed`,
    remedy: 'Please report it. Meanwhile, a file can be listed under "ignore" in .izri/config.yml.',
  };
  return {
    findings: findingOf(observation, file ? { file } : {}, 0, config),
    unchecked: [],
    missed: [{ file: file ?? '', subject: file ?? 'a part of the change', mishap }],
  };
}

function findingOf(observation: Observation, place: Range, occurrence: number, config: Config): Finding[] {
  const { category, message, subject, suggestion, evidence, fixable, fromModel, doubt } = observation;
  const extras = {
    ...(suggestion === undefined ? {} : { suggestion }),
    ...(fixable && suggestion !== undefined && { fixable }),
    ...(fromModel && { fromModel }),
  };
  const identity = `${identityOf(observation)}\0${occurrence}`;
  return graded({ category, message, ...place, subject, ...extras, evidence }, config, { identity, doubt });
}

export interface FileResults extends StaticResults {
  readonly ignores: readonly IgnoreComment[];
  readonly applies: boolean;
  readonly hasCrashed?: boolean;
}
