// Back, Forward and a reload return to where the reader was. The browser's own attempt comes before a view is drawn.
import { useLayoutEffect } from "preact/hooks";
import { recall, remember } from "./storage";

let entry = ""; // names the current entry of the history
let target: number | undefined;

/** While this holds, a view must not scroll by itself. */
export function isReturning(): boolean {
  return target !== undefined;
}

function holdUntilDrawn(calmFrames = 0) {
  if (target === undefined) return;
  scrollTo(0, target);
  const busy = !document.querySelector("main") || document.querySelector("[aria-busy=true]");
  if (calmFrames < 4) requestAnimationFrame(() => holdUntilDrawn(busy ? 0 : calmFrames + 1));
  else target = undefined;
}

function leave() {
  if (entry) remember("sessionStorage", entry, String(target ?? scrollY));
}

function enter() {
  const visited = (history.state as { entry?: string } | null)?.entry;
  if (visited === entry) return;
  leave();
  entry = visited ?? `scroll/${Math.random()}`;
  if (!visited) history.replaceState({ entry }, "");
  target = visited ? Number(recall("sessionStorage", visited)) : undefined;
  requestAnimationFrame(() => holdUntilDrawn());
}

export function keepScrollPositions() {
  history.scrollRestoration = "manual";
  addEventListener("popstate", enter);
  addEventListener("pagehide", leave);
  for (const input of ["wheel", "pointerdown"]) addEventListener(input, () => (target = undefined), { passive: true });
  enter();
}

/** Goes to the top whenever `place` changes, unless the reader is coming back to it. */
export function useTopOf(place: string | undefined) {
  useLayoutEffect(() => {
    if (!isReturning()) scrollTo(0, 0);
  }, [place]);
}
