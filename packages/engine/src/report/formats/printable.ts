// Control characters and bidirectional overrides in a user's text could redraw a terminal or forge a log line.
// eslint-disable-next-line no-control-regex -- matching them is the point
const UNPRINTABLE = /[\u0000-\u0008\u000a-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Makes text safe to show on one line. Each character stays one character, so columns still line up. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, '\uFFFD');
}
