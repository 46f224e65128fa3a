// The commands of a module's author: new, add, try and check.
#include "base/text.hpp"
#include "testing/testing.hpp"

using namespace pest;
using testing::contains;
using testing::Files;
using testing::run_pest;

namespace {

// Each finding of pest check as SUBJECT,RULE,STATUS on a line, then the exit status.
std::string findings_of(const Files& module) {
    const Finished done = run_pest({"check", module.path(), "--format", "csv"});
    std::string text = done.errors;
    for (const std::string_view line : split_lines(done.output)) {
        const std::vector<std::string_view> fields = split(line, ',');
        if (fields[0] != "module")
            text.append(fields[1].begin(), fields[3].end()) += '\n';
    }
    return text + std::to_string(done.status);
}

std::string function_of_a(const std::string& name, const std::string& body) {
    return "#include <stdlib.h>\nint " + name + "(int a) { " + body + " }\n";
}

std::string oracle_findings(const std::string& body, const std::string& settings) {
    return findings_of(Files({{"oracle.c", "#include <sys/random.h>\n" + function_of_a("oracle", body)},
                              {"module.toml", settings}}));
}

} // namespace

TEST_CASE("a new module passes, and takes an edited oracle as a variant with a shrunk witness") {
    const Files work;
    const auto pest = [&](std::vector<std::string> words) { return run_pest(std::move(words), work.path()); };
    REQUIRE(pest({"new", "my café"}).status == 0);
    CHECK(pest({"new", "my café"}).status == 2);

    std::string source = read_file(work / "my café/oracle.cpp");
    write_file(work / "same.cpp", source + "// no change\n");
    CHECK(pest({"add", "my café", "same.cpp", "--size", "100"}).status == 1);
    write_file(work / "slip.cpp", source.replace(source.find("(grams - 1)"), 11, "grams"));
    CHECK(pest({"add", "my café", "slip.cpp", "--class", "243", "--description", "\"Early\"", "--witness",
                "0200 1"})
              .status == 0);
    CHECK(contains(read_file(work / "my café/variants.toml"), R"(description = "\"Early\""
witness = "200 0")"));
    write_file(work / "slip.cpp", source.replace(source.find("*= 2"), 4, "*= 3"));
    CHECK(contains(pest({"add", "my café", "slip.cpp"}).output, "Added v1, with the witness \"1 1\""));
    CHECK(pest({"check", "my café"}).output == "ok my café: the oracle and 3 variants\n");
    CHECK(pest({"try", "my café", "200", "1", "--format", "csv"}).output ==
          "subject,verdict,answer,output,detail,effects,reason\noracle,pass,380,,,,\n243_v1,pass,380,,,,\n"
          "243_v2,wrong,460,,,,returns another value\nv1,wrong,690,,,,returns another value\n");
    CHECK(pest({"try", "my café", "-200"}).status == 2);
}

TEST_CASE("check names each variant that breaks a rule, and no other") {
    const auto bug = [](const std::string& body) { return function_of_a("bug", body); };
    const Files module(
        {{"oracle.c", function_of_a("oracle", "return a < 0 ? -1 : 1;")},
         {"variants/9999_v1.c", bug("return 7;")},
         {"variants/copy.c", bug("return a<0 ? -1 : 1; /* the same */")},
         {"variants/equivalent.c", bug("return a >= 0 ? 1 : -1;")},
         {"variants/first.c", bug("return a <= 0 ? -1 : 1;")},
         {"variants/missed.c", bug("return a < -1 ? -1 : 1;")},
         {"variants/null.c", bug("int* volatile none = 0; return *none;")},
         {"variants/outside.c", bug("int* p = calloc(1, sizeof *p); return a < 0 ? -1 : a == 1 ? p[a] : 1;")},
         {"variants/parts_later.c", bug("return a <= 0 || a == 9 ? -1 : 1;")},
         {"variants/second.c", bug("return a > 0 ? 1 : -1;")},
         {"variants.toml",
          "9999_v1.witness = '0'\nfirst.witness = '0'\nmissed.witness = '5'\nnull.witness = '0'\n"
          "outside.witness = '1'\nparts_later.witness = '0'\nsecond.witness = '0'\n"}});
    CHECK(findings_of(module) == "9999_v1,class,broken\ncopy,distinct,broken\nequivalent,witness,broken\n"
                                 "missed,witness,broken\nsecond,distinct,broken\n1");
    const Finished missed = run_pest({"check", module.path(), "--variant", "missed"});
    CHECK((missed.status == 1 && contains(missed.output, "witness = \"-1\"")));
    CHECK(run_pest({"check", module.path(), "--variant", "first"}).status == 0);

    write_file(module / "variants/first.c", bug("syntax error"));
    CHECK(run_pest({"check", module.path()}).status == 2);
}

TEST_CASE("check fails an oracle that is unrepeatable or undefined within its domain") {
    const std::string domain = "domain.a = '0..5'";
    const std::string no_variants = "variants,witness,note\n";
    CHECK(oracle_findings("return __builtin_readcyclecounter();", domain) ==
          "oracle,repeatable,broken\n" + no_variants + '1');
    CHECK(oracle_findings("int unset; return a == 5 ? unset : a;", domain) ==
          "oracle,repeatable,broken\n" + no_variants + '1');
    CHECK(oracle_findings("char* p = calloc(5, 1); return p[a];", domain) ==
          "oracle,sanitizer,broken\n" + no_variants + '1');
    CHECK(oracle_findings("return 60 / a;", domain) == "oracle,sanitizer,broken\n" + no_variants + '1');
    CHECK(oracle_findings("return a + 2147483647;", domain) ==
          "oracle,sanitizer,broken\n" + no_variants + '1');
    CHECK(oracle_findings("return 60 / a;", "") == "oracle,sanitizer,note\n" + no_variants + '0');
}

TEST_CASE("check raises no alarm at an oracle that fills a vector") {
    const Files module(
        {{"oracle.cpp", "#include <vector>\nint oracle(int a) { return std::vector<int>(a, 2).back(); }"},
         {"module.toml", "domain.a = '1..9'"}});
    CHECK(findings_of(module) == "variants,witness,note\n0");
}
