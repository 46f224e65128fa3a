import { linkWith, replaceRoute, type Route, type Settings } from "../route";
import type { Report } from "../tables";

export interface ViewProps {
  report: Report;
  route: Route;
}

interface ChoiceProps {
  route: Route;
  label: string;
  setting: string;
  value: string;
  choices: (string | [value: string, label: string])[];
  resets?: Settings; // settings that lose their meaning when this one changes
}

function pairsOf({ choices }: ChoiceProps): [string, string][] {
  return choices.map((choice) => (typeof choice === "string" ? [choice, choice || "All modules"] : choice));
}

/** A drop-down list for one setting; nothing if there is no choice. */
export function Select(props: ChoiceProps) {
  const { route, label, setting, value, resets } = props;
  if (props.choices.length < 2) return null;
  return (
    <label class="control">
      <span>{label}</span>
      <select
        name={setting}
        value={value}
        onChange={(event) => location.assign(linkWith(route, { ...resets, [setting]: event.currentTarget.value }))}
      >
        {pairsOf(props).map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** The same as a row of links. */
export function Switch(props: ChoiceProps) {
  const { route, label, setting, value, resets } = props;
  if (props.choices.length < 2) return null;
  return (
    <div class="switch" role="group" aria-label={label}>
      {pairsOf(props).map(([choice, text]) => (
        <a key={choice} href={linkWith(route, { ...resets, [setting]: choice })} aria-current={choice === value}>
          {text}
        </a>
      ))}
    </div>
  );
}

/** A box for the setting `search`. */
export function Search({ route, label, resets }: { route: Route; label: string; resets?: Settings }) {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={route.settings.search ?? ""}
      onInput={(event) => replaceRoute(linkWith(route, { ...resets, search: event.currentTarget.value || undefined }))}
    />
  );
}

/** In place of a view whose address names something that is not there. The setting's name says what it is. */
export function Unknown({ route, setting, choices }: { route: Route; setting: string; choices: string[] }) {
  return (
    <div role="alert" class="unknown">
      <h1>
        There is no {setting} “{route.settings[setting]}” here
      </h1>
      <p>Choose one of these:</p>
      <ul>
        {choices.map((choice) => (
          <li>
            <a href={linkWith(route, { variant: undefined, line: undefined, file: undefined, [setting]: choice })}>
              {choice}
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Waiting() {
  return (
    <p class="quiet" aria-busy="true">
      Unpacking…
    </p>
  );
}
