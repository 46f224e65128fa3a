#include "base/diff.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "testing/testing.hpp"

#include <rapidcheck.h>

using namespace pest;

namespace {

// Few different lines, so that two texts share many, and sometimes no last newline.
std::string some_lines() {
    std::string text;
    for (int lines = *rc::gen::inRange(0, 30); lines > 0; --lines)
        text += std::string(*rc::gen::inRange(0, 4), 'x') + '\n';
    return text + (*rc::gen::arbitrary<bool>() ? "end" : "");
}

} // namespace

TEST_CASE("a near name is suggested, and otherwise the choices") {
    CHECK(did_you_mean("randm", {"tuples", "random"}) == "; did you mean \"random\"?");
    CHECK(did_you_mean("LSIT", {"list", "show"}) == "; did you mean \"list\"?");
    CHECK(did_you_mean("zzz", {"list", "show"}) == "; choose from list, show");
}

TEST_CASE("a number is all of the text, and in range") {
    CHECK(parse_number<int>(" +12 ") == 12);
    CHECK(parse_number<double>("1e-3") == 0.001);
    for (const char* text : {"", "+-1", "1x", "1.5", "2147483648"})
        CHECK_FALSE(parse_number<int>(text));
}

TEST_CASE("any bytes survive base64, and print as one line of UTF-8") {
    CHECK(to_base64("fooba") == "Zm9vYmE=");
    CHECK(printable("é\x1b[0m\n\xff\xed\xa0\x80") == "é\\x1b[0m\\n\\xff\\xed\\xa0\\x80");
    CHECK(rc::check([](const std::string& bytes) {
        RC_ASSERT(*from_base64(to_base64(bytes)) == bytes);
        RC_ASSERT(is_utf8(printable(bytes)) && printable(bytes).find('\n') == std::string::npos);
    }));
}

TEST_CASE("a diff turns one text into the other") {
    CHECK(rc::check([] {
        const std::string before = some_lines();
        const std::string after = some_lines();
        RC_PRE(before != after);
        RC_ASSERT(apply_diff(before, unified_diff(before, after, "a", "b"), "patch") == after);
    }));
}

TEST_CASE("a diff is what GNU diff writes") {
    const std::string before = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n12\n13\n14";
    const std::string after = "0\n1\n2\n3\n4\n5\n6\n7\n8\nnine\n10\n11\n12\n13\n14\n";
    const testing::Files files({{"a", before}, {"b", after}});
    CHECK(unified_diff(before, after, "a", "b") ==
          run_program({.words = {"diff", "-u", "--label=a", "--label=b", "a", "b"}, .folder = files.path()})
              .output);
}

TEST_CASE("a patch applies with git's header, other line endings, and lines that have moved") {
    const std::string patch = "diff --git a/f.c b/f.c\r\nindex 1..2\r\n--- a/f.c\r\n+++ b/f.c\r\n"
                              "@@ -1,3 +1,3 @@ int f()\r\n a\r\n\r\n-b\r\n+c\r\n";
    CHECK(patched_file(patch) == "a/f.c");
    CHECK(apply_diff("new\na\n\nb\n", patch, "p") == "new\na\n\nc\n");
    CHECK(apply_diff("a\r\n\r\nb\r\n", patch, "p") == "a\r\n\r\nc\r\n");
    CHECK_THROWS_WITH(apply_diff("a\n\nx\n", patch, "p"), doctest::Contains("p:5: the hunk does not apply"));
    CHECK_THROWS_WITH(apply_diff("a\n\nb\n", patch + "+d\n", "p"),
                      doctest::Contains("p:5: the hunk does not have"));
}

TEST_CASE("a diff of long, unlike texts is right, and one long insertion is only that") {
    const auto numbers = [](int count, int factor) {
        std::string text;
        for (int line = 0; line < count; ++line)
            text += std::to_string(line * factor % 1009) + '\n';
        return text;
    };
    // An unbounded search would need gigabytes for the first pair.
    for (const auto& [old_lines, new_lines] : {std::pair(30'000, 30'000), {30'000, 10}, {10, 30'000}}) {
        const std::string before = numbers(old_lines, 7);
        const std::string after = numbers(new_lines, 31);
        CHECK((apply_diff(before, unified_diff(before, after, "a", "b"), "patch") == after));
    }
    const std::string head = numbers(100, 3);
    const std::string tail = numbers(6000, 5);
    const std::string diff = unified_diff(head + tail, head + numbers(9000, 11) + tail, "a", "b");
    CHECK(diff.find("\n-") == diff.npos);
}
