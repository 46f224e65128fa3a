#include "lab/hints.hpp"

#include "base/text.hpp"
#include "execute/runner.hpp"
#include "lab/grader.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <pest/program_test.hpp>

namespace pest {
namespace {

constexpr std::size_t longest_quoted_test = 400;
constexpr std::size_t longest_quoted_answer = 60;

// From shortly before `at` to the end of its line.
std::string quoted_around(std::string_view answer, std::size_t at) {
    const std::size_t line_start = at == 0 ? 0 : answer.rfind('\n', at - 1) + 1;
    std::size_t start = line_start;
    if (at - start > longest_quoted_answer / 2)
        start = std::min(at, answer.find(' ', at - longest_quoted_answer / 2));
    const std::string_view rest = answer.substr(start, answer.find('\n', at) - start);
    if (start == answer.size() || answer == "\n")
        return "nothing";
    if (rest.empty() && start == line_start)
        return "an empty line";
    return fmt::format("\"{}{}\"", start == line_start ? "" : "...",
                       printable(abridged(rest, longest_quoted_answer)));
}

std::optional<std::string> symptom_hint(const Answer& right, const Answer& faulty) {
    if (faulty.verdict != Verdict::wrong)
        return "On a small test that finds it, the faulty version gives no answer at all.";
    const std::string right_text = std::string(trim(right.stated)) + '\n';
    const std::string faulty_text = std::string(trim(faulty.stated)) + '\n';
    if (right_text == faulty_text)
        return std::nullopt;
    const std::size_t at = std::ranges::mismatch(right_text, faulty_text).in1 - right_text.begin();
    return fmt::format(
        "On a small test that finds it, the faulty version gives {} where the right one gives {}.",
        quoted_around(faulty_text, at), quoted_around(right_text, at));
}

struct NearMiss {
    std::string test;
    std::string remedy;
};

// The likeliest to make sense come first: a number that is one off, then a missing character.
std::vector<NearMiss> neighbours_of(const std::string& witness) {
    const auto place = [&](std::size_t at) {
        return trim(witness).find('\n') == std::string_view::npos
                   ? "it"
                   : fmt::format("its line {}", 1 + std::count(witness.begin(), witness.begin() + at, '\n'));
    };
    constexpr std::string_view digits = "0123456789";
    std::vector<NearMiss> neighbours;
    for (std::size_t at = witness.find_first_of(digits); at != witness.npos;) {
        const std::size_t end = std::min(witness.find_first_not_of(digits, at), witness.size());
        const std::optional<std::int64_t> number = parse_number<std::int64_t>(witness.substr(at, end - at));
        for (const int step : {1, -1})
            if (number && *number < INT64_MAX && *number + step >= 0 && (end - at == 1 || witness[at] != '0'))
                neighbours.push_back(
                    {std::string(witness).replace(at, end - at, std::to_string(*number + step)),
                     fmt::format("Change a number in {} by one.", place(at))});
        at = witness.find_first_of(digits, end);
    }
    for (std::size_t at = witness.size(); at-- > 0;)
        if (witness[at] > ' ')
            neighbours.push_back(
                {std::string(witness).erase(at, 1), fmt::format("Add one character to {}.", place(at))});
    return neighbours;
}

std::optional<std::string> near_miss_hint(Batch& batch, Runner& runner, const std::string& witness) {
    if (witness.size() > longest_quoted_test || is_packed(witness))
        return std::nullopt;
    const std::vector<NearMiss> neighbours = neighbours_of(witness);
    Tests tests;
    for (const NearMiss& neighbour : neighbours)
        tests.add(neighbour.test);
    batch.load(tests);
    const std::span<const Verdict> verdicts = runner.run();
    for (std::size_t test = 0; test < tests.size(); ++test)
        if (verdicts[test] == Verdict::pass)
            return fmt::format("The input \"{}\" just misses it{}. {}", printable(tests[test]),
                               tests[test].find('\n') == std::string_view::npos ? "" : " (\\n ends a line)",
                               neighbours[test].remedy);
    return std::nullopt;
}

} // namespace

std::vector<std::string> hints_from_witness(const Module& module, const Subject& subject,
                                            const std::string& witness) {
    Batch batch(module);
    Runner runner(batch, subject);
    Tests one;
    one.add(witness);
    batch.load(one);
    std::vector<std::string> hints;
    if (const auto hint = symptom_hint(batch.oracle_answer(0), runner.observe({})))
        hints.push_back(*hint);
    if (const auto hint = near_miss_hint(batch, runner, witness))
        hints.push_back(*hint);
    return hints;
}

} // namespace pest
