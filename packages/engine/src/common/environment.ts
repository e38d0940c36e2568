/** The user's environment variables. They are passed in, so that tests and editors can supply their own. */
export type Environment = Readonly<Record<string, string | undefined>>;
