// The keyboard's way through lists that are drawn again and again. An item is an element with a `data-key`.
import { onKeys } from "./dom";

export type Item = HTMLElement | SVGElement;

export function itemsIn(list: Element): Item[] {
  return [...list.querySelectorAll<Item>("[data-key]")];
}

/** Makes the list one stop for Tab. The arrows move inside it. */
export function makeNavigable(list: HTMLElement) {
  const move = (indexAfter: (index: number, count: number) => number) => () => {
    const items = itemsIn(list);
    items[indexAfter(items.indexOf(document.activeElement as Item), items.length)]?.focus();
  };
  onKeys(list, {
    ArrowDown: move((index) => index + 1),
    ArrowUp: move((index) => index - 1),
    Home: move(() => 0),
    End: move((_, count) => count - 1),
  });
  list.addEventListener("focusin", ({ target }) => {
    const items = itemsIn(list);
    if (items.includes(target as Item)) for (const item of items) item.tabIndex = item === target ? 0 : -1;
  });
}

/** Gives the list new content. The focus goes to the item with the same key, or else to the one in the same place. */
export function refill(list: HTMLElement, ...content: Node[]) {
  const before = itemsIn(list);
  const index = before.findIndex((item) => item.tabIndex === 0);
  const hadFocus = list.contains(document.activeElement);
  const { scrollLeft, scrollTop } = list;
  list.replaceChildren(...content);
  list.scrollTo(scrollLeft, scrollTop);

  const items = itemsIn(list);
  const sameKey = items.find((item) => item.dataset.key === before[index]?.dataset.key);
  const current = sameKey ?? items[Math.max(0, Math.min(index, items.length - 1))];
  for (const item of items) item.tabIndex = item === current ? 0 : -1;
  if (hadFocus) current?.focus({ preventScroll: true });
}
