#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <doctest/doctest.h>
#include <map>
#include <set>
#include <sstream>

// A brute-force model: a program is the smallest of all the sets of files that lack nothing.
namespace model {

struct File {
    std::string name;
    bool main = false;
    long long size = 0;
    std::map<std::string, std::set<std::string>> names; // by keyword
};

struct Files {
    std::vector<File> files;
    std::set<std::string> system;
};

Files parse(const std::string& text) {
    Files all;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        std::string keyword;
        words >> keyword;
        if (keyword == "main")
            all.files.back().main = true;
        for (std::string word; words >> word;) {
            if (keyword == "object")
                all.files.push_back({word});
            else if (keyword == "size")
                all.files.back().size = std::stoll(word);
            else if (keyword == "system")
                all.system.insert(word);
            else
                all.files.back().names[keyword].insert(word);
        }
    }
    return all;
}

struct Needs {
    unsigned files = 0;
    std::map<std::string, std::string> remarks; // by procedure
};

Needs needs_of(Files& all, std::size_t main, File& file) {
    Needs needs;
    std::set<std::string> used = file.names["calls"];
    used.insert(file.names["optional"].begin(), file.names["optional"].end());
    for (const std::string& name : used) {
        if (file.names["private"].contains(name))
            continue;
        std::map<std::string, std::vector<std::size_t>> givers;
        for (std::size_t i = 0; i < all.files.size(); ++i)
            for (const char* kind : {"defines", "weak"})
                if ((i == main || !all.files[i].main) && all.files[i].names[kind].contains(name))
                    givers[kind].push_back(i);
        if (givers.contains("defines") && givers["defines"].size() > 1) {
            needs.remarks[name] = "duplicate " + name + ":";
            for (const std::size_t i : givers["defines"])
                needs.remarks[name] += " " + all.files[i].name;
        } else if (!givers.empty())
            needs.files |= 1U << givers.begin()->second.front(); // "defines" sorts before "weak"
        else if (all.system.contains(name))
            needs.remarks[name] = "system " + name;
        else if (file.names["calls"].contains(name))
            needs.remarks[name] = "undefined " + name;
    }
    return needs;
}

// Closed sets are closed under intersection, so the smallest is also the lowest in number.
unsigned smallest_closed_set(const std::vector<Needs>& needs, std::size_t main) {
    for (unsigned set = 0;; ++set) {
        unsigned required = 1U << main;
        for (std::size_t i = 0; i < needs.size(); ++i)
            required |= (set >> i & 1) != 0 ? needs[i].files : 0;
        if ((required & ~set) == 0)
            return set;
    }
}

std::string report(Files& all) {
    std::string text;
    unsigned used = 0;
    for (std::size_t main = 0; main < all.files.size(); ++main) {
        if (!all.files[main].main)
            continue;
        std::vector<Needs> needs;
        needs.reserve(all.files.size());
        for (File& file : all.files)
            needs.push_back(needs_of(all, main, file));
        const unsigned set = smallest_closed_set(needs, main);
        used |= set;
        text += "program " + all.files[main].name + ": " + all.files[main].name;
        long long size = all.files[main].size;
        auto remarks = needs[main].remarks;
        for (std::size_t i = 0; i < all.files.size(); ++i) {
            if (i == main || (set >> i & 1) == 0)
                continue;
            text += " " + all.files[i].name;
            size += (-size & 15) + all.files[i].size;
            remarks.merge(needs[i].remarks);
        }
        text += "\nsize " + std::to_string(size) + "\n";
        for (const auto& [name, remark] : remarks)
            text += remark + "\n";
    }
    std::string unused;
    for (std::size_t i = 0; i < all.files.size(); ++i)
        unused += (used >> i & 1) == 0 ? " " + all.files[i].name : "";
    return (used == 0 ? "no programs\n" : text) + (unused.empty() ? "" : "unused:" + unused + "\n");
}

} // namespace model

TEST_CASE(
    "the oracle agrees with the brute-force model on the model's tests, most of which are well-formed") {
    pest::testing::RandomChoices choose(1);
    constexpr int tests = 6000;
    int compared = 0;
    for (int i = 0; i < tests; ++i) {
        const std::string test = make_test(choose);
        const std::string answer = oracle(test);
        if (answer.starts_with("error"))
            continue;
        model::Files all = model::parse(test);
        if (all.files.size() > 14)
            continue;
        CAPTURE(test);
        REQUIRE(answer == model::report(all));
        ++compared;
    }
    CHECK(compared >= tests * 0.8);
}

TEST_CASE("a faulty line gets the first reason that applies") {
    CHECK(oracle("\n# note\nMain x") == "error on line 3: unknown keyword\n");
    CHECK(oracle("main x") == "error on line 1: wrong number of words\n");
    CHECK(oracle("system a\ncalls 1") == "error on line 2: no object\n");
    CHECK(oracle("object a\nsize 1\nsize 1000000000") == "error on line 3: bad size\n");
    CHECK(oracle("object a\nsize 0\nsize 0") == "error on line 3: size repeated\n");
    CHECK(oracle("object abcdefghijklm") == "error on line 1: bad name\n");
    CHECK(oracle("object a\r\nobject a\r\n") == "error on line 2: object repeated\n");
    CHECK(oracle("object a\nweak f\nprivate f 1") == "error on line 3: defined twice\n");
}

TEST_CASE("each limit is reached, and one more is refused") {
    std::string chain = "object m\nmain\ncalls p1\n";
    for (int i = 1; i < 40; ++i)
        chain += "object o" + std::to_string(i) + "\nsize 999999999\ndefines p" + std::to_string(i) +
                 "\ncalls p" + std::to_string(i + 1) + "\n";
    CHECK(oracle(chain).ends_with(" o39\nsize 38999999999\nundefined p40\n"));
    CHECK(oracle(chain + "object z") == "error on line 160: too many objects\n");
    CHECK(oracle(chain + "system a b c d e f g h a") == oracle(chain));
    CHECK(oracle(chain + "system a b c d e f g h i") == "error on line 160: too many procedures\n");
    CHECK(oracle(std::string(16384, ' ')) == "no programs\n");
    CHECK(oracle(std::string(16385, ' ')) == "error: input too long\n");
}
