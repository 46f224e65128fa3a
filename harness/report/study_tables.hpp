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

// Which strategy is ahead, on one module or overall, by how much, and how sure that is: a sentence to a line.
std::string plain_answer(const Figures& figures, const std::string& module = "");

// How many trials the strategies had, and the budget: "30 trials of 1000 tests".
std::string trials_in_words(const Figures& figures);

// A share of invalid tests; a stray one among thousands is not rounded up.
std::string invalid_text(double share);

std::string class_title(const Figures& figures, const std::string& code);

} // namespace pest
