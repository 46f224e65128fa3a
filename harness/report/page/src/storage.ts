// A browser may refuse storage to a page that is opened from disk. The page then just remembers nothing.
type Store = "localStorage" | "sessionStorage";

export function recall(store: Store, name: string): string | null {
  try {
    return window[store].getItem(`pest/${name}`);
  } catch {
    return null;
  }
}

export function remember(store: Store, name: string, value: string) {
  try {
    window[store].setItem(`pest/${name}`, value);
  } catch {
    return;
  }
}
