// What the extension and a panel's page say to each other.
import type { Location, Requests, Target } from "./protocol";

export type ViewName = "explorer" | "pages";

export type ToPanel =
  | { kind: "show"; target: Target }
  | { kind: "follow"; target: Target }
  | { kind: "move"; uri: string }
  | { kind: "refresh" }
  | { kind: "reply"; id: number; result?: unknown; error?: string };

export interface PanelRequest {
  kind: "request";
  id: number;
  method: keyof Requests;
  params: Requests[keyof Requests]["params"];
}

export type FromPanel = { kind: "ready" } | { kind: "reveal"; location: Location } | PanelRequest;
