// Pruning must spare no cell that fails, whatever is done to a program.
// PEST_PRUNING_SEED and PEST_PRUNING_ROUNDS choose other and more edits.
#include "base/diff.hpp"
#include "corpus/c_tokens.hpp"
#include "execute/pruner_testing.hpp"

#include <algorithm>
#include <pest/random.hpp>

using namespace pest;
using namespace pest::testing;

namespace {

// Any word of a family may stand for another.
const std::vector<std::vector<std::string>> families{
    {"<", ">"},
    {"+", "-", "*", "/", "%", "&", "|", "^"},
    {"0", "1", "2", "3", "4", "7", "8", "16", "31", "64"},
    {"int", "unsigned", "short", "char", "long", "float", "double"},
    {"static", "const", "volatile", "static const", "static volatile", "_Thread_local static", ""},
    {"if", "while"},
    {"break", "continue", ""},
    {"memcpy", "memmove", "memcmp"},
};

const std::vector<std::string> attributes{"const",
                                          "pure",
                                          "noreturn",
                                          "nothrow",
                                          "nonnull",
                                          "returns_nonnull",
                                          "malloc",
                                          "noinline",
                                          "always_inline",
                                          "optnone",
                                          "cold",
                                          "weak",
                                          "aligned(1)",
                                          "aligned(64)",
                                          "packed",
                                          "uninitialized",
                                          "assume_aligned(64)",
                                          "target(\"avx2\")",
                                          "no_sanitize(\"undefined\")",
                                          "disable_sanitizer_instrumentation",
                                          "constructor",
                                          "used"};

std::uint64_t setting(const char* name, std::uint64_t usual) {
    const char* const text = std::getenv(name);
    return text != nullptr ? parse_number<std::uint64_t>(text).value_or(usual) : usual;
}

// Each makes one kind of edit to the text after the line of #include lines, or none if it finds no place.
class Editor {
  public:
    Editor(std::string text, Random& random) : text_(std::move(text)), random_(random) {}

    std::string edited() {
        constexpr std::array kinds{
            &Editor::swap_kin,       &Editor::swap_kin,         &Editor::swap_kin,
            &Editor::swap_name,      &Editor::change_bound,     &Editor::add_attribute,
            &Editor::add_attribute,  &Editor::qualify_pointer,  &Editor::drop_statement,
            &Editor::move_statement, &Editor::drop_initialiser, &Editor::add_idle_use,
            &Editor::add_promise};
        for (const std::string original = text_; text_ == original;)
            (this->*any_of(kinds))();
        return text_;
    }

  private:
    template <class List> typename List::value_type any_of(const List& list) {
        return list[random_.index(list.size())];
    }

    std::vector<std::string_view> tokens() const {
        return c_tokens(std::string_view(text_).substr(text_.find("\n\n")));
    }
    std::size_t place_of(std::string_view token) const { return token.data() - text_.data(); }
    void replace(std::string_view token, const std::string& by) {
        text_.replace(place_of(token), token.size(), by);
    }

    template <class Fits> std::string_view any_token(Fits fits) {
        std::vector<std::string_view> found = tokens();
        std::erase_if(found, std::not_fn(fits));
        return found.empty() ? std::string_view() : any_of(found);
    }
    std::string_view any_token_of(const std::vector<std::string>& words) {
        return any_token([&](std::string_view token) { return std::ranges::count(words, token) != 0; });
    }

    // The samples give their variables one letter, and keep a statement to a line.
    static bool is_variable(std::string_view token) {
        return token.size() == 1 && std::isalpha(token[0]) != 0;
    }
    std::string_view any_statement() {
        std::vector<std::string_view> lines = split_lines(text_);
        std::erase_if(lines,
                      [](std::string_view line) { return !line.starts_with(' ') || !line.ends_with(';'); });
        return any_of(lines);
    }
    std::string variable_in(std::string_view statement) {
        std::vector<std::string_view> names = c_tokens(statement);
        std::erase_if(names, std::not_fn(is_variable));
        return names.empty() ? "0" : std::string(any_of(names));
    }

    void swap_kin() {
        const std::vector<std::string> family = any_of(families);
        if (const std::string_view token = any_token_of(family); !token.empty())
            replace(token, any_of(family));
    }
    void swap_name() {
        const std::string_view statement = any_statement();
        const std::size_t from = std::max<std::size_t>(place_of(statement), 60) - 60;
        const std::string other = variable_in(std::string_view(text_).substr(from, 120));
        std::vector<std::string_view> names = c_tokens(statement);
        std::erase_if(names, std::not_fn(is_variable));
        if (!names.empty())
            replace(any_of(names), other);
    }
    void change_bound() {
        const std::string_view token = any_token_of({"<", ">", "]"});
        replace(token, token == "]" ? any_of(std::array{"+ 1]", "- 1]"}) : std::string(token) + '=');
    }
    void add_attribute() {
        text_.insert(place_of(any_token_of({"static", "int", "char"})),
                     "__attribute__((" + any_of(attributes) + ")) ");
    }
    void qualify_pointer() {
        const std::string_view star =
            any_token([](std::string_view token) { return token == "*" && token.data()[-1] != ' '; });
        replace(star, any_of(std::array{"* __restrict ", " volatile* ", "* const "}));
    }
    void drop_statement() { replace(any_statement(), ";"); }
    void move_statement() {
        const std::string_view statement = any_statement();
        const std::string copy(statement);
        const std::size_t next_end = text_.find('\n', place_of(statement) + statement.size() + 1);
        const std::size_t place = place_of(statement);
        text_.insert(std::min(next_end, text_.size()), copy);
        if (random_.index(3) != 0)
            text_.erase(place, copy.size());
    }
    void drop_initialiser() {
        const std::size_t start = place_of(any_token_of({"="}));
        text_.erase(start, text_.find(';', start) - start);
    }
    void add_idle_use() {
        const std::string_view statement = any_statement();
        const std::string cell = fmt::format("{}[{}]", variable_in(statement),
                                             random_.index(2) ? variable_in(statement) : any_of(families[2]));
        text_.insert(place_of(statement), random_.index(2) ? fmt::format("{0} = {0};", cell)
                                                           : fmt::format("if ({} == 77) return 0;", cell));
    }
    void add_promise() {
        const std::string_view statement = any_statement();
        const std::string claim = fmt::format("{} > {}", variable_in(statement), any_of(families[2]));
        text_.insert(place_of(statement), random_.index(2) ? "__builtin_assume(" + claim + ");"
                                                           : "if (" + claim + ") __builtin_unreachable();");
    }

    std::string text_;
    Random& random_;
};

Tests short_texts(Random& random) {
    Tests tests;
    for (std::string test; tests.size() < 150; test.clear()) {
        for (std::size_t length = tests.size() % 11; length > 0; --length)
            test += "0129,,/ab"[random.index(9)];
        tests.add(test);
    }
    return tests;
}

void check_edits(const std::string& sample, std::size_t usual_edits) {
    const fs::path file = source_folder() / "harness/execute/cases/edited" / sample;
    Module module = module_of(sample, read_file(file));
    module.limits.variant_steps = 100'000;
    Random random(setting("PEST_PRUNING_SEED", 1));
    const Tests tests = short_texts(random);
    Batch batch(module);
    batch.load(tests);
    for (std::size_t test = 0; test < tests.size(); ++test)
        REQUIRE_MESSAGE(batch.valid(test), batch.why_invalid(test));

    std::size_t spared = 0;
    std::size_t killing = 0;
    std::size_t cells = 0;
    for (std::uint64_t round = setting("PEST_PRUNING_ROUNDS", 1); round > 0; --round) {
        std::vector<std::string> texts;
        std::vector<Subject> variants;
        while (variants.size() < usual_edits) {
            const std::string text = Editor(module.oracle.files[0].text, random).edited();
            try {
                variants.push_back(build_subject(module, program_of(sample, text)));
                texts.push_back(text);
            } catch (const CompileError&) { // NOLINT(bugprone-empty-catch): another edit takes its place
            }
        }
        Pruner pruner(batch, variants);
        spared += pruner.trace(1);
        cells += variants.size() * tests.size();
        CHECK(pruning_failures().empty());
        for (std::size_t variant = 0; variant < variants.size(); ++variant) {
            Runner runner(batch, variants[variant]);
            std::vector<Verdict> unneeded(tests.size());
            std::ranges::copy(runner.run(), unneeded.begin());
            killing += std::ranges::count_if(unneeded, kills);
            for (const Cell& cell : pruner.needed_cells(variant, 0, tests.size()))
                unneeded[cell.test] = Verdict::pass;
            if (const std::size_t test = std::ranges::find_if(unneeded, kills) - unneeded.begin();
                test < tests.size())
                FAIL_CHECK("the test \"", tests[test], "\" is spared, and kills\n",
                           source_diff(module.oracle.files[0].text, texts[variant], sample, sample));
        }
    }
    // Otherwise the comparison would show nothing.
    CHECK(spared > cells / 5);
    CHECK(killing > cells / 20);
    MESSAGE(sample, ": ", cells, " cells, ", spared, " spared, ", killing, " kill");
}

} // namespace

TEST_CASE("no edit of a C program makes pruning spare a cell that kills") { check_edits("records.c", 100); }

TEST_CASE("no edit of a C++ program makes pruning spare a cell that kills") {
    check_edits("objects.cpp", 50);
}
