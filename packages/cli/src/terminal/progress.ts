export interface Progress {
  readonly update: (done: number, total: number) => void;
  readonly stop: () => void;
}

const QUIET_FOR_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\u001b[K';

/** A percentage on the terminal's last line. A short run, or one whose errors go to a log, shows nothing. */
export function startProgress(
  stream: Pick<NodeJS.WriteStream, 'isTTY' | 'write'>,
  now: () => number = Date.now,
): Progress {
  let nextDraw = now() + QUIET_FOR_MS;
  let drawn = false;
  return {
    update(done, total) {
      if (!stream.isTTY || now() < nextDraw) return;
      nextDraw = now() + REDRAW_MS;
      drawn = true;
      stream.write(`${CLEAR_LINE}Checking: ${Math.floor((100 * done) / total)}%`);
    },
    stop() {
      if (drawn) stream.write(CLEAR_LINE);
    },
  };
}
