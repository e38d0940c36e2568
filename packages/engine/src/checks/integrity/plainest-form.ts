// Several spellings make the same demand. Each is brought to one form, so that a respelling is never taken for a loss.
import { constant, type Expectation, plain, respelled, within } from './expectation.ts';

const COUNT_OF_CALLS = /\.(mock\.calls\.length|(mock\.)?callCount(\(\))?)$/;
/** These give an element, or else null or an error. */
const QUERY = /\b((query|get|find)By[A-Z]\w*|querySelector|getElementById)\([^]*\)$/;

export function inPlainestForm(written: Expectation, matcherName: string): Expectation {
  const subject = respelled(written.subject, (text) =>
    text.replace(COUNT_OF_CALLS, '.<calls>.length').replace(/\.first\(\)(?=$|\.<)/, ''),
  );
  const { demand, literal, isStrict } = written;
  const one = { ...written, subject };
  if (demand === 'differs' && one.value === '[]') return notEmpty(within(subject, '.length'));
  if (subject.written.endsWith('.length')) {
    const isNone = demand === 'falsy' || (demand === 'equals' && literal?.value === 0);
    const isSome =
      demand === 'truthy' ||
      (demand === 'differs' && literal?.value === 0) ||
      (demand === 'above' && literal?.value === (isStrict ? 0 : 1));
    if (!isNone && !isSome) return one;
    if (!subject.written.endsWith('<calls>.length')) return isNone ? constant(subject, 0) : notEmpty(subject);
    const calls = respelled(subject, (text) => text.replace(/\.length$/, ''));
    return plain(calls, isNone ? 'falsy' : 'truthy');
  }
  if (subject.written.endsWith('.isVisible()') && literal?.value === true) {
    const element = respelled(subject, (text) => text.replace(/\.isVisible\(\)$/, ''));
    return plain(element, 'truthy');
  }
  if (!QUERY.test(subject.resolved) || subject.resolved.startsWith('page.')) return one;
  if (demand === 'equals' && literal?.value === null) return plain(subject, 'falsy');
  // null is defined, so only a query that throws makes up for that matcher.
  const takesNull = matcherName === 'toBeDefined' && !/\b(get|find)By/.test(subject.resolved);
  return demand === 'present' && !takesNull ? plain(subject, 'truthy') : one;
}

function notEmpty(length: Expectation['subject']): Expectation {
  return { ...constant(length, 0), demand: 'above', isStrict: true };
}
