// The edges of text, tables and hashes, at which a slip would pass the other tests.
#include "base/diff.hpp"
#include "base/hash.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "testing/testing.hpp"

using namespace pest;
using pest::testing::contains;

TEST_CASE("UTF-8 is valid up to the very ends of each length") {
    for (const std::string valid :
         {"\x7f", "\xc2\x80", "\xdf\xbf", "\xe0\xa0\x80", "\xed\x9f\xbf", "\xee\x80\x80", "\xf0\x90\x80\x80",
          "\xf1\x80\x80\x80", "\xf4\x8f\xbf\xbf"})
        CHECK_MESSAGE(is_utf8(valid), printable(valid));
    for (const std::string invalid : {"\x80", "\xc1\xbf", "\xe0\x9f\xbf", "\xed\xbf\xbf", "\xf0\x8f\xbf\xbf",
                                      "\xf4\x90\x80\x80", "\xf5\x80\x80\x80", "\xe2\x82"})
        CHECK_MESSAGE(!is_utf8(invalid), printable(invalid));
}

TEST_CASE("exactly the control characters and the marks that reorder text are escaped") {
    // U+2027, U+202F, U+2065 and U+206A lie next to those marks.
    for (const std::string plain :
         {" ", "~", "\xc2\xa0", "\xe2\x80\xa7", "\xe2\x80\xaf", "\xe2\x81\xa5", "\xe2\x81\xaa"})
        CHECK(printable(plain) == plain);
    const auto in_general_punctuation = [](char second, char third) {
        return std::string{'\xe2', second, third};
    };
    for (const std::string& control :
         {std::string("\x1f"), std::string("\x7f"), std::string("\xc2\x9f"),
          in_general_punctuation('\x80', '\xa8'), in_general_punctuation('\x80', '\xae'),
          in_general_punctuation('\x81', '\xa6'), in_general_punctuation('\x81', '\xa9')})
        CHECK(printable(control).starts_with("\\x"));
    CHECK(printable("\t\r\n") == "\\t\\r\\n");
    CHECK(json_string("\t\r\n\x01") == R"("\t\r\n\u0001")");
    CHECK(lower_case("@AZ[") == "@az[");
}

TEST_CASE("a name is suggested for one slip of any kind, or for its first three letters") {
    const auto suggests = [](const char* typed) {
        return contains(did_you_mean(typed, {"grade"}), "did you mean");
    };
    for (const std::string near : {"rade", "xgrade", "grae", "gradde", "grede", "rgade", "garde", "gra"})
        CHECK_MESSAGE(suggests(near.c_str()), near);
    for (const std::string far : {"gr", "ade", "grexe", "xxade", "rgaed", "e"})
        CHECK_MESSAGE(!suggests(far.c_str()), far);
    CHECK(!did_you_mean("zzz", std::vector<std::string>(24, "a")).empty());
    CHECK(did_you_mean("zzz", std::vector<std::string>(25, "a")).empty());
}

TEST_CASE("fields are quoted, and base64 padded, only as far as they need") {
    CHECK(csv_field("a b") == "a b");
    CHECK(csv_field("a,b") == "\"a,b\"");
    CHECK(csv_field("a\nb") == "\"a\nb\"");
    CHECK(to_base64("foo") == "Zm9v");
    CHECK(to_base64("f") == "Zg==");
    CHECK(from_base64("Zm\n9v") == "foo");
    CHECK(!from_base64("Zm!v"));
}

TEST_CASE("a hash's number depends on each field and on where it ends") {
    CHECK(Hash().add("a").number() != Hash().add("b").number());
    CHECK(Hash().add("ab").add("c").number() != Hash().add("a").add("bc").number());
}

TEST_CASE("a rate is never rounded to 0 or 1, and a large one has no decimals") {
    const Table::Column two{.decimals = 2};
    CHECK(cell_text(0.004, two) == "<0.01");
    CHECK(cell_text(0.006, two) == "0.01");
    CHECK(cell_text(0.994, two) == "0.99");
    CHECK(cell_text(0.996, two) == ">0.99");
    CHECK(cell_text(12.34) == "12.3");
    CHECK(cell_text(1234.4) == "1234");
}

TEST_CASE("numbers stand on the right in Markdown and LaTeX") {
    Table table{{{"name"}, {"count"}}};
    table.add({"a", 1});
    CHECK(contains(render(table, Format::markdown), "| --- | ---: |"));
    CHECK(contains(render(table, Format::latex), "{lr}"));
    CHECK_THROWS(table.add({"a", 1, 2}));
}

TEST_CASE("a patch names its file without a date, and adds after a last line that has no end") {
    CHECK(patched_file("--- a/b.c\t2020-01-01\n+++ b/b.c\n") == "a/b.c");
    CHECK(apply_diff("a", "--- a\n+++ b\n@@ -1 +1,2 @@\n a\n+b\n", "p") == "a\nb\n");
}
