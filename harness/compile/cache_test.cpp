#include "base/host_error.hpp"
#include "base/installation.hpp"
#include "base/parallel.hpp"
#include "compile/cache.hpp"
#include "compile/cache_space.hpp"
#include "compile/linker.hpp"
#include "compile/subject.hpp"
#include "testing/testing.hpp"

#include <atomic>
#include <fstream>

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

TEST_CASE("a damaged or purged entry is made again") {
    const TemporaryFolder unique;
    int made = 0;
    const auto entry = [&] {
        return cached(Hash().add(unique.path().string()), [&](const fs::path& folder) {
            write_file(folder / "program", "whole");
            fs::permissions(folder / "program", fs::perms::owner_all);
            ++made;
            return std::vector<fs::path>();
        });
    };
    const fs::path first = entry();
    SUBCASE("a lost file") { fs::remove(first / "program"); }
    SUBCASE("an emptied file") { fs::resize_file(first / "program", 0); }
    SUBCASE("another byte") { std::fstream(first / "program") << 'W'; }
    SUBCASE("a lost permission") { fs::permissions(first / "program", fs::perms::owner_read); }
    SUBCASE("an emptied list") { fs::resize_file(first / "contents", 0); }
    SUBCASE("a lost list") { fs::remove(first / "contents"); }
    SUBCASE("a lost folder") { fs::remove_all(first.parent_path()); }
    CHECK(read_file(entry() / "program") == "whole");
    CHECK(fs::status(entry() / "program").permissions() == fs::perms::owner_all);
    CHECK(made == 2);
}

TEST_CASE("the cache drops what was used longest ago, but nothing in use and nothing of the user's") {
    const testing::Files cache({{"ab/notes.txt", "mine"}});
    constexpr std::size_t entry_size = 1U << 20U;
    constexpr std::uint64_t room_for_five = 11 * entry_size / 2;
    std::vector<fs::path> entries;
    const auto present = [&] {
        std::string which;
        for (const fs::path& entry : entries)
            which += fs::exists(entry) ? '+' : '-';
        return which;
    };
    const auto add_entries = [&](int count) {
        CacheSpace command(cache.path(), room_for_five);
        while (count-- > 0) {
            const Hash key = Hash().add(entries.size());
            const fs::path entry = entries.emplace_back(command.hold(key) / key.hex());
            write_file(entry / "output", std::string(entry_size, 'x'));
            fs::last_write_time(entry, fs::last_write_time(entry) + std::chrono::hours(entries.size()));
            command.count_new_entry(entry);
        }
    };
    add_entries(5);
    CHECK(present() == "+++++");
    CacheSpace still_running(cache.path(), room_for_five);
    still_running.hold(Hash().add(0));
    add_entries(2);
    CHECK(present() == "+---+++");
    CHECK(read_file(cache / "ab/notes.txt") == "mine");
}

TEST_CASE("a full disk is no fault of the source, and is not remembered") {
    const testing::Files files({{"full", ""}});
    write_file(files / "clang",
               fmt::format("#!/bin/sh\n[ -e {} ] && set -- \"$@\" -o /dev/full\nexec {} \"$@\"",
                           files / "full", clang_path().string()));
    fs::permissions(files / "clang", fs::perms::owner_all);
    const Compiler compiler{files / "clang"};
    const SourceFile source{"a.c", "int main(void) { return 0; }"};
    CHECK_THROWS_WITH_AS(compile(source, {"-c"}, {}, compiler), doctest::Contains("No space left"),
                         HostError);
    const fs::path object = compile(source, {"-c"});
    CHECK_THROWS_AS(link_objects({object}, {"-fuse-ld=lld"}, "", compiler), HostError);
    fs::remove(files / "full");
    CHECK(read_file(compile(source, {"-c"}, {}, compiler)) == read_file(object));
    CHECK(run_program({.words = {link_objects({object}, {"-fuse-ld=lld"}, "", compiler)}}).status == 0);
    CHECK_THROWS_AS(link_objects({files / "purged.o"}, {}, ""), HostError);
    CHECK_THROWS_AS(compile({"a.c", "#error No space left on device\n"}, {"-c"}), CompileError);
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
    CHECK(testing::contains(message("int f(int** cells) { return 0; }"), "parameter cells (int **)"));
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
