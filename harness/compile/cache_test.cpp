#include "base/parallel.hpp"
#include "compile/cache.hpp"
#include "compile/subject.hpp"
#include "testing/testing.hpp"

#include <atomic>

using namespace pest;

TEST_CASE("an entry follows the content of its headers, not their times") {
    const testing::Files files({{"söme where/limit.h", "1"}, {"include/other.h", "+ 1"}});
    const SourceFile source{files / "söme where/a.c", "#include \"limit.h\"\n#include \"other.h\"\n"};
    const auto expanded = [&] {
        std::string text = read_file(compile(source, {"-E", "-P", "-I" + files / "include"}));
        std::erase_if(text, [](char letter) { return letter <= ' '; });
        return text;
    };
    const fs::path header = files / "söme where/limit.h";
    const auto written = fs::last_write_time(header);
    CHECK(expanded() == "1+1");
    write_file(header, "2");
    fs::last_write_time(header, written);
    CHECK(expanded() == "2+1");
    write_file(files / "söme where/other.h", "+ 3"); // hides the one that was read
    CHECK(expanded() == "2+3");
}

TEST_CASE("an entry is made once, and not at all by a maker that fails") {
    const TemporaryFolder unique;
    const Hash key = Hash().add(unique.path().string());
    CHECK_THROWS_AS(cached(key,
                           [](const fs::path& folder) -> std::vector<fs::path> {
                               write_file(folder / "half", "");
                               fail("interrupted");
                           }),
                    Error);
    std::atomic<int> made = 0;
    const Maker make = [&](const fs::path&) { return ++made, std::vector<fs::path>(); };
    parallel_for(8, 4, [&](std::size_t, unsigned) { cached(key, make); });
    CHECK(made == 1);
    CHECK_FALSE(fs::exists(cached(key, make) / "half"));
}

TEST_CASE("a source that does not compile or link is named as the user named it") {
    const auto message = [](const std::string& text) -> std::string {
        const Module module{.oracle = {.files = {{"some/where.c", text}}, .function = "f"}};
        try {
            build_subject(module, module.oracle);
        } catch (const Error& error) {
            return error.what();
        }
        return "built";
    };
    CHECK(testing::contains(message("\nint f(int a) { return b; }"), "some/where.c:2:23: error"));
    CHECK(testing::contains(message("int f(int a) { return missing(a); }"), "undefined symbol: missing"));
    CHECK(testing::contains(message("int g(int a) { return a; }"), "defines no function f"));
    CHECK(testing::contains(message("int f(int* cells) { return 0; }"), "parameter cells (int *)"));
    CHECK(message("int unused() { return missing(); } static f(a) int a; { return a; } main() {}") ==
          "built");
    CHECK(message("#include <stdio.h>\ngetline(n) { return n; } f(a) { return getline(a); }") == "built");
}

TEST_CASE("a copy of a variant in another module shares its entry, unless it can reach a header there") {
    const testing::Files files({{"a/n.h", "1"}, {"b/n.h", "2"}, {"lib/lib.h", "#include \"n.h\"\n"}});
    const auto shared = [&](const std::string& text, const std::vector<std::string>& flags) {
        const auto expanded = [&](const std::string& folder) {
            const SourceFile file{files / "v1.c", text, {"-iquote", files / folder}};
            std::vector<std::string> all = subject_flags({.flags = flags}, file);
            all.emplace_back("-E");
            return compile(file, all);
        };
        return expanded("a") == expanded("b");
    };
    CHECK(shared("#include <stddef.h>\n", {}));
    CHECK_FALSE(shared("#include \"n.h\"\n", {}));
    CHECK_FALSE(shared("#include <lib.h>\n", {"-I" + files / "lib"}));
    CHECK_FALSE(shared("", {"-include", files / "lib/lib.h"}));
}
