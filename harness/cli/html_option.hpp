// --html FILE, which several commands take.
#pragma once

#include "cli/code_view.hpp"
#include "cli/command.hpp"
#include "report/report.hpp"

namespace pest {

Option html_option();

// Each does nothing without the option. Check before the work, so that a bad name costs no time.
void check_html(const Arguments& arguments);
void write_html(const Arguments& arguments, const std::vector<KillTable>& tables, const Taxonomy& taxonomy);
void write_html(const Arguments& arguments, const CodeView& code, const PieResult& result);
void write_html(const Arguments& arguments, const CodeView& code, const MutationResult& result);
void write_html(const Arguments& arguments, const fs::path& result_folder);

StudyReport study_report(const fs::path& result_folder);
void save_report(const std::string& file, const Report& report); // and says so

} // namespace pest
