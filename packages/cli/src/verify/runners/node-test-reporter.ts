// Loaded by node:test in the project's process, so it imports nothing. The built-in JUnit reporter names no line.
import type { TestEvent } from 'node:test/reporters';

export interface ReportedTest {
  readonly titles: string[];
  readonly line: number | undefined;
  readonly isSuite: boolean;
  readonly isGroup: boolean;
  readonly isSkipped: boolean;
  /** node:test's word for how it failed. */
  readonly failure: string | undefined;
  readonly message: string | undefined;
}

/** Writes a line of JSON for each test as it ends. */
export default async function* report(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  const open: { name: string; isGroup: boolean }[] = [];
  for await (const event of events) {
    if (event.type === 'test:start') {
      open.length = event.data.nesting;
      const parent = open.at(-1);
      if (parent) parent.isGroup = true;
      open.push({ name: event.data.name, isGroup: false });
    }
    if (event.type !== 'test:pass' && event.type !== 'test:fail') continue;
    const { name, nesting, line, skip, todo, details } = event.data;
    const error = ('error' in details ? details.error : undefined) as (Error & { failureType?: string }) | undefined;
    const test: ReportedTest = {
      titles: [...open.slice(0, nesting).map((parent) => parent.name), name],
      line,
      isSuite: details.type === 'suite',
      isGroup: open[nesting]?.isGroup ?? false,
      isSkipped: skip !== undefined || todo !== undefined,
      failure: error && (error.failureType ?? 'testCodeFailure'),
      message: error && (error.cause instanceof Error ? `${error.cause.name}: ${error.cause.message}` : error.message),
    };
    yield `${JSON.stringify(test)}\n`;
  }
}
