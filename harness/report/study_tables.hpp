// A comparison's figures as tables, and the files that they are saved in.
#pragma once

#include "base/table.hpp"
#include "study/figures.hpp"

namespace pest {

struct StudyTable {
    std::string name;
    std::string caption;
    Table table;
};

// One fact a row, for programs; each is saved as NAME.csv.
std::vector<StudyTable> data_tables(const Figures& figures);

// Shaped for a page, with a column for each strategy; each is saved as latex/NAME.tex. None is empty.
std::vector<StudyTable> paper_tables(const Figures& figures);

// Writes each table's file, and answer.txt, unless it is there. Returns those that are there and differ.
std::vector<fs::path> save_tables(const Figures& figures, const fs::path& folder);

std::string class_title(const Figures& figures, const std::string& code);

} // namespace pest
