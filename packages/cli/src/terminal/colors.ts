import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Colour for a terminal, and none for a pipe or a file, unless NO_COLOR or FORCE_COLOR says otherwise. */
export function colorsFor(stream: NodeJS.WriteStream | undefined): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (!stream || NO_COLOR) return picocolors.createColors(false);
  // `isTTY` is undefined on a pipe, whatever its type says, and picocolors would take that for "decide yourself".
  const isTerminal = (stream.isTTY as boolean | undefined) === true && TERM !== 'dumb';
  return picocolors.createColors(FORCE_COLOR ? !/^(0|false)$/.test(FORCE_COLOR) : isTerminal);
}
