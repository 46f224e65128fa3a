// Edits that drop, move, copy and exchange the larger pieces of a text.
#include "editor.hpp"

#include <algorithm>
#include <cmath>

namespace pest::hunt {
namespace {

// Usually one.
std::size_t some_items(Editor& editor) { return editor.percent(60) ? 1 : any_size(15, editor.random); }

Piece own_items(Editor& editor, char separator, std::size_t count) {
    return items_at(editor.text, editor.place(), separator, count);
}

// The donor may end its statements in the other usual way.
std::string donor_items(Editor& editor, char separator, std::size_t count) {
    if ((separator == '\n' || separator == ';') && editor.donor.find(separator) == editor.donor.npos)
        separator = separator == ';' ? '\n' : ';';
    // Of a few, the one whose first word is the least used, if it is used at all.
    std::string_view chosen;
    double least_uses = HUGE_VAL;
    for (std::size_t tries = any_size(7, editor.random); tries > 0; --tries) {
        const std::size_t place = editor.random.index(editor.donor.size());
        const std::string_view items = items_at(editor.donor, place, separator, count).of(editor.donor);
        const auto word = find_letter(items, alphabet, 0);
        const double uses =
            word ? editor.dictionary.uses_in_a_test(run_at(items, *word, names).of(items)) : 0;
        if (const double rank = uses > 0.02 ? uses : 1e9; rank < least_uses) {
            chosen = items;
            least_uses = rank;
        }
    }
    return std::string(chosen);
}

void erase_items(Editor& editor, Piece items) {
    const bool last = items.end() == editor.text.size();
    editor.replace(last && items.begin > 0 ? Piece{items.begin - 1, items.size + 1}
                                           : Piece{items.begin, items.size + 1},
                   "");
}

// What comes last sees the state that all the rest has set up.
void insert_items(Editor& editor, const std::string& items, char separator, unsigned percent_at_end) {
    const std::string& text = editor.text;
    if (!text.empty() && !editor.percent(percent_at_end)) {
        const Piece beside = own_items(editor, separator, 1);
        if (editor.percent(30))
            return editor.insert(beside.begin, items + separator);
        return editor.insert(beside.end(), separator + items);
    }
    editor.insert(text.size(),
                  text.empty() || text.back() == separator ? items + separator : separator + items);
}

// The place in `from` whose bytes before it are most like those before `at`, among a few.
std::optional<std::size_t> like_place(std::string_view text, std::size_t at, std::string_view from,
                                      Random& random) {
    if (at == 0)
        return 0;
    std::optional<std::size_t> best;
    std::size_t best_length = 0;
    for (std::size_t tries = 1 + random.index(4); tries > 0; --tries) {
        const auto found = find_round(from, text.substr(at - 1, 1), random.index(from.size()));
        if (!found)
            break;
        std::size_t length = 1;
        while (length < std::min({at, *found + 1, std::size_t{8}}) &&
               text[at - 1 - length] == from[*found - length])
            ++length;
        if (length > best_length && (from.data() != text.data() || *found + 1 != at)) {
            best = *found + 1;
            best_length = length;
        }
    }
    return best;
}

} // namespace

void edit_items(Editor& editor) {
    const char separator = editor.separator();
    const std::size_t count = some_items(editor);
    const std::size_t kind = editor.random.index(20);
    if (kind < 7)
        return insert_items(editor, donor_items(editor, separator, count), separator, 0);
    const Piece items = own_items(editor, separator, count);
    if (kind < 10)
        return editor.replace(items, donor_items(editor, separator, 1));
    const std::string copy(items.of(editor.text));
    if (kind < 15)
        erase_items(editor, items);
    if (kind >= 18)
        editor.insert(items.end(), separator + copy);
    else if (kind >= 13)
        insert_items(editor, copy, separator, 40);
}

void append_items(Editor& editor) {
    const char separator = editor.separator();
    if (editor.percent(20))
        return insert_items(editor, donor_items(editor, separator, 32), separator, 100);
    for (std::size_t more = 1 + editor.random.index(4); more > 0; --more) {
        insert_items(editor, donor_items(editor, separator, some_items(editor) / 2 + 1), separator, 100);
        if (more > 1)
            editor.donor = editor.other_donor();
    }
}

// Two small tests that each show one rare thing make one that shows both: one within the other, or the end of
// one, where it went wrong, in place of the other's.
void combine(Editor& editor) {
    Random& random = editor.random;
    std::string inner(editor.donor);
    if (editor.percent(40))
        std::swap(inner, editor.text);
    const std::string& text = editor.text;
    const char separator = editor.separator();
    const std::size_t kind = random.index(10);
    if (kind < 5) {
        if (inner.back() == separator)
            inner.pop_back();
        insert_items(editor, inner, separator, 30);
    } else if (kind < 7) {
        const std::size_t place = editor.place();
        const Piece from = token_at(inner, any_size(inner.size(), random) - 1, random);
        editor.replace(bracketed_at(text, place).value_or(token_at(text, place, random)),
                       inner.substr(from.begin));
    } else {
        const std::size_t tokens = any_size(3, random);
        const auto tail_of = [&](std::string_view whole) {
            std::size_t begin = whole.size();
            for (std::size_t left = tokens; left > 0 && begin > 0;
                 left -= is_in(blanks, whole[begin]) ? 0 : 1)
                begin = run_at(whole, begin - 1, kind == 7 ? fields : names).begin;
            return begin;
        };
        editor.replace({tail_of(text), text.size()}, inner.substr(tail_of(inner)));
    }
}

// Exchanges a stretch for one that has the same bytes on either side, which any grammar is likely to allow.
void splice(Editor& editor) {
    Random& random = editor.random;
    const std::string_view text = editor.text;
    const std::string_view from = editor.percent(25) ? text : editor.donor;
    const std::size_t place = editor.place();
    if (const auto group = bracketed_at(text, editor.place_of(signs).value_or(place));
        group && editor.percent(50)) {
        const auto opener = find_round(from, text.substr(group->begin, 1), random.index(from.size()));
        if (const auto other = opener ? bracketed_at(from, *opener) : std::nullopt)
            return editor.replace(editor.percent(70) ? *group : Piece{place, 1},
                                  std::string(other->of(from)));
    }
    const std::size_t begin = editor.percent(70) ? token_at(text, place, random).begin : place;
    const std::size_t source = like_place(text, begin, from, random).value_or(random.index(from.size()));
    if (editor.percent(15))
        return editor.replace({begin, text.size() - begin}, std::string(from.substr(source)));
    if (editor.percent(10))
        return editor.replace({0, begin}, std::string(from.substr(0, source)));
    if (editor.percent(20))
        return editor.insert(begin, std::string(from.substr(source, any_size(7, random))));
    std::size_t end = std::min(begin + any_size(15, random), text.size());
    if (end < text.size() && editor.percent(80))
        end = token_at(text, end - 1, random).end();
    const std::size_t source_end =
        end < text.size() ? from.find(text[end], source + random.index(2)) : from.size();
    const std::size_t size = source_end == from.npos ? any_size(7, random) : source_end - source;
    editor.replace({begin, end - begin}, std::string(from.substr(source, size)));
}

// A short test runs sooner, and an edit of it more often lands where it matters.
void shrink_text(Editor& editor) {
    Random& random = editor.random;
    const std::string& text = editor.text;
    const std::size_t place = random.index(text.size());
    const std::size_t kind = random.index(10);
    const auto digit = kind < 2 ? find_letter(text, digits, place) : std::nullopt;
    if (digit) {
        const Numeral numeral = numeral_at(text, *digit);
        const Wide step =
            any_size(static_cast<std::uint64_t>(numeral.value < 0 ? -numeral.value : numeral.value), random);
        editor.rewrite(numeral, editor.percent(25) ? 1 : numeral.value + (numeral.value < 0 ? step : -step));
    } else if (kind < 4) {
        editor.replace({place, any_size(text.size() - place, random)}, "");
    } else {
        const char separator = editor.separator();
        const std::size_t count = std::count(text.begin(), text.end(), separator) + 1;
        const Piece items = items_at(text, place, separator, kind < 6 ? count : any_size(count, random));
        erase_items(editor, items);
    }
}

} // namespace pest::hunt
