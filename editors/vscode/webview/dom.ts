// Makes elements. Strings among the children become text nodes, so grammar text is never read as markup.

type Attributes = Record<string, string | number>;
type Child = Node | string;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label: string, name: string, onClick: () => void): HTMLButtonElement {
  const element = html("button", { title: name, "aria-label": name }, label);
  element.addEventListener("click", onClick);
  return element;
}
