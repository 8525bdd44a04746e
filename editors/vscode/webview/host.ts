// What a view needs of the page that it is put in, and what that page can ask of it.
// The page also gives the colours and fonts that views.css lists.
import type { Location, Request, Target } from "../src/protocol";

export interface Host {
  /** Asks the server. A failure's message is for the user. */
  request: Request;
  /** Shows a place in the grammar, and leaves the focus where it is. */
  reveal: (location: Location) => void;
}

export interface View {
  show: (target: Target) => void;
  /** The cursor has moved to `target`. */
  follow?: (target: Target) => void;
  /** The grammar may have changed. */
  refresh: () => void;
  /** The grammar's file has a new name. */
  move: (uri: string) => void;
}
