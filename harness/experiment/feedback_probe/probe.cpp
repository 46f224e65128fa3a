// Linked into a subject that was compiled with the feedback pass: the hooks that its code calls, and the
// hooks around each cell that turn its counts into the lists of <pest/feedback.hpp>.
#include "experiment/feedback_probe/area.hpp"
#include "instrument/feedback_pass/protocol.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

using Counts = std::array<std::uint32_t, 2>;

// The linker marks the ends of each section.
extern Counts counts_begin[] __asm__("__start_" PEST_COUNTS_SECTION);
extern Counts counts_end[] __asm__("__stop_" PEST_COUNTS_SECTION);
extern std::uint64_t spreads_begin[] __asm__("__start_" PEST_SPREADS_SECTION);
extern std::uint64_t spreads_end[] __asm__("__stop_" PEST_SPREADS_SECTION);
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

BranchNotes& notes_on(const Counts* branch) {
    BranchNotes& notes = area().notes[branch - counts_begin];
    if (notes.stamp != area().stamp)
        notes = {{std::numeric_limits<double>::infinity(), 0}, area().stamp, 0};
    return notes;
}

// Sizes share a bit from 25 binary digits on, six to a bit, so that 64-bit values still have a slope.
std::uint64_t size_bit(std::uint64_t magnitude, bool negative) {
    static constexpr auto steps = [] {
        std::array<std::uint8_t, 65> table{};
        for (unsigned digits = 0; digits < table.size(); ++digits)
            table[digits] = digits <= 24 ? digits : 24 + (digits - 19) / 6;
        return table;
    }();
    const int step = steps[std::bit_width(magnitude)];
    return std::uint64_t{1} << (negative ? 32 - step : 32 + step);
}

// Fractions count too: a real is measured in 256ths.
std::uint64_t size_bit(double value) {
    const double scaled = std::fabs(value) * 256;
    return size_bit(scaled < 0x1p63 ? static_cast<std::uint64_t>(scaled) + (value != 0 ? 1 : 0) : UINT64_MAX,
                    value < 0);
}

// Making the operands equal changes the outcome, or else going one `step` past that does.
void note_miss(BranchNotes& notes, double gap, double step, unsigned form) {
    const bool same_if_equal = ((form & taken) != 0) == ((form & true_if_equal) != 0);
    notes.approach.miss = std::min(notes.approach.miss, same_if_equal ? gap + step : gap);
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
    for (std::uint32_t branch = 0; branch < branches; ++branch) {
        const auto [no, yes] = counts_begin[branch];
        *end = {branch, {static_cast<std::uint16_t>(no), static_cast<std::uint16_t>(yes)}};
        if ((no | yes) > UINT16_MAX) [[unlikely]]
            end->count = {static_cast<std::uint16_t>(std::min<std::uint32_t>(no, UINT16_MAX)),
                          static_cast<std::uint16_t>(std::min<std::uint32_t>(yes, UINT16_MAX))};
        end += (no | yes) != 0 ? 1 : 0;
    }
    if (wanted(distances | gaps)) {
        Approach* approach = &out.approaches[out.used.hit];
        for (const Hit* hit = first; hit != end; ++hit, ++approach) {
            const BranchNotes& notes = out.notes[hit->branch];
            *approach = notes.stamp == out.stamp ? notes.approach : Approach{1, 0};
            if (!wanted(distances) || (hit->count[0] != 0 && hit->count[1] != 0))
                approach->miss = 0;
        }
    }
    out.used.hit += end - first;
}

void list_spreads() {
    Area& out = area();
    const auto operations = static_cast<std::uint32_t>(spreads_end - spreads_begin);
    std::uint32_t used = out.used.spread;
    if (used + operations >= out.spreads.size())
        return;
    for (std::uint32_t operation = 0; operation < operations; ++operation) {
        out.spreads[used] = {operation, spreads_begin[operation]};
        used += spreads_begin[operation] != 0 ? 1 : 0;
    }
    out.used.spread = used;
}

} // namespace

extern "C" {

void __pest_integers(const Counts* branch, std::uint64_t left, std::uint64_t right, unsigned form) {
    const std::uint64_t bias = (form & is_unsigned) != 0 ? 0 : std::uint64_t{1} << 63U;
    const bool below = (left ^ bias) < (right ^ bias);
    const std::uint64_t gap = below ? right - left : left - right;
    BranchNotes& notes = notes_on(branch);
    notes.approach.gaps |= size_bit(gap, below);
    if (wanted(distances))
        note_miss(notes, static_cast<double>(gap), 1, form);
    if (wanted(comparisons))
        log_numbers(branch, left, right, form);
}

void __pest_reals(const Counts* branch, double left, double right, unsigned form) {
    const double gap = left == right ? 0 : left - right;
    BranchNotes& notes = notes_on(branch);
    notes.approach.gaps |= size_bit(gap);
    note_miss(notes, std::fabs(gap), std::numeric_limits<double>::min(), form);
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
        notes.approach.gaps |= size_bit(equal ? 0 : std::max<std::ptrdiff_t>(rest, 1), false);
    }
    if (wanted(distances))
        notes.approach.miss = std::min(
            notes.approach.miss, equal ? 1 : std::max(static_cast<double>(text_gap(first, second)), 1.0));
    if (Comparison* comparison =
            wanted(comparisons) ? new_comparison(branch, Comparison::Kind::text, form) : nullptr) {
        comparison->size[0] = first.copy(comparison->bytes[0].data(), Comparison::max_bytes);
        comparison->size[1] = second.copy(comparison->bytes[1].data(), Comparison::max_bytes);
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

void __pest_integer_result(std::uint64_t* sizes, std::uint64_t value) {
    const bool negative = static_cast<std::int64_t>(value) < 0;
    *sizes |= size_bit(negative ? -value : value, negative);
}

void __pest_real_result(std::uint64_t* sizes, double value) { *sizes |= size_bit(value); }

// Initialisers have counted too, but they are no test's doing.
void __pest_probe_begin() {
    std::fill(counts_begin, counts_end, Counts{});
    const std::size_t branches = counts_end - counts_begin;
    if (wanted(operands))
        std::copy_n(area().watched.begin(), branches, branch_hooks);
    if (wanted(spreads))
        std::copy_n(area().watched.begin() + branches, spreads_end - spreads_begin, operation_hooks);
    ++area().stamp;
    area().cells[__pest_cell.index] = {area().used, area().used};
}

void __pest_probe_end() {
    if (wanted(hits))
        list_hits();
    if (wanted(spreads))
        list_spreads();
    area().cells[__pest_cell.index].end = area().used;
}

} // extern "C"
