// Puts a view into a VS Code webview. Only this file and panel.css know VS Code.
import type { FromPanel, ToPanel, ViewName } from "../src/messages";
import type { Request } from "../src/protocol";
import { mountExplorer } from "./explorer/explorer";
import type { Host } from "./host";
import { mountPages } from "./pages/pages";

declare function acquireVsCodeApi(): { postMessage(message: FromPanel): void };
const extension = acquireVsCodeApi();

const awaited = new Map<number, { resolve: (result: unknown) => void; reject: (error: Error) => void }>();
let requests = 0;

const request = ((method, params) =>
  new Promise<unknown>((resolve, reject) => {
    awaited.set(++requests, { resolve, reject });
    extension.postMessage({ kind: "request", id: requests, method, params });
  })) as Request;

const host: Host = { request, reveal: (location) => extension.postMessage({ kind: "reveal", location }) };
const mount = { explorer: mountExplorer, pages: mountPages }[document.body.dataset.view as ViewName];
const view = mount(document.body.appendChild(document.createElement("div")), host);

window.addEventListener("message", ({ data }: MessageEvent<ToPanel>) => {
  if (data.kind === "show") view.show(data.target);
  if (data.kind === "follow") view.follow?.(data.target);
  if (data.kind === "move") view.move(data.uri);
  if (data.kind === "refresh") view.refresh();
  if (data.kind !== "reply") return;
  if (data.error === undefined) awaited.get(data.id)?.resolve(data.result);
  else awaited.get(data.id)?.reject(new Error(data.error));
  awaited.delete(data.id);
});
extension.postMessage({ kind: "ready" });
