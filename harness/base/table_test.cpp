#include "base/table.hpp"
#include "testing/testing.hpp"

using namespace pest;
using testing::contains;

namespace {

std::string rendered(const Table::Cell& cell, Format format) {
    Table table{{{"x"}}};
    table.add({cell});
    return render(table, format);
}

} // namespace

TEST_CASE("programs get exact figures, and an undefined one is empty") {
    Table table{{{"name", "Name"}, {"n"}, {"rate"}, {"first"}}};
    table.section("only for people");
    table.add({"a,\"b\"", -3, Table::Cell(1.0 / 3).shown_as("33%"), std::optional<int>()});
    CHECK(render(table, Format::csv) == "name,n,rate,first\n\"a,\"\"b\"\"\",-3,0.333333333333333,\n");
    CHECK(render(table, Format::json) ==
          "[\n  {\"name\": \"a,\\\"b\\\"\", \"n\": -3, \"rate\": 0.333333333333333, \"first\": null}\n]\n");
    CHECK(render(Table{{{"x"}}}, Format::json) == "[]\n");
}

TEST_CASE("only text that a spreadsheet would evaluate is guarded") {
    for (const std::string text : {"=1+1", "@SUM(A1)", "-x", "+3+4", "-3 -4"})
        CHECK(csv_row({text}) == "'" + text + "\n");
    for (const std::string text : {"-1", "+1.5", "-3 4 5", "==", "-", "+=", "a=b"})
        CHECK(csv_row({text}) == text + "\n");
}

TEST_CASE("text stays text in every format") {
    CHECK(contains(rendered("a|<b>*c* d_e", Format::markdown), "a\\|&lt;b\\>\\*c\\* d_e"));
    CHECK(contains(rendered("[50%_\\x--", Format::latex), "{[}50\\%\\_\\textbackslash{}x-{}-"));
    CHECK(contains(rendered("\x1b[2J\n", Format::table), "\\x1b[2J\\n"));
    CHECK(contains(rendered("\xff\x01é", Format::json), R"("\\xff\u0001é")"));
}

TEST_CASE("the terminal aligns by display width, and folds long text to fit") {
    Table table{{{"name"}, {.name = "n", .group = "counts"}, {.name = "note", .wraps = true}}};
    table.section("first");
    table.add({"日本語", 5, "one two three four five"});
    table.add({"e\u0301", 1234, {}});
    CHECK(render(table, Format::table, {.width = 34}) == "        counts\n"
                                                         "name         n  note\n"
                                                         "──────────────────────────────────\n"
                                                         "first\n"
                                                         "日本語       5  one two three four\n"
                                                         "                five\n"
                                                         "e\u0301         1234\n");
}

TEST_CASE("a rate is never rounded to never or always") {
    CHECK(cell_text(0.00001, {.decimals = 2}) == "<0.01");
    CHECK(cell_text(0.99999, {.decimals = 2}) == ">0.99");
    CHECK(cell_text(0.99999) == ">0.999");
    CHECK(cell_text(1.0, {.decimals = 2}) == "1.00");
}
