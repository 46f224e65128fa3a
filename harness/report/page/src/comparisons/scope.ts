import type { ViewProps } from "../components/controls";
import type { Rate, Score, Study, StudyTables } from "../tables";
import { finePercent } from "../text";

/** What each figure of a comparison is about. */
export interface Scope extends ViewProps {
  study: Study;
  tables: StudyTables;
  module: string; // empty for the modules that every strategy ran
  strategies: string[]; // all of the study's, best first
}

export function fileName({ study, module }: Scope, figure: string): string {
  return [study.study, module, figure].filter(Boolean).join("-");
}

/** Best first. */
export function scoresOf({ tables, module }: Scope): Score[] {
  if (!module) return tables.strategies;
  return tables.modules.filter((row) => row.module === module).sort((a, b) => b.share - a.share || b.napfd - a.napfd);
}

export function invalidPercent(share: Rate): string {
  return share === null ? "no test" : share === 0 ? "0" : finePercent(share);
}
