#include "base/diff.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "corpus/taxonomy.hpp"
#include "exchange/sir.hpp"
#include "suites/c_literal.hpp"
#include "suites/spreadsheet.hpp"
#include "suites/suite.hpp"
#include "suites/test_comp.hpp"
#include "testing/fuzzing.hpp"

using namespace pest;
using namespace std::string_literals;
using testing::Files;
using testing::fuzz;

namespace {

std::vector<std::string> parts_of_test(const ProgramTest& test) {
    std::vector<std::string> parts = test.arguments;
    parts.insert(parts.end(), {"<", test.input, test.problem});
    for (const ProgramTest::File& file : test.files)
        parts.insert(parts.end(), {file.name, file.bytes});
    return parts;
}

// In memory, since each round writes a file.
struct FuzzedFiles : TemporaryFolder {
    explicit FuzzedFiles(const std::map<std::string, std::string>& files) : TemporaryFolder("/dev/shm") {
        for (const auto& [name, bytes] : files)
            write_file(*this / name, bytes);
    }
    fs::path operator/(const std::string& name) const { return path() / name; }
};

// Whatever a reader takes, JSON lines can hold.
void fuzz_suite_reader(const std::string& name, bool whole_program, const std::vector<std::string>& samples) {
    const FuzzedFiles files({{"in.txt", "typed\n"}, {"b", "\xff"}});
    fuzz(samples, name, [&](const std::string& text) {
        write_file(files / name, text);
        const Tests tests = read_suite(files / name, whole_program);
        write_suite(files / "copy.jsonl", tests, whole_program);
        const Tests copy = read_suite(files / "copy.jsonl", whole_program);
        REQUIRE(copy.size() == tests.size());
        for (std::size_t test = 0; test < tests.size(); ++test)
            REQUIRE((whole_program ? parts_of_test(unpack(copy[test])) == parts_of_test(unpack(tests[test]))
                                   : copy[test] == tests[test]));
    });
}

// A word in which everything that sh would expand or obey is quoted, one way or another.
std::string quoted_at_random(Random& random) {
    const auto one_of = [&](std::string_view characters) {
        return characters[random.integer(0, std::ssize(characters) - 1)];
    };
    constexpr std::string_view anything = "ab \t<>|&;()$`\\\"'*?[]#~=%!{}-\xe9\r";
    std::string word;
    for (std::int64_t pieces = random.integer(1, 3); pieces > 0; --pieces) {
        const char form = one_of("pb'\"");
        word.append(form == '\'' || form == '"' ? 1 : 0, form);
        for (std::int64_t length = random.integer(form == 'p' || form == 'b' ? 1 : 0, 3); length > 0;
             --length) {
            const char next = one_of(form == 'p' ? "ab=%!,./:@^+-]\xe9\r" : anything);
            const bool must_escape = form == 'b' || (form == '"' && std::string_view("$`\\\"").find(next) !=
                                                                        std::string_view::npos);
            if (must_escape || (form == '"' && random.integer(0, 3) == 0))
                word += '\\';
            if (form != '\'' || next != '\'')
                word += next;
        }
        word.append(form == '\'' || form == '"' ? 1 : 0, form);
    }
    return word;
}

} // namespace

TEST_CASE("a universe line gives the arguments and the input that sh gives") {
    const Files files({{"in", "first\n"}, {"a b", "second\n"}, {"it's", "third\n"}});
    const std::vector<std::string> redirections{"< in", "<in", "<\t'a b'", "<a\\ b", "< \"it's\"", "<it\\'s"};
    Random random(3);
    const auto blanks = [&] {
        return std::string(random.integer(1, 2), random.integer(0, 3) == 0 ? '\t' : ' ');
    };
    std::string script = "show() { read -r input; printf '%s\\0' \"$input\" \"$@\"; echo; }\n";
    std::vector<std::string> lines(3000);
    for (std::string& line : lines) {
        for (std::int64_t words = random.integer(0, 4); words > 0; --words)
            line += random.integer(0, 4) > 0
                        ? blanks() + quoted_at_random(random)
                        : (random.integer(0, 1) == 0 ? "" : blanks()) +
                              redirections[random.integer(0, std::ssize(redirections) - 1)];
        line += random.integer(0, 1) == 0 ? "" : blanks();
        script += "show " + line + '\n';
    }
    write_file(files / "script", script);
    const Finished shell =
        run_program({.words = {"sh", "script"}, .environment = {"LC_ALL=C"}, .folder = files.path()});
    REQUIRE(shell.errors == "");
    const std::vector<std::string_view> answers = split(shell.output, '\n');
    REQUIRE(answers.size() == lines.size() + 1);
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const ProgramTest test = unpack(packed_line(lines[at], files.path()));
        std::string answer = std::string(trim(test.input)) + '\0';
        for (const std::string& argument : test.arguments)
            answer += argument + '\0';
        INFO(lines[at]);
        REQUIRE(test.problem == "");
        REQUIRE(printable(answer) == printable(answers[at]));
    }
}

TEST_CASE("a line's quote is open exactly when sh says so") {
    Random random(5);
    std::string script;
    std::string verdicts;
    for (int round = 0; round < 2000; ++round) {
        std::string line;
        for (std::int64_t length = random.integer(1, 8); length > 0; --length)
            line += "a '\"\\"[random.integer(0, 4)];
        script +=
            fmt::format("if command eval {}; then printf +; else printf x; fi\n", shell_word("true " + line));
        verdicts += unpack(line).problem.empty() ? '+' : 'x';
    }
    CHECK(run_program({.words = {"sh"}}, script).output == verdicts);
}

TEST_CASE("fuzz: universe lines and packed tests") {
    const ProgramTest whole{{"-n", "a b", ""}, "typed\n", {{"../a.txt", "x\0y"s}}};
    fuzz({"-n 'a b' \"c\\\"d\" e\\ f", "1 2 3 < in", pack(whole)}, "never refused",
         [](const std::string& text) {
             const ProgramTest test = unpack(text);
             REQUIRE(is_utf8(test_text(text, true)));
             REQUIRE(parts_of_test(unpack(pack(test))) == parts_of_test(test));
         });
}

TEST_CASE("fuzz: suites") {
    fuzz_suite_reader("s.txt", false, {"1 2\r\n\r\n3 4\n"});
    fuzz_suite_reader("s.txt", true, {"-n b 'c d' < in.txt\n\"e\" <b\n"});
    fuzz_suite_reader("s.csv", false,
                      {"input,expected\n3 4 5,scalene\n\"a,\"\"b\n\",\n",
                       "sep=;\r\nTitle\r\na;b;Expected\r\n1;2;3\r\n;;\r\n"});
    fuzz_suite_reader("s.tsv", false, {"id\tinput\n1\t\"x\ty\"\n2\t\n"});
    fuzz_suite_reader(
        "s.jsonl", false,
        {"\"1 2\"\n[3, 4.5]\n{\"input\": \"\\u0000\", \"expected\": 1}\n{\"base64\": \"/w==\"}\n"});
    fuzz_suite_reader(
        "s.jsonl", true,
        {R"({"args": ["a", 1, "b"], "stdin": "x", "files": {"a": "y"}})", R"({"args": "b < in.txt"})"});
}

TEST_CASE("fuzz: the sheets of spreadsheets") {
    for (const auto& sample : std::map<std::string, std::string>{
             {"libreoffice.ods", "content.xml"}, {"xlsxwriter.xlsx", "xl/worksheets/sheet1.xml"}}) {
        std::vector<NamedFile> parts =
            read_archive(testing::source_folder() / "harness/suites/cases" / sample.first);
        std::erase_if(parts, [&](const NamedFile& part) {
            return part.name != sample.second && part.name.stem() != "workbook" &&
                   part.name.extension() != ".rels";
        });
        NamedFile& sheet = *std::ranges::find(parts, fs::path(sample.second), &NamedFile::name);
        fuzz({sheet.bytes}, sample.first, [&](const std::string& text) {
            sheet.bytes = text;
            for (const Worksheet& read : read_spreadsheet(sample.first, zip_of(parts)))
                REQUIRE(std::ranges::is_sorted(read.rows, {}, &SheetRow::number));
        });
    }
}

TEST_CASE("fuzz: diffs") {
    const std::string before = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\nten";
    const std::string patch = unified_diff(before, "zero\n" + before + "!\n", "a/oracle.c", "b/oracle.c");
    fuzz({patch, "diff --git a/x b/x\r\n--- x\r\n+++ x\r\n@@ -2 +2,0 @@\r\n-two\r\n"}, "v.patch",
         [&](const std::string& text) {
             REQUIRE(patched_file(text).size() <= text.size());
             const std::string after = apply_diff(before, text, "v.patch");
             if (after != before && after.find('\r') == after.npos && without_bom(after) == after)
                 REQUIRE(apply_diff(before, unified_diff(before, after, "a", "b"), "again") == after);
         });
}

TEST_CASE("fuzz: a module's TOML files, and taxonomies") {
    const FuzzedFiles files({{"oracle.c", "int oracle(int a) { return a; }\n"},
                             {"more.c", ""},
                             {"variants/231_v1.c", "int bug(int a) { return 0; }\n"}});
    const auto fuzz_file = [&](const std::string& name, const std::string& sample) {
        fuzz({sample}, name, [&](const std::string& text) {
            write_file(files / name, text);
            REQUIRE(load_module(files.path()).variants.size() == 1);
        });
        fs::remove(files / name);
    };
    fuzz_file("module.toml", "format = 1\ntitle = \"t\"\nflags = [\"-I\", \"x\"]\nsources = "
                             "[\"more.c\"]\n[limits]\nseconds = 1.5\nheap_bytes = 9\n"
                             "[tolerance]\nrelative = 1e-9\n[domain]\na = \"0..9\"\nb = [1, "
                             "2]\n[[strategy]]\nname = \"R\"\nstrategy = \"random\"\nsets = 2\n");
    fuzz_file("variants.toml", "retired = [\"231_v2\"]\n[231_v1]\ndescription = \"d\"\nwitness_base64 = "
                               "\"MQ==\"\nhints = [\"h\"]\nat = 1\nodc = \"checking\"\n");
    fuzz({read_file(testing::source_folder() / "taxonomy/oo.toml")}, "own.toml",
         [&](const std::string& text) {
             write_file(files / "own.toml", text);
             const Taxonomy taxonomy = load_taxonomy(files / "own.toml");
             for (const FaultClass& fault_class : taxonomy.classes)
                 REQUIRE(taxonomy.find(fault_class.code) != nullptr);
         });
}

TEST_CASE("fuzz: C tokens") {
    const std::string source = "#include <a.h>\n#if 0\nx\n#else\n/* c */ int oracle(a) char* a; { return 1'0 "
                               "+ '\\'' + *R\"x(\")x\"; } // d\\\n#endif\n";
    fuzz({source}, "never refused", [](const std::string& text) {
        const char* before = text.data();
        for (const std::string_view token : c_tokens(text)) {
            REQUIRE((!token.empty() && token.begin() >= before && token.end() <= text.data() + text.size()));
            before = token.end();
        }
        REQUIRE(with_name_replaced(text, "oracle", "oracle") == text);
        REQUIRE((!defines_function(text, "oracle") || mentions_name(text, "oracle")));
    });
}

TEST_CASE("fuzz: Test-Comp tests, C literals and fault matrices") {
    fuzz({"<testcase coversError=\"true\"><input type=\"int\" variable=\"b\">0x1F</input><input "
          "variable=\"a\">'a'</input></testcase>"},
         "t.xml", [](const std::string& text) {
             REQUIRE(split_words(test_comp_test(text, "t.xml", {{"a"}, {"b"}})).size() <= 2);
         });
    fuzz({"-0x1Fu", "017", "1.5e3f", "0x1.8p1", "'\\x41'", "-inf", "12LL"}, "never refused",
         [](const std::string& text) {
             const std::optional<std::string> value = c_literal_value(text);
             const std::optional<std::string> literal = value ? c_literal_of(*value) : std::nullopt;
             if (literal && !testing::contains(*value, "nan"))
                 REQUIRE(parse_number<double>(*c_literal_value(*literal)) == parse_number<double>(*value));
         });
    fuzz({"1 listversions\n2 listtests\na\nb\nunitest0:\nv1:\n 0\nunitest1:\nv1:\n 1\n"}, "matrix",
         [](const std::string& text) {
             const FaultMatrix matrix = parse_fault_matrix(text, "matrix");
             for (const auto& [version, kills] : matrix.kills)
                 REQUIRE((kills.empty() || *kills.rbegin() < matrix.tests));
         });
}
