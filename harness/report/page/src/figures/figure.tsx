import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { View } from "vega";
import { type Downloadable, Downloads, paperWidth, type Spec } from "./download";

/** A point whose datum has `link` is a link, named by `label`. */
export interface Linked {
  link?: string;
  label: string;
}

type Drawn = SVGElement & { __data__?: { datum?: Partial<Linked> } };

const steps: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** Tab stops once in a figure, and the arrow keys move among its links. */
function makeLinks(target: HTMLElement): Drawn[] {
  const marks = [...target.querySelectorAll<Drawn>(".role-mark.mark-symbol > *")];
  const links = marks.filter((mark) => mark.__data__?.datum?.link);
  links.forEach((mark, index) => {
    const { link = "", label = "" } = mark.__data__?.datum ?? {};
    mark.setAttribute("role", "link");
    mark.setAttribute("aria-label", label);
    mark.tabIndex = index === 0 ? 0 : -1;
    mark.addEventListener("click", () => location.assign(link));
    mark.addEventListener("keydown", (event) => {
      const step = event.altKey ? undefined : steps[event.key];
      if (event.key === "Enter") location.assign(link);
      if (step === undefined) return;
      event.preventDefault();
      links[index + step]?.focus();
    });
    mark.addEventListener("focus", () => links.forEach((other) => (other.tabIndex = other === mark ? 0 : -1)));
  });
  return links;
}

type FigureProps = Downloadable & { title: string; children: ComponentChildren };

export function FigureFrame(props: FigureProps & { caption: ComponentChildren }) {
  return (
    <figure>
      <div class="heading">
        <h2>{props.title}</h2>
        <Downloads {...props} />
      </div>
      {props.children}
      <figcaption>{props.caption}</figcaption>
    </figure>
  );
}

/** A drawing, with its children as the caption. */
export function Figure(props: FigureProps & { spec: Spec; legend?: ComponentChildren }) {
  const target = useRef<HTMLDivElement>(null);
  const view = useRef<View>(null);
  const drawn = useRef("");
  useEffect(() => {
    const element = target.current;
    if (!element) return;
    const spec = props.spec(Math.min(paperWidth, (element.closest("main")?.clientWidth ?? 0) - 100), false);
    const text = JSON.stringify(spec);
    if (text === drawn.current) return;
    drawn.current = text;
    element.ariaBusy = "true";
    // The old drawing stays until the new one is ready, so the page neither jumps nor loses the focus.
    const fresh = document.createElement("div");
    void import("./vega")
      .then(({ draw }) => draw(spec, fresh))
      .then((next) => {
        if (text !== drawn.current) return next.finalize();
        const focused = [...element.querySelectorAll("[role=link]")].findIndex(
          (mark) => mark === document.activeElement,
        );
        view.current?.finalize();
        view.current = next;
        element.replaceChildren(fresh);
        makeLinks(fresh)[focused]?.focus({ preventScroll: true });
        element.ariaBusy = "false";
      });
  });
  useEffect(
    () => () => {
      view.current?.finalize();
      document.getElementById("vg-tooltip-element")?.classList.remove("visible");
    },
    [],
  );
  return (
    <FigureFrame {...props} caption={props.children}>
      <div class="drawing" ref={target} aria-busy="true" />
      {props.legend}
    </FigureFrame>
  );
}
