// All that is in view is in the address, as #VIEW?NAME=VALUE&..., so each view has a link and Back works.
import { useEffect, useState } from "preact/hooks";

export type Settings = Record<string, string | undefined>;

export interface Route {
  view: string;
  settings: Settings;
}

function currentRoute(): Route {
  const [view = "", ...query] = location.hash.slice(1).split("?");
  return { view, settings: Object.fromEntries(new URLSearchParams(query.join("?"))) };
}

export function link(view: string, settings: Settings = {}): string {
  const given = Object.entries(settings).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return `#${view}${given.length > 0 ? "?" : ""}${new URLSearchParams(given)}`;
}

/** A link to this view with some settings changed, or dropped if undefined. */
export function linkWith(route: Route, changes: Settings): string {
  return link(route.view, { ...route.settings, ...changes });
}

/** The items of a setting that holds a list. */
export function listed(route: Route, setting: string): string[] {
  const items = route.settings[setting]?.split(",") ?? [];
  return items.map((item) => item.replaceAll("%2C", ",").replaceAll("%25", "%"));
}

/** A link that adds an item to such a list, or takes it out. */
export function toggledIn(route: Route, setting: string, item: string): string {
  const items = listed(route, setting);
  const next = items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
  const text = next.map((own) => own.replaceAll("%", "%25").replaceAll(",", "%2C")).join(",");
  return linkWith(route, { [setting]: next.length > 0 ? text : undefined });
}

/** Follows a link without adding to the history, as for each letter of a search. */
export function replaceRoute(address: string) {
  history.replaceState(history.state, "", address);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** The wanted one if it is among the choices, and otherwise the first. */
export function chosen(choices: string[], wanted: string | undefined): string {
  return choices.find((choice) => choice === wanted) ?? choices[0] ?? "";
}

/** Whether the address asks for something that is not among the choices. */
export function isUnknown(choices: string[], wanted: string | undefined): boolean {
  return !!wanted && !choices.includes(wanted);
}
