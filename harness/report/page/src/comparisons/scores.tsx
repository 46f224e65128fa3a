import { DataTable } from "../components/table";
import { finePercent } from "../text";
import { invalidPercent, type Scope, scoresOf } from "./scope";

export function Scores(scope: Scope) {
  const rows = scoresOf(scope);
  if (rows.length === 0) return null;
  return (
    <>
      <DataTable
        rows={rows}
        columns={[
          ["Strategy", (row) => row.strategy],
          [
            "Faults killed (%)",
            (row) => (
              <>
                {finePercent(row.share)} <progress value={row.share} aria-hidden="true" />
              </>
            ),
            "number",
          ],
          ["Invalid tests (%)", (row) => invalidPercent(row.invalid_share), "number"],
          ["Trials", (row) => row.trials, "number"],
          ["Killed in a trial", (row) => `${row.mean_killed.toFixed(1)} of ${row.variants}`, "number"],
          [
            "95% interval (%)",
            (row) => (row.share_low === null ? "–" : `${finePercent(row.share_low)} to ${finePercent(row.share_high)}`),
            "number",
          ],
          [
            "Subsuming faults (%)",
            (row) => `${finePercent(row.subsuming_share)} of ${row.subsuming_variants}`,
            "number",
          ],
          ["NAPFD", (row) => row.napfd.toFixed(3), "number"],
        ]}
      />
      <ul class="terms">
        <li>
          <dfn>Subsuming faults</dfn> are the hard ones. A fault is left out if every test that kills some other fault
          kills it too, so easy duplicates do not inflate this score. Faults that nothing kills count.
        </li>
        <li>
          <dfn>NAPFD</dfn>, the normalised average percentage of faults detected, rewards early kills. It is near 1 if
          every fault falls to the first test, and 0 if none falls.
        </li>
        <li>
          <dfn>Invalid tests</dfn> use up the budget and kill nothing.
          {rows.some((row) => row.trials === 1) && " A fixed suite is one trial, and so has no interval."}
        </li>
      </ul>
    </>
  );
}
