// Linked into a subject that was compiled with the feedback pass: the hooks that its code calls, and the
// hooks around each cell that turn its counts into the lists of <pest/feedback.hpp>. A C subject is
// linked without the C++ library, so nothing here may call into it, even unoptimised.
#include "instrument/feedback_pass/protocol.hpp"
#include "runtime/feedback_probe/area.hpp"
#include "runtime/feedback_probe/sizes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

using Counts = std::array<std::uint32_t, 2>;

// The linker marks the ends of each section.
extern Counts counts_begin[] __asm__("__start_" PEST_COUNTS_SECTION);
extern Counts counts_end[] __asm__("__stop_" PEST_COUNTS_SECTION);
extern pest::Spread* spreads_begin[] __asm__("__start_" PEST_SPREADS_SECTION);
extern pest::Spread* spreads_end[] __asm__("__stop_" PEST_SPREADS_SECTION);
extern std::uint8_t branch_hooks[] __asm__("__start_" PEST_BRANCH_HOOKS_SECTION);
extern std::uint8_t operation_hooks[] __asm__("__start_" PEST_OPERATION_HOOKS_SECTION);

namespace {
using namespace pest;
using namespace pest::feedback;

constexpr std::uint32_t max_cell_comparisons = 512;
constexpr std::uint32_t max_branch_numbers = 8;
constexpr std::uint32_t max_branch_texts = 48; // enough for a walk through a table of keywords

Area& area() { return *reinterpret_cast<Area*>(__PEST_PROBE_AREA); }
bool wanted(std::uint8_t records) { return (__pest_cell.argument & records) != 0; }

// The last entry of a list takes whatever does not fit, and is no cell's.
template <class List> std::uint32_t take_entry(const List& list, std::uint32_t& used) {
    return used < list.size() - 1 ? used++ : list.size() - 1;
}

constexpr std::uint32_t no_gap = UINT32_MAX;

BranchNotes& notes_on(const Counts* branch) {
    BranchNotes& notes = area().notes[branch - counts_begin];
    if (notes.stamp != area().stamp)
        notes = {std::numeric_limits<double>::infinity(), area().stamp, 0, no_gap};
    return notes;
}

void note_gap(const Counts* branch, std::uint64_t size, std::uint64_t distance, std::uint64_t left,
              std::uint64_t right) {
    std::uint32_t& place = notes_on(branch).gap;
    if (place == no_gap) {
        place = take_entry(area().gaps, area().used.gap);
        area().gaps[place] = {
            static_cast<std::uint32_t>(branch - counts_begin), 1, size, distance, {left, right}};
        return;
    }
    Gap& gap = area().gaps[place];
    ++gap.times;
    gap.sizes |= size;
    if (distance - 1 <= gap.distance - 1) { // 0 wraps round, and so comes last
        gap.distance = distance;
        gap.operands = {left, right};
    }
}

Spread& note_spread(Spread** slot, std::uint64_t size) {
    if (*slot == nullptr) {
        *slot = &area().spreads[take_entry(area().spreads, area().used.spread)];
        **slot = {static_cast<std::uint32_t>(slot - spreads_begin)};
    }
    ++(*slot)->times;
    (*slot)->sizes |= size;
    return **slot;
}

// Making the operands equal changes the outcome, or else going one `step` past that does.
void note_miss(BranchNotes& notes, double gap, double step, unsigned form) {
    const bool same_if_equal = ((form & taken) != 0) == ((form & true_if_equal) != 0);
    notes.miss = std::min(notes.miss, same_if_equal ? gap + step : gap);
}

Comparison* new_comparison(const Counts* branch, Comparison::Kind kind, unsigned form) {
    BranchNotes& notes = notes_on(branch);
    std::uint32_t& used = area().used.comparison;
    if (notes.comparisons >= (kind == Comparison::Kind::text ? max_branch_texts : max_branch_numbers) ||
        used - area().cells[__pest_cell.index].begin.comparison >= max_cell_comparisons ||
        used >= area().comparisons.size())
        return nullptr;
    ++notes.comparisons;
    return &(area().comparisons[used++] = {static_cast<std::uint32_t>(branch - counts_begin), kind,
                                           (form & constant_right) != 0});
}

template <class Number>
[[gnu::noinline]] void log_numbers(const Counts* branch, Number left, Number right, unsigned form) {
    const auto kind = std::is_integral_v<Number> ? Comparison::Kind::integer : Comparison::Kind::real;
    if (Comparison* comparison = (form & opaque) == 0 ? new_comparison(branch, kind, form) : nullptr) {
        comparison->size = {sizeof left, sizeof right};
        std::memcpy(comparison->bytes[0].data(), &left, sizeof left);
        std::memcpy(comparison->bytes[1].data(), &right, sizeof right);
    }
}

// The library may have stopped at the first byte, so only that byte's page is sure to be readable.
std::string_view readable(const char* text, std::uint64_t size, std::uint64_t limit, bool constant) {
    constexpr std::uint64_t page = 4096;
    constexpr std::uint64_t longest = 256;
    const std::uint64_t sure = constant ? page : page - reinterpret_cast<std::uintptr_t>(text) % page;
    const std::uint64_t most = std::min({size, limit, sure, longest});
    return {text, size == until_nul ? strnlen(text, most) : most};
}

// The distance between characters, place by place; a missing one is farther than any other.
std::uint64_t text_gap(std::string_view left, std::string_view right) {
    const std::size_t shared = std::min(left.size(), right.size());
    std::uint64_t gap = 256 * (std::max(left.size(), right.size()) - shared);
    for (std::size_t i = 0; i < shared; ++i)
        gap += std::abs(static_cast<unsigned char>(left[i]) - static_cast<unsigned char>(right[i]));
    return gap;
}

void list_hits() {
    Area& out = area();
    const auto branches = static_cast<std::uint32_t>(counts_end - counts_begin);
    if (out.used.hit + branches >= out.hits.size())
        return;
    Hit* const first = &out.hits[out.used.hit];
    Hit* end = first;
    std::uint64_t decisions = 0;
    for (std::uint32_t branch = 0; branch < branches; ++branch) {
        const auto [no, yes] = counts_begin[branch];
        decisions += std::uint64_t{no} + yes;
        *end = {branch, {static_cast<std::uint16_t>(no), static_cast<std::uint16_t>(yes)}};
        if ((no | yes) > UINT16_MAX) [[unlikely]]
            end->count = {static_cast<std::uint16_t>(std::min<std::uint32_t>(no, UINT16_MAX)),
                          static_cast<std::uint16_t>(std::min<std::uint32_t>(yes, UINT16_MAX))};
        end += (no | yes) != 0 ? 1 : 0;
    }
    if (wanted(distances)) {
        double* miss = &out.misses[out.used.hit];
        for (const Hit* hit = first; hit != end; ++hit, ++miss) {
            const BranchNotes& notes = out.notes[hit->branch];
            *miss = hit->count[0] != 0 && hit->count[1] != 0 ? 0 : notes.stamp == out.stamp ? notes.miss : 1;
        }
    }
    out.used.hit += end - first;
    out.cells[__pest_cell.index].decisions = decisions;
}

} // namespace

extern "C" {

void __pest_integers(const Counts* branch, std::uint64_t left, std::uint64_t right, unsigned form) {
    const std::uint64_t bias = (form & is_unsigned) != 0 ? 0 : std::uint64_t{1} << 63U;
    const bool below = (left ^ bias) < (right ^ bias);
    const std::uint64_t gap = below ? right - left : left - right;
    if (wanted(gaps) && (form & opaque) == 0)
        note_gap(branch, size_bit(gap, below), gap, left, right);
    if (wanted(distances))
        note_miss(notes_on(branch), static_cast<double>(gap), 1, form);
    if (wanted(comparisons))
        log_numbers(branch, left, right, form);
}

void __pest_reals(const Counts* branch, double left, double right, unsigned form) {
    const double gap = left == right ? 0 : left - right;
    if (wanted(gaps))
        note_gap(branch, gap_bit(left, right), doubles_between(left, right),
                 std::bit_cast<std::uint64_t>(left), std::bit_cast<std::uint64_t>(right));
    if (wanted(distances))
        note_miss(notes_on(branch), std::fabs(gap), std::numeric_limits<double>::min(), form);
    if (wanted(comparisons))
        log_numbers(branch, left, right, form);
}

void __pest_texts(const Counts* branch, const char* left, std::uint64_t left_size, const char* right,
                  std::uint64_t right_size, std::uint64_t limit, unsigned form) {
    const std::string_view second = readable(right, right_size, limit, (form & constant_right) != 0);
    const std::string_view first =
        readable(left, left_size, (form & prefix) != 0 ? second.size() : limit, false);
    BranchNotes& notes = notes_on(branch);
    const bool equal = (form & taken) != 0;
    if (wanted(gaps)) {
        const auto same = std::mismatch(first.begin(), first.end(), second.begin(), second.end());
        const auto rest = std::max(first.end() - same.first, second.end() - same.second);
        const std::uint64_t distance = equal ? 0 : std::max<std::ptrdiff_t>(rest, 1);
        note_gap(branch, size_bit(distance, false), distance, first.size(), second.size());
    }
    if (wanted(distances))
        notes.miss =
            std::min(notes.miss, equal ? 1 : std::max(static_cast<double>(text_gap(first, second)), 1.0));
    if (Comparison* comparison =
            wanted(comparisons) ? new_comparison(branch, Comparison::Kind::text, form) : nullptr) {
        for (const int side : {0, 1}) {
            const std::string_view text = side == 0 ? first : second;
            comparison->size[side] = std::min(text.size(), Comparison::max_bytes);
            std::copy_n(text.begin(), comparison->size[side], comparison->bytes[side].begin());
        }
    }
}

// The subject itself counts the case that is taken.
void __pest_switch(Counts* first, std::uint64_t value, const std::uint64_t* labels, std::uint32_t cases) {
    if (!wanted(distances | comparisons))
        return;
    bool matched = false;
    for (std::uint32_t i = 0; i < cases; ++i) {
        const bool match = value == labels[i];
        matched |= match;
        __pest_integers(first + i, value, labels[i], true_if_equal | constant_right | (match ? taken : 0));
        first[i][0] += wanted(distances) && !match ? 1 : 0;
    }
    first[cases][0] += wanted(distances) && matched ? 1 : 0;
}

void __pest_integer_result(Spread** slot, std::uint64_t value) {
    const bool negative = static_cast<std::int64_t>(value) < 0;
    const std::uint64_t magnitude = negative ? -value : value;
    std::uint64_t& largest = note_spread(slot, size_bit(magnitude, negative)).largest;
    largest = std::max(largest, magnitude);
}

void __pest_real_result(Spread** slot, double value) { note_spread(slot, size_bit(value)); }

// Only its place in the page is used, which is the same wherever a library is loaded.
void __pest_callee(Spread** slot, std::uint64_t address) {
    note_spread(slot, std::uint64_t{1} << (address % 4096 * 0x9e3779b97f4a7c15U >> 58U)).call = true;
}

// Initialisers have counted too, but they are no test's doing.
void __pest_probe_begin() {
    std::fill(counts_begin, counts_end, Counts{});
    const std::size_t branches = counts_end - counts_begin;
    if (wanted(operands))
        std::copy_n(area().watched.begin(), branches, branch_hooks);
    if (wanted(spreads))
        std::copy_n(area().watched.begin() + branches, spreads_end - spreads_begin, operation_hooks);
    if (const std::size_t site = (__pest_cell.argument >> also_watched_shift) - 1; site < branches)
        branch_hooks[site] = wanted(operands) ? 1 : 0;
    else if (site - branches < static_cast<std::size_t>(spreads_end - spreads_begin))
        operation_hooks[site - branches] = wanted(spreads) ? 1 : 0;
    ++area().stamp;
    area().cells[__pest_cell.index] = {area().used, area().used};
}

void __pest_probe_end() {
    if (wanted(hits))
        list_hits();
    area().cells[__pest_cell.index].end = area().used;
}

} // extern "C"
