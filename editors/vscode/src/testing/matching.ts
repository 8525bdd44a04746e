// Which test an edited sample is, and which grammars a file matters to.

/**
 * For each new id, the index of the old one that it continues. An id changes with its sample's text, so those that are
 * left over on both sides are taken for edits, in their order.
 */
export function pairUp(oldIds: string[], newIds: string[]): (number | undefined)[] {
  const indices = new Map(oldIds.map((id, index) => [id, index]));
  const staying = new Set(newIds);
  const leftOver = oldIds.flatMap((id, index) => (staying.has(id) ? [] : [index])).values();
  return newIds.map((id) => indices.get(id) ?? leftOver.next().value);
}

/** What a grammar's results rest on, as paths. */
export interface Sources {
  files: string[];
  patterns: { start: string; end: string }[];
}

/** `mayBeFolder` is for a path that has come or gone. It errs on the side of yes. */
export function restsOn({ files, patterns }: Sources, path: string, mayBeFolder: boolean): boolean {
  const isInside = (other: string) => mayBeFolder && other.startsWith(`${path}/`);
  const mayMatch = (end: string) => path.endsWith(end) || (mayBeFolder && !/\.\w+$/.test(path));
  return (
    files.some((file) => file === path || isInside(file)) ||
    patterns.some(({ start, end }) => isInside(start) || (path.startsWith(start) && mayMatch(end)))
  );
}
