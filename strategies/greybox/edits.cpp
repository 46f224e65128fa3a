#include "edits.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace pest::greybox {
namespace {

// Each power of two up to the size of the range is as likely as the others.
std::int64_t any_step(const Choice& choice, Random& random) {
    const std::size_t digits = random.index(std::clamp<int>(std::bit_width(span_of(choice)), 1, 62));
    const std::int64_t step = random.integer(std::int64_t{1} << digits >> 1U, std::int64_t{1} << digits);
    return std::max<std::int64_t>(step, 1) * (random.one_in(2) ? 1 : -1);
}

void edit_value(Draws& script, Random& random) {
    Draw& draw = random.pick(script);
    const Choice& choice = draw.choice;
    switch (choice.ordered ? random.index(6) : 0) {
    case 0:
        draw.value = random.integer(choice.low, choice.high);
        break;
    case 1:
        draw.value = moved(choice, draw.value, random.one_in(2) ? 1 : -1);
        break;
    case 2:
    case 3:
        draw.value = moved(choice, draw.value, any_step(choice, random));
        break;
    case 4:
        draw.value = edge_value(choice, random);
        break;
    default:
        draw.value = moved(choice, random.pick(script).value, random.one_in(2) ? 0 : random.integer(-1, 1));
    }
}

// The next draw from `from` on, going round, that was asked at `site`; the size if there is none.
std::size_t find_site(const Draws& draws, std::size_t from, std::uint32_t site) {
    for (std::size_t i = 0; i < draws.size(); ++i) {
        const std::size_t at = from + i < draws.size() ? from + i : from + i - draws.size();
        if (draws[at].choice.site == site)
            return at;
    }
    return draws.size();
}

// From one question to the next at the same site is usually one item of a list.
std::size_t item_end(const Draws& draws, std::size_t begin, Random& random) {
    const std::size_t next = find_site(draws, begin + 1, draws[begin].choice.site);
    return next > begin ? next : begin + 1 + random.index(draws.size() - begin);
}

} // namespace

std::int64_t moved(const Choice& choice, std::int64_t value, std::int64_t step) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(value, step, &sum))
        return step < 0 ? choice.low : choice.high;
    return clamped(choice, sum);
}

std::int64_t edge_value(const Choice& choice, Random& random) {
    std::int64_t edge = 0;
    const std::size_t kind = random.index(6);
    if (kind < 3) {
        edge = kind == 0 ? choice.low : choice.high;
    } else if (kind > 3) {
        const std::int64_t base = kind == 4 ? 2 : 10;
        const std::int64_t size = any_step(choice, random);
        for (edge = 1; edge <= 2 * std::abs(size) / base;)
            edge *= base;
        edge = size < 0 && choice.low < 0 ? -edge : edge;
    }
    return moved(choice, edge, random.one_in(2) ? 0 : random.integer(-1, 1));
}

void drop_item(Draws& script, Random& random) {
    const std::size_t begin = random.index(script.size());
    script.erase(script.begin() + begin, script.begin() + item_end(script, begin, random));
}

void graft_item(Draws& script, const Draws& donor, Random& random) {
    const std::size_t from = random.index(donor.size());
    const std::size_t at = find_site(script, random.index(script.size()), donor[from].choice.site);
    const Draws item(donor.begin() + from, donor.begin() + item_end(donor, from, random));
    if (at < script.size() && random.one_in(2))
        script.erase(script.begin() + at, script.begin() + item_end(script, at, random));
    script.insert(script.begin() + at, item.begin(), item.end());
}

void edit_choices(Draws& script, const Draws& donor, Random& random) {
    if (script.empty())
        return;
    const std::size_t kind = random.index(8);
    if (kind == 0)
        drop_item(script, random);
    else if (kind <= 2 && script.size() < longest_script)
        graft_item(script, kind == 1 || donor.empty() ? script : donor, random);
    else
        edit_value(script, random);
}

std::vector<Operands> compared_integers(const Trace& trace) {
    std::vector<Operands> pairs;
    for (const Comparison& comparison : trace.comparisons)
        if (comparison.kind == Comparison::Kind::integer && comparison.integer(0) != comparison.integer(1))
            pairs.push_back({comparison.integer(0), comparison.integer(1)});
    const auto key = [](const Operands& pair) { return std::tie(pair.left, pair.right); };
    std::sort(pairs.begin(), pairs.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
    pairs.erase(std::unique(pairs.begin(), pairs.end(), [&](auto& a, auto& b) { return key(a) == key(b); }),
                pairs.end());
    return pairs;
}

void equate_operands(Draws& script, Operands operands, Random& random) {
    if (random.one_in(2))
        std::swap(operands.left, operands.right);
    const auto difference = static_cast<std::int64_t>(static_cast<std::uint64_t>(operands.right) -
                                                      static_cast<std::uint64_t>(operands.left));
    Draw* chosen = nullptr;
    const std::size_t start = script.empty() ? 0 : random.index(script.size());
    for (std::size_t i = 0; i < script.size(); ++i) {
        Draw& draw = script[(start + i) % script.size()];
        if (draw.value == operands.left && clamped(draw.choice, operands.right) == operands.right) {
            chosen = &draw;
            break;
        }
        if (chosen == nullptr && draw.choice.ordered &&
            static_cast<std::uint64_t>(moved(draw.choice, draw.value, difference)) ==
                static_cast<std::uint64_t>(draw.value) + static_cast<std::uint64_t>(difference))
            chosen = &draw;
    }
    if (chosen == nullptr)
        return;
    // A second quantity that moves with it, or against it, keeps an earlier sum or difference as it was.
    if (Draw& other = random.pick(script);
        &other != chosen && other.choice.ordered && difference != INT64_MIN && random.one_in(2))
        other.value = moved(other.choice, other.value, random.one_in(2) ? difference : -difference);
    chosen->value = moved(chosen->choice, moved(chosen->choice, chosen->value, difference),
                          random.one_in(2) ? 0 : random.integer(-1, 1));
}

} // namespace pest::greybox
