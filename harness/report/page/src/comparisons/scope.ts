import type { ViewProps } from "../controls";
import type { Study, StudyTables } from "../tables";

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
