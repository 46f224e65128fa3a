// A mutant must have the same verdicts in the metamutant, light or optimised and pruned or not, as when its
// own text is compiled.
#include "base/text.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/module_files.hpp"
#include "mutation/analysis_testing.hpp"
#include "mutation/observer.hpp"
#include "testing/random_choices.hpp"

#include <set>

using namespace pest;
using namespace pest::testing;

namespace {

using KillCells = std::map<std::pair<std::size_t, std::uint64_t>, Verdict>; // by mutant and test

KillCells kill_cells(Analysed& analysed, bool prune) {
    KillCells cells;
    const auto note = [&](std::size_t mutant, std::uint64_t test, Verdict verdict) {
        cells[{mutant, test - 1}] = verdict;
    };
    CHECK(analysed.mutate({.full = true, .prune = prune, .proofs = Proofs::none, .on_kill = note}).unstable ==
          0);
    return cells;
}

std::set<std::string_view> file_scope_names(std::string_view source) {
    std::set<std::string_view> names;
    const auto tokens = c_tokens(source);
    int depth = 0;
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        depth += (tokens[at] == "{" || tokens[at] == "(") - (tokens[at] == "}" || tokens[at] == ")");
        const bool declared =
            depth == 0 && contains("( = [ { ;", tokens[at + 1]) && !tokens[at].starts_with('_');
        const bool enumerator = depth == 1 && at > 2 && (tokens[at] == "low" || tokens[at] == "high");
        const std::size_t line = source.rfind('\n', tokens[at].data() - source.data()) + 1;
        if ((declared || enumerator) && std::isalpha(tokens[at][0]) && source[line] != '#' &&
            tokens[at] != "sizeof")
            names.insert(tokens[at]);
    }
    return names;
}

// A compile for each mutant would take minutes, so their files go into one, each under names of its own.
Program exported_together(const Metamutant& metamutant, const std::vector<std::size_t>& mutants) {
    Program program = metamutant.program;
    const SourceFile original = program.files.front();
    std::string text;
    for (const std::string_view line : split_lines(original.text))
        if (line.starts_with("#include") || line.starts_with("#define _"))
            text += std::string(line) + '\n';
    text += "#include <pest/probe.h>\n";
    std::string cases;
    for (const std::size_t mutant : mutants) {
        const std::string file = "#line 1\n" + mutated_text(metamutant, metamutant.mutants[mutant]) + '\n';
        for (const std::string_view name :
             is_c(original) ? file_scope_names(original.text) : std::set<std::string_view>())
            text += fmt::format("#undef {0}\n#define {0} {0}_{1}\n", name, mutant);
        text += is_c(original) ? file : fmt::format("namespace m{} {{\n{}}}\n", mutant, file);
        cases += fmt::format(fmt::runtime(is_c(original) ? "case {0}: return subject_{0}(a, b);\n"
                                                         : "case {0}: return m{0}::subject(a, b);\n"),
                             mutant);
    }
    program.files.front().text =
        text + "#undef subject\nint subject(int a, int b) { switch (__pest_cell.argument) {\n" + cases +
        "} return 0; }\n";
    return program;
}

void check_against_exports(Analysed& analysed) {
    const Metamutant& metamutant = analysed.metamutant;
    REQUIRE(analysed.batch.invalid_count() < analysed.batch.size());
    const KillCells cells = kill_cells(analysed, false);
    Analysed light(analysed.module, analysed.tests, {.all_constructs = true, .light = true});
    CHECK(cells == kill_cells(light, true));

    std::vector<std::size_t> mutants;
    for (std::size_t mutant = 0; mutant < metamutant.mutants.size(); ++mutant)
        if (metamutant.locations[metamutant.mutants[mutant].location].skipped.empty())
            mutants.push_back(mutant);
    REQUIRE(mutants.size() > 10);
    const auto compare = [&](Runner& runner, std::size_t mutant) {
        std::vector<Cell> own;
        own.reserve(analysed.tests.size());
        for (std::uint32_t test = 0; test < analysed.tests.size(); ++test)
            own.push_back({test, 0, mutant});
        const auto verdicts = runner.run(own);
        for (std::size_t test = 0; test < own.size(); ++test) {
            const auto found = cells.find({mutant, test});
            const Verdict expected = found == cells.end() ? Verdict::pass : found->second;
            if (verdicts[test] != expected && verdicts[test] != Verdict::invalid) {
                const Mutant& wrong = metamutant.mutants[mutant];
                FAIL_CHECK(fmt::format("{}:{} {} -> {} on {}: {} alone, {} in the metamutant",
                                       wrong.span.line, wrong.span.column, wrong.original, wrong.replacement,
                                       analysed.tests[test], name_of(verdicts[test]), name_of(expected)));
                break;
            }
        }
    };
    Runner together(
        analysed.batch,
        build_subject(analysed.module, exported_together(metamutant, mutants), {.optimisation = 0}),
        {.mutant_budget = true});
    for (const std::size_t mutant : mutants)
        compare(together, mutant);
    const std::size_t middle = mutants[mutants.size() / 2];
    Runner alone(analysed.batch,
                 build_subject(analysed.module, mutant_program(metamutant, metamutant.mutants[middle])),
                 {.mutant_budget = true});
    compare(alone, middle);
}

std::string random_expression(Choices& choose, int depth) {
    const auto part = [&] { return random_expression(choose, depth - 1); };
    switch (depth == 0 ? choose.index(3) : 2 + choose.index(8)) {
    case 0:
        return choose.pick({"1", "3", "7u", "'a'", "40L"});
    case 1:
    case 2:
        return choose.pick({"a", "b", "a", "b", "c", "u", "w", "g", "*p", "s.x", "s.bits"});
    case 3:
        return fmt::format("t[({}) & 3]", part());
    case 4:
        return fmt::format(
            fmt::runtime(choose.pick({"bump({})", "!({})", "-({})", "(short)({})", "(({}) * 0.5 > d)"})),
            part());
    case 5:
        return fmt::format("({} ? {} : {})", part(), part(), part());
    case 6:
        return fmt::format("({} {} {})", part(), choose.pick({"/", "%", "<<", ">>"}),
                           choose.pick({"3", "((b & 3) + 1)"}));
    default:
        return fmt::format("{} {} {}", part(),
                           choose.pick({"+", "-", "*", "<", "==", ">=", "&&", "||", "&", "^"}), part());
    }
}

std::string random_program(std::uint64_t seed) {
    RandomChoices choose(seed);
    std::string text =
        "static int g;\nstatic int bump(int x) { return g += x & 1; }\nint subject(int a, int b) {\n"
        "signed char c = a; unsigned u = b; long w = a; double d = b; int t[4] = {0}, *p = &g;\n"
        "struct { int x; unsigned bits : 3; } s = {0};\n";
    for (int statement = 0; statement < 4; ++statement) {
        const std::string guard =
            fmt::format(fmt::runtime(choose.pick({"", "if ({}) ", "for (int i = 0; i < 2 && ({}); i++) "})),
                        random_expression(choose, 1));
        const char* target = choose.pick({"a", "c", "u", "w", "g", "t[a & 3]", "*p", "s.x", "s.bits"});
        const char* assignment = choose.pick({"=", "=", "+=", "^=", "*="});
        text += fmt::format("{}{} {} {};\n", guard, target, assignment, random_expression(choose, 2));
    }
    return text + "return a + c + u + w + g + t[1] + s.x + s.bits;\n}\n";
}

} // namespace

TEST_CASE("each construct's mutants have the verdicts of their own text") {
    for (const fs::path& file :
         files_below(source_folder() / "harness/instrument/metamutant/cases/constructs")) {
        CAPTURE(file);
        Analysed analysed(function_module(file, read_file(file)), integer_pairs(-3, 4),
                          {.all_constructs = true});
        for (const Location& location : analysed.metamutant.locations)
            CHECK_MESSAGE(!contains(location.skipped, "probes"), location.text, ": ", location.skipped);
        check_against_exports(analysed);
    }
}

TEST_CASE("the mutants of generated programs have the verdicts of their own text") {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        const std::string text = random_program(seed);
        CAPTURE(text);
        Analysed analysed(function_module("generated.c", text), integer_pairs(-3, 4),
                          {.all_constructs = true});
        check_against_exports(analysed);

        std::vector<std::size_t> killed;
        for (const auto& [cell, verdict] : kill_cells(analysed, true))
            if (killed.empty() || killed.back() != cell.first)
                killed.push_back(cell.first);
        CHECK(prove_equivalent(analysed.metamutant, killed, Proofs::quick, 1) ==
              std::vector<std::string>(killed.size()));
    }
}

TEST_CASE("a template has one location, and only the mutants that suit each instantiation") {
    const fs::path file =
        source_folder() / "harness/instrument/metamutant/cases/constructs/template_two_types.cpp";
    Analysed analysed(function_module(file, read_file(file)), integer_pairs(0, 3));
    CHECK(analysed.metamutant.locations.size() == 7);
    CHECK_NOTHROW(analysed.mutant("mean / 3"));
    CHECK_THROWS(analysed.mutant("mean % 3"));
    CHECK(analysed.pie({.prove = false}).locations.at(0).executions == 2 * 16);
}

TEST_CASE("ids survive edits elsewhere in the file") {
    const std::string function = "int subject(int a, int b) { a++; a++; return a - b; }\n";
    const auto ids = [](const std::string& text) {
        const Module module = function_module("ids.c", text);
        std::multiset<std::string> found;
        for (const Mutant& mutant : build_metamutant(module, module.oracle).mutants)
            found.insert(mutant.id);
        return found;
    };
    const auto before = ids(function);
    const auto after = ids("// more\nint other(int a, int b) { a++; return a - b; }\n\n" + function);
    CHECK(std::set(after.begin(), after.end()).size() == after.size());
    CHECK(std::ranges::includes(after, before));
}

TEST_CASE("a mutant of code that an initialiser runs takes effect") {
    Analysed analysed(function_module("start.cpp", "int seed() { return 7; }\nint base = seed();\n"
                                                   "int subject(int a, int b) { return base + a + b; }"),
                      integer_pairs(0, 1));
    CHECK(analysed.mutate({.proofs = Proofs::none}).outcomes[analysed.mutant("return 8")].status ==
          MutantStatus::killed);
}

TEST_CASE("a variant's locations enclose the tokens that it changes") {
    const std::string oracle =
        "int oracle(int a, int b) {\nint c = a + 1;\nif (c > b)\nc = b;\nreturn c;\n}\n";
    const auto edited = [&](const std::string& old, const std::string& text) {
        return with_name_replaced(std::string(oracle).replace(oracle.find(old), old.size(), text), "oracle",
                                  "bug");
    };
    const Files files({{"oracle.c", oracle},
                       {"variants/v1.c", edited("c > b", "c >= b")},
                       {"variants/v2.c", edited("return", "/* new */ while (0) {} return")},
                       {"variants/v3.c", edited("c = b", "c = b - 1")}});
    const Module module = load_module(files.path());
    const Metamutant metamutant = build_metamutant(module, module.oracle);
    const auto found = [&](std::size_t variant) {
        return variant_locations(metamutant, module, module.variants[variant]);
    };
    CHECK(found(0) == std::vector<std::size_t>{1});
    CHECK(found(1) == std::vector<std::size_t>{3});
    CHECK(found(2) == std::vector<std::size_t>{2});
}

TEST_CASE("a location's result and the variables in scope can be sampled") {
    Analysed analysed(
        function_module("sample.c",
                        "int subject(int a, int b) { double h = a / 2.0; b = -b; return b + h; }"),
        integer_pairs(3, 3), {.sample_scope = true});
    const std::size_t location = analysed.location("b = -b");
    const Location& place = analysed.metamutant.locations[location];
    CHECK(place.result->text == "b");
    REQUIRE(place.variables.size() == 3);
    CHECK(place.variables[0].text == "h");
    const auto samples = Observer(analysed.batch, analysed.metamutant).sample(location, 0, 1);
    REQUIRE(samples.size() == 1);
    CHECK(samples[0].result.integer == -3);
    CHECK(samples[0].variables[0].real == 1.5);
    CHECK(samples[0].variables[1].integer == 3);
}
