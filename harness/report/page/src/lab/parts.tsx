// What the student's and the instructor's views share.
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { ThemeButton } from "../components/theme";
import { link } from "../route";
import { useTopOf } from "../scroll";
import { counted } from "../text";
import type { Fetched, Lab } from "./api";

/** In the reader's time zone, which it names. */
export function moment(seconds: number): string {
  const parts = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit", timeZoneName: "short" } as const;
  return new Date(seconds * 1000).toLocaleString(undefined, parts);
}

export function rulesOf(lab: Lab): string {
  const due = lab.deadline === null ? "" : ` Due ${moment(lab.deadline)}.`;
  return `Up to ${counted(lab.attempts, "attempt")}${lab.attempts > 1 ? `; the ${lab.counts} counts` : ""}.${due}`;
}

export function Trouble({ text }: { text?: string }) {
  return text ? (
    <p class="trouble" role="alert">
      {text}
    </p>
  ) : null;
}

/** Says so while a reply is awaited, or if it failed. */
export function Pending({ of }: { of: Fetched<unknown> }) {
  if (of.error) return <Trouble text={of.error} />;
  return of.reply ? null : (
    <p class="quiet" aria-busy="true">
      Loading…
    </p>
  );
}

interface FrameProps {
  lab: Lab;
  views: Record<string, string>; // titles by name
  view: string;
  place?: string; // within the view
  children: ComponentChildren;
}

export function Frame({ lab, views, view, place, children }: FrameProps) {
  useEffect(() => void (document.title = `${views[view]} · ${lab.title}`), [view]);
  useTopOf(`${view}/${place}`);
  return (
    <>
      <header>
        <strong>PEST</strong>
        <nav aria-label="Views">
          {Object.entries(views).map(([name, title]) => (
            <a key={name} href={link(name)} aria-current={name === view && "page"}>
              {title}
            </a>
          ))}
        </nav>
        <ThemeButton />
      </header>
      <main class="lab">{children}</main>
    </>
  );
}
