/** In a lens, a test's name and the status bar, VS Code takes `$(name)` for an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9-]+(~[A-Za-z]+)?\)/g, "\\$&");
}
