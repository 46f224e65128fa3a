// How the class is doing, by the attempts that count.
import { DataTable } from "../components/table";
import { counted, percent } from "../text";
import type { Class, Lab } from "./api";

const bars = 10;
const rounded = (value: number) => Number(value.toFixed(2));

/** A score on the edge between two bars belongs to the higher one, and full marks to the last. */
function Spread({ points, scores }: { points: number; scores: number[] }) {
  const barOf = (score: number) => Math.min(bars - 1, Math.floor((score / points) * bars + 1e-9));
  const counts = Array.from({ length: bars }, (_, bar) => scores.filter((score) => barOf(score) === bar).length);
  const edge = (bar: number) => rounded((points * bar) / bars);
  const sorted = scores.toSorted((left, right) => left - right);
  const median = ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  return (
    <>
      <h2>The spread</h2>
      <p>
        Marks out of {points}: lowest {sorted[0]}, median {rounded(median)}, mean {rounded(mean)}, highest{" "}
        {sorted.at(-1)}.
      </p>
      <ol class="histogram" aria-label="Students by mark">
        {counts.map((count, bar) => (
          <li
            title={`${counted(count, "student")} from ${edge(bar)} to ${bar < bars - 1 ? "below " : ""}${edge(bar + 1)}`}
          >
            {count > 0 && count}
            <div style={{ height: `${(85 * count) / Math.max(...counts)}%` }} />
            <span>{edge(bar)}</span>
            {bar === bars - 1 && <span>{points}</span>}
          </li>
        ))}
      </ol>
    </>
  );
}

export function Overview({ lab, whole }: { lab: Lab; whole: Class }) {
  const handedIn = whole.students.filter(({ attempts }) => attempts > 0);
  const waiting = handedIn.filter((student) => student.waiting).length;
  const counting = handedIn.filter(({ score, valid }) => score !== undefined && valid);
  const faults = whole.faults
    .map((fault) => ({ ...fault, missed: counting.filter(({ found }) => !found?.includes(fault.name)).length }))
    .sort((left, right) => right.missed - left.missed);
  return (
    <>
      <p class="answer">
        {handedIn.length} of {counted(whole.students.length, "student")} handed in.
        {waiting > 0 && ` Still being graded: ${waiting}.`}
        {handedIn.length > counting.length && ` The figures count the ${counting.length} with a mark and a valid test.`}
      </p>
      {counting.length > 0 && (
        <>
          <Spread points={lab.points} scores={counting.map(({ score }) => score ?? 0)} />
          <h2>Faults, the most missed first</h2>
          <DataTable
            rows={faults}
            columns={[
              ["Fault", ({ name }) => name],
              ["Missed by", ({ missed }) => `${missed} (${percent(missed / counting.length)}%)`, "number"],
              ["Difficulty", ({ difficulty }) => difficulty],
              ["Class", (fault) => fault.class],
              ["What is wrong", ({ description }) => description, "prose"],
            ]}
          />
        </>
      )}
      {whole.wrong.length > 0 && (
        <>
          <h2>Common wrong answers</h2>
          <DataTable
            rows={whole.wrong}
            columns={[
              ["Input", ({ input }) => <code>{input}</code>, "prose"],
              ["Students", ({ students }) => students, "number"],
              ["They expected", ({ given }) => <code>{given}</code>],
              ["Right answer", ({ right }) => <code>{right}</code>],
            ]}
          />
        </>
      )}
    </>
  );
}
