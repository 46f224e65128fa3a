#include "base/text.hpp"
#include "cli/html_option.hpp"
#include "cli/views/drdr_view.hpp"
#include "cli/views/output.hpp"
#include "cli/views/pie_view.hpp"

namespace pest {
namespace {

constexpr std::size_t default_pie_rows = 40;

// FILE:LINE, or LINE alone, with an optional :COLUMN.
std::vector<std::size_t> locations_at(const TargetRun& run, const std::string& at) {
    std::string_view file = at;
    std::vector<int> numbers;
    while (numbers.size() < 2 && !file.empty()) {
        const std::size_t colon = file.rfind(':');
        const auto number = parse_number<int>(file.substr(colon + 1));
        if (!number)
            break;
        numbers.insert(numbers.begin(), *number);
        file = file.substr(0, colon == file.npos ? 0 : colon);
    }
    if (numbers.empty())
        fail("--at takes FILE:LINE, such as {}:12, not \"{}\"", run.file_name(0), at);
    std::vector<std::size_t> found;
    std::string problem = "no location is there; pest pie --source shows where they are";
    for (std::size_t index = 0; index < run.metamutant.locations.size(); ++index) {
        const Location& location = run.metamutant.locations[index];
        const fs::path& path = run.metamutant.sources[location.span.file].path;
        std::error_code missing;
        const bool in_file = file.empty() || path.string().ends_with("/" + std::string(file)) ||
                             fs::equivalent(file, path, missing);
        if (!in_file || numbers[0] < location.span.line || numbers[0] > location.span.end_line ||
            (numbers.size() > 1 && numbers[1] != location.span.column))
            continue;
        if (location.skipped.empty())
            found.push_back(index);
        else
            problem = "that location is not instrumented: " + location.skipped;
    }
    if (found.empty())
        fail("--at {}: {}", at, problem);
    return found;
}

double confidence_option(const Arguments& arguments) {
    const double given = arguments.real("confidence").value_or(0.95);
    const double confidence = given > 1 ? given / 100 : given;
    if (!(confidence > 0 && confidence < 1))
        fail("--confidence takes a share between 0 and 1, such as 0.99");
    return confidence;
}

void print_pie_locations(const PieView& view, const Arguments& arguments) {
    const Format format = arguments.format();
    std::vector<const LocationFigures*> rows = by_sensitivity(view.result);
    const std::size_t all = rows.size();
    rows.resize(std::min<std::size_t>(
        all, arguments.count("top").value_or(format == Format::table ? default_pie_rows : all)));
    print(for_people(format) ? view.main_figures(rows) : view.every_figure(rows), format);
    if (format != Format::table)
        return;
    if (rows.size() < all)
        print(paint(fmt::format("... and {} more; --top {} shows all", all - rows.size(), all), Style::dim) +
              '\n');
    print('\n' + view.conclusion());
}

int run_pie(const Arguments& arguments) {
    const Format format = arguments.format();
    const double confidence = confidence_option(arguments);
    const std::string by =
        arguments.one_of("by", {"location", "line", "function", "program"}).value_or("location");
    if (arguments.has("source") && format != Format::table)
        fail("--source is text, so it takes no --format; --by line gives the same as a table");
    if (arguments.has("correlate") && (arguments.has("source") || by != "location"))
        fail("--correlate prints a table of its own; --by location, which lists its points, is its only "
             "other view");
    check_html(arguments);
    TargetRun run(arguments);
    PieOptions options{.jobs = run.jobs,
                       .seed = run.seed,
                       .homogeneous = !arguments.has("no-homogeneous") && !arguments.has("correlate")};
    if (const auto at = arguments.text("at"))
        options.locations = locations_at(run, *at);
    PieAnalysis analysis(*run.batch, run.metamutant, options);
    std::optional<DomainAndRange> enumerated;
    if (run.target.tests.exhaustive)
        enumerated.emplace();
    run.for_each_batch("PIE", [&](const Tests& tests, const Progress& progress) {
        analysis.add(tests, progress);
        if (enumerated)
            enumerated->add(*run.batch, tests);
    });
    const PieResult result = analysis.result();
    run.report_unstable(result.unstable);
    if (result.locations.empty()) {
        run.report_skipped(Format::csv);
        fail("{} has no location that can be analysed", run.file_name(0));
    }
    if (result.invalid > 0 && format != Format::table)
        note(fmt::format("{} of {} invalid", result.invalid, counted(result.tests, "test")));

    write_html(arguments, run, result);
    const PieView view{run, result, enumerated, confidence};
    if (arguments.has("correlate")) {
        print(arguments.has("by") ? drdr_scatter(run, result) : drdr_fits(run, result), format);
    } else if (arguments.has("source")) {
        print(view.annotated_source());
    } else if (by != "location") {
        print(view.summaries(by == "line"       ? SummaryLevel::line
                             : by == "function" ? SummaryLevel::function
                                                : SummaryLevel::program,
                             format),
              format);
    } else if (options.locations && format == Format::table) {
        for (const LocationFigures& figures : result.locations)
            print((&figures == &result.locations.front() ? "" : "\n") + view.location_in_full(figures));
    } else {
        print_pie_locations(view, arguments);
    }
    if (!options.locations)
        run.report_skipped(format);
    return 0;
}

const RegisterCommand pie_command(
    {.name = "pie",
     .summary = "Show where faults can hide: execution, infection, propagation and DRDR",
     .description =
         std::string(
             "Lists each assignment, predicate, call and return, the least sensitive first. E is the "
             "share of tests that reach it, I how often its mutants then change its result, and P how "
             "often a changed result shows in the answer. Sensitivity is their product.\n") +
         target_description,
     .operands = {"TARGET", "[FILE]..."},
     .after_dashes = "FLAGS",
     .options = target_options() +
                std::vector<Option>{
                    {"by", "LEVEL", "sum up by line, function or program"},
                    {"source", "", "show the source with the figures in its margin"},
                    {"at", "FILE:LINE", "one line in full: its mutants, and a test that masks a fault"},
                    {"correlate", "",
                     "infection against DRDR over the assignments: r2 and a two-sided t-test"},
                    {"top", "N", "only the N least sensitive locations (default: 40 in a table)"},
                    {"confidence", "C", "for the number of tests needed (default: 0.95)"},
                    {"no-homogeneous", "", "force 3 changes and not 20, which is several times faster"},
                    html_option(),
                    format_option()},
     .examples = {{"pest pie triangle --strategy R10", "a module, under one strategy"},
                  {"pest pie roots.c --function solve --domain a=0..10,b=1..99 --exhaustive", "every input"},
                  {"pest pie parse.c util.c --function parse --suite tests.txt -p build",
                   "with your build's flags"},
                  {"pest pie triangle --at oracle.cpp:40", "why one line hides faults"}},
     .run = run_pie});

} // namespace
} // namespace pest
