/** The files of one third-party package, by their path from its folder. */
export interface PackageFiles {
  readonly manifest: Record<string, unknown>;
  isFile(path: string): boolean;
  list(folder: string): readonly string[];
  /** Nothing for a file that is absent, binary or too large. */
  read(path: string): string | undefined;
}
