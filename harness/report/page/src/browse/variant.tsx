import { useLayoutEffect, useRef } from "preact/hooks";
import { classesOf, classLabel } from "../class-tree";
import { Switch, type ViewProps } from "../components/controls";
import { FirstDifference, VisibleText } from "../components/difference";
import { DataTable } from "../components/table";
import { causeOfMiss, infectedText } from "../kills/misses";
import { chosen, link, linkWith } from "../route";
import type { Variant } from "../tables";
import { amount, boundedRate, budgetText, rate } from "../text";
import { Diff } from "./diff";

type Props = ViewProps & { variant: Variant };

/** An answer, with its lines marked from the first to the last in which it differs from the other. */
function Answer({ own, other }: { own: string | null; other: string | null }) {
  const [lines, others] = [own?.split("\n") ?? [], other?.split("\n") ?? []];
  const first = lines.findIndex((line, at) => line !== others[at]);
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    box.current?.scrollTo(0, (box.current.querySelector("mark")?.offsetTop ?? box.current.scrollHeight) - 100);
  }, [own, other]);
  if (own?.trim() === "") return <pre>{own && <VisibleText text={own} />}</pre>;
  if (first < 0 || lines.length === 1)
    return <pre ref={lines.length > 1 && own !== other ? box : undefined}>{own}</pre>;
  const last = Math.max(
    first,
    lines.findLastIndex((line, at) => line !== others[at + others.length - lines.length]),
  );
  return (
    <pre ref={box}>
      {lines.map((line, at) => (at >= first && at <= last ? <mark>{`${line}\n`}</mark> : `${line}\n`))}
    </pre>
  );
}

function Witness({ variant }: { variant: Variant }) {
  if (variant.witness === null) return <p class="quiet">This variant has no witness.</p>;
  const kills = variant.verdict !== "pass" && variant.verdict !== "invalid";
  return (
    <div class="witness">
      <div>
        <h3>Witness</h3>
        <pre>{variant.witness}</pre>
      </div>
      <div class="oracle">
        <h3>The oracle's answer</h3>
        <Answer own={variant.oracle_answer} other={variant.variant_answer} />
      </div>
      <div class="variant">
        <h3>
          The variant's answer{" "}
          <span class="badge">
            {variant.verdict}
            {kills || ": the witness does not kill it"}
          </span>
        </h3>
        <Answer own={variant.variant_answer} other={variant.oracle_answer} />
      </div>
    </div>
  );
}

function Difficulty({ report, variant: { module, variant } }: Props) {
  const rows = report.kills.filter((row) => row.module === module && row.variant === variant);
  const budget = (name: string) => {
    const strategy = report.strategies.find((row) => row.module === module && row.strategy === name);
    return strategy && budgetText(strategy);
  };
  const [, file, line] = /^(.*):(\d+):\d+$/.exec(rows.find((row) => row.location)?.location ?? "") ?? [];
  const analysed = report.sources.some(({ source }) => source === module);
  return (
    <>
      <h2>How hard it is to find</h2>
      <DataTable
        rows={rows}
        columns={[
          ["Strategy", (row) => row.strategy],
          [
            "Sets that kill it",
            (row) => (
              <>
                {row.sets_killed} of {row.sets} <progress max={row.sets} value={row.sets_killed} aria-hidden="true" />
              </>
            ),
            "number",
          ],
          ["Median first kill", (row) => amount(row.first_kill), "number"],
          ["Failure rate", (row) => boundedRate(row.failure_rate, row.failure_rate_high), "number"],
          ["Predicted", (row) => rate(row.predicted), "number"],
          ["Tests that reach it", (row) => amount(row.tests_reached), "number"],
          ["Tests infected", infectedText, "number"],
          ["Why missed", (row) => causeOfMiss(row) ?? ""],
          ["Tests", (row) => <span class="quiet">{budget(row.strategy)}</span>],
        ]}
      />
      {line && analysed && (
        <p>
          <a href={link("testability", { module, file, line })}>
            The testability of {file}, line {line}
          </a>
        </p>
      )}
    </>
  );
}

export function VariantPage(props: Props) {
  const { report, route, variant } = props;
  const siblings = report.variants.filter((row) => row.module === variant.module);
  const neighbour = (step: number, text: string) => {
    const other = siblings[siblings.indexOf(variant) + step];
    return other && <a href={linkWith(route, { variant: other.variant })}>{text}</a>;
  };
  const difference = report.differences.find((row) => row.module === variant.module && row.variant === variant.variant);
  const context = chosen(["near", "all"], route.settings.context);
  return (
    <>
      <h1>
        <a href={linkWith(route, { variant: undefined })}>{variant.module}</a> / {variant.variant}
      </h1>
      <p class="lead">{variant.fault}</p>
      <div class="controls">
        <div class="classes">
          {classesOf(report, variant).map(
            ([own, ...outer]) =>
              own && (
                <span
                  class="badge"
                  title={outer
                    .map((row) => classLabel(row.class, row.title))
                    .reverse()
                    .join(" › ")}
                >
                  <span class="quiet">{own.taxonomy}</span> {classLabel(own.class, own.title)}
                </span>
              ),
          )}
        </div>
        {neighbour(-1, "Previous")}
        {neighbour(1, "Next")}
        <Switch
          route={route}
          label="Context"
          setting="context"
          value={context}
          choices={[
            ["near", "Changes"],
            ["all", "Whole file"],
          ]}
        />
      </div>
      <Diff variant={variant} oracles={report.oracles} context={context === "all" ? Infinity : 5} />
      <Witness variant={variant} />
      {difference && <FirstDifference difference={difference} names={["Oracle", "Variant"]} />}
      <Difficulty {...props} />
    </>
  );
}
