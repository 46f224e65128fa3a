import { lineLook } from "../figures/colours";
import { linkWith, listed, replaceRoute, toggledIn } from "../route";
import type { Scope } from "./scope";

/** Those of a figure's strategies that the reader has picked out. */
export function pickedOf({ route }: Scope, shown: string[]): string[] {
  return shown.filter((name) => listed(route, "pick").includes(name));
}

export function Legend({ scope, shown }: { scope: Scope; shown: string[] }) {
  const { route, strategies } = scope;
  const picked = pickedOf(scope, shown);
  return (
    <div class={picked.length > 0 ? "legend picking" : "legend"} role="group" aria-label="Pick out strategies">
      {shown.map((name) => {
        const { colour, dash } = lineLook(strategies.indexOf(name));
        return (
          <button
            key={name}
            aria-pressed={picked.includes(name)}
            onClick={() => replaceRoute(toggledIn(route, "pick", name))}
          >
            <svg width="28" height="8" aria-hidden="true">
              <path d="M0 4H28" stroke={colour} stroke-width="3" stroke-dasharray={dash.join(" ")} />
            </svg>
            {name}
          </button>
        );
      })}
      {picked.length > 0 && (
        <button class="reset" onClick={() => replaceRoute(linkWith(route, { pick: undefined }))}>
          Show all
        </button>
      )}
    </div>
  );
}
