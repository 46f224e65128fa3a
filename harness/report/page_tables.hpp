// All that the page shows, as named tables. page/src/tables.ts declares their columns for the script.
#pragma once

#include "base/table.hpp"
#include "report/report.hpp"

namespace pest {

using PageTables = std::map<std::string, Table>;

Table table_with(std::initializer_list<const char*> columns);

void add_corpus_tables(PageTables& tables, const std::vector<ModuleReport>& modules,
                       const std::vector<Taxonomy>& taxonomies);
void add_kill_tables(PageTables& tables, const std::vector<ModuleReport>& modules,
                     const std::vector<Taxonomy>& taxonomies);
void add_source_tables(PageTables& tables, const std::vector<SourceReport>& sources);
void add_study_tables(PageTables& tables, const std::vector<StudyReport>& studies);

// Empty unless the test could have reached significance.
Table::Cell quoted_p(const Correlation& fit);

// A code and the classes that enclose it, outermost first.
std::vector<std::string> class_path(const Taxonomy& taxonomy, const std::string& code);

// Nemenyi's groups: each longest run of two or more mean ranks that lie within the critical difference.
std::vector<Interval> rank_groups(const Friedman& ranking);

} // namespace pest
