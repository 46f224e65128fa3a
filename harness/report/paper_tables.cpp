#include "report/study_tables.hpp"

#include "base/text.hpp"
#include "statistics/interval.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace pest {
namespace {

Table::Cell percent_cell(double share) { return Table::Cell(share).shown_as(percent_text(share)); }

Table::Cell interval_cell(const MeanEstimate& share) {
    return share.low ? Table::Cell(fmt::format("{:.1f} to {:.1f}%", 100 * *share.low, 100 * *share.high))
                     : Table::Cell();
}

std::size_t strategy_index(const Figures& figures, const std::string& name) {
    const std::vector<std::string>& names = figures.manifest.plan.strategies;
    return std::find(names.begin(), names.end(), name) - names.begin();
}

Table with_strategy_columns(const Figures& figures, std::vector<Table::Column> first) {
    for (const std::string& strategy : figures.manifest.plan.strategies)
        first.push_back({strategy});
    return {std::move(first)};
}

Table strategy_overview(const Figures& figures) {
    Table table{{{"strategy"},
                 {.name = "killed", .decimals = 2},
                 {"of"},
                 {"share"},
                 {"95% interval"},
                 {"subsuming"},
                 {.name = "NAPFD", .decimals = 3},
                 {"sole finds"}}};
    if (figures.ranking)
        table.columns.push_back({.name = "mean rank", .decimals = 2});
    for (const Score& score : figures.by_strategy) {
        const auto sole_finds = std::count_if(
            figures.sole_finds.begin(), figures.sole_finds.end(), [&](const FaultSurvival& find) {
                return find.strategy == score.strategy &&
                       std::count(figures.common_modules.begin(), figures.common_modules.end(), find.module) >
                           0;
            });
        std::vector<Table::Cell> cells{score.strategy,
                                       score.mean_killed,
                                       score.faults,
                                       percent_cell(score.share.mean),
                                       interval_cell(score.share),
                                       score.subsuming_share ? percent_cell(score.subsuming_share->mean)
                                                             : Table::Cell(),
                                       score.napfd.mean,
                                       sole_finds};
        if (figures.ranking)
            cells.emplace_back(figures.ranking->mean_ranks[strategy_index(figures, score.strategy)]);
        table.add(cells);
    }
    return table;
}

// A row for each group. A strategy that ran only some of its faults is marked.
Table share_matrix(const Figures& figures, const std::vector<Score>& scores, bool of_classes) {
    Table table = with_strategy_columns(figures, {{of_classes ? "class" : "module"}, {"faults"}});
    for (auto score = scores.begin(); score != scores.end();) {
        const std::string group = score->group;
        std::size_t faults = 0;
        for (const StudyModule& module : figures.manifest.modules)
            for (const StudyFault& fault : module.faults)
                faults += group == (of_classes ? fault.fault_class.substr(0, 1) : module.name);
        std::vector<Table::Cell> cells{
            of_classes ? std::string(trim(group + " " + class_title(figures, group))) : group, faults};
        cells.resize(table.columns.size(), "skipped");
        for (; score != scores.end() && score->group == group; ++score) {
            const Table::Cell share = percent_cell(score->share.mean);
            cells[2 + strategy_index(figures, score->strategy)] =
                score->faults == faults
                    ? share
                    : share.shown_as(fmt::format("{} of {}", *share.shown, score->faults));
        }
        table.add(cells);
    }
    return table;
}

Table a12_matrix(const Figures& figures) {
    Table table = with_strategy_columns(figures, {{"A12"}});
    if (figures.overall_pairs.empty())
        return table;
    for (const std::string& strategy : figures.manifest.plan.strategies) {
        std::vector<Table::Cell> cells{strategy};
        cells.resize(table.columns.size());
        table.add(cells);
    }
    for (const StrategyPair& pair : figures.overall_pairs) {
        const auto cell = [&](double a12) {
            return Table::Cell(a12).shown_as(
                fmt::format("{:.2f}{}", a12, pair.p_holm < significance_level ? "*" : ""));
        };
        const std::size_t a = strategy_index(figures, pair.a);
        const std::size_t b = strategy_index(figures, pair.b);
        table.rows[a].cells[1 + b] = cell(pair.kills.a12);
        table.rows[b].cells[1 + a] = cell(1 - pair.kills.a12);
    }
    return table;
}

Table sole_find_list(const Figures& figures) {
    Table table{
        {{"module"}, {"variant"}, {"strategy"}, {"trials that kill"}, {"restricted mean " + figures.unit}}};
    for (const FaultSurvival& find : figures.sole_finds)
        table.add({find.module, find.variant, find.strategy, find.trials_killed, find.time_to_kill.mean});
    return table;
}

Table fit_list(const Figures& figures) {
    Table table{
        {{"module"}, {"faults"}, {.name = "Spearman's rho", .decimals = 2}, {.name = "p", .decimals = 4}}};
    for (const PredictionFit& fit : figures.fits)
        table.add({fit.module.empty() ? "all modules" : fit.module, fit.spearman.count, fit.spearman.r,
                   fit.spearman.p});
    return table;
}

// Shrinks a table that is too large for the page. Under pdflatex, a character that it lacks is shown as ?.
std::string latex_document(const std::vector<StudyTable>& tables) {
    std::string text = R"(\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{graphicx}
\makeatletter\def\UTFviii@undefined@err#1{?}\makeatother
\newsavebox{\pesttable}
\newcommand{\fitted}[1]{\sbox{\pesttable}{#1}%
  \ifdim\wd\pesttable>\linewidth\sbox{\pesttable}{\resizebox{\linewidth}{!}{\usebox{\pesttable}}}\fi
  \ifdim\ht\pesttable>0.45\textheight\sbox{\pesttable}{\resizebox{!}{0.45\textheight}{\usebox{\pesttable}}}\fi
  \usebox{\pesttable}}
\begin{document}
)";
    for (const StudyTable& table : tables)
        text += fmt::format("\n\\begin{{table}}[htp]\n\\centering\n\\caption{{{}}}\n\\medskip\n\\fitted{{%\n{"
                            "}}}\n\\end{{table}}\n",
                            table.caption, render(table.table, Format::latex));
    return text + "\n\\end{document}\n";
}

} // namespace

std::vector<StudyTable> paper_tables(const Figures& figures) {
    // A tabular cannot break across pages, and TeX cannot measure a very tall one.
    constexpr std::size_t most_rows = 120;
    const std::string setting = fmt::format("{} of {} {}", counted(figures.manifest.plan.trials, "trial"),
                                            figures.budget, figures.unit);
    std::vector<StudyTable> tables{
        {"strategies", "Faults killed in a trial, on the modules that every strategy ran (" + setting + ")",
         strategy_overview(figures)},
        {"modules", "Share of faults killed in a trial, by module",
         share_matrix(figures, figures.by_module, false)},
        {"categories", "Share of faults killed in a trial, by Beizer's category",
         share_matrix(figures, figures.by_category, true)},
        {"a12", "A12 of the row over the column; a star marks significance at 0.05 after Holm's correction",
         a12_matrix(figures)},
        {"sole_finds", "Faults that only one strategy kills", sole_find_list(figures)},
        {"prediction", "Rank correlation of PIE sensitivity with the measured failure rate",
         fit_list(figures)}};
    std::erase_if(tables, [](const StudyTable& table) { return table.table.rows.empty(); });
    for (StudyTable& table : tables)
        if (const std::size_t rows = table.table.rows.size(); rows > most_rows) {
            table.table.rows.resize(most_rows);
            table.table.rows.back().cells.assign(table.table.columns.size(), {});
            table.table.rows.back().cells[0] =
                fmt::format("and {} more in the CSV file", rows - most_rows + 1);
        }
    return tables;
}

std::vector<fs::path> save_tables(const Figures& figures, const fs::path& folder) {
    std::vector<fs::path> differing;
    const auto save = [&](const std::string& name, const std::string& text) {
        const fs::path file = folder / name;
        if (!fs::exists(file))
            write_file(file, text);
        else if (read_file(file) != text)
            differing.push_back(file);
    };
    for (const StudyTable& table : data_tables(figures))
        save(table.name + ".csv", render(table.table, Format::csv));
    const std::vector<StudyTable> tables = paper_tables(figures);
    for (const StudyTable& table : tables)
        save("latex/" + table.name + ".tex", render(table.table, Format::latex));
    save("tables.tex", latex_document(tables));
    save("answer.txt", plain_answer(figures));
    return differing;
}

} // namespace pest
