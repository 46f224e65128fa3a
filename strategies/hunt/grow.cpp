#include "editor.hpp"

#include <algorithm>

namespace pest::hunt {
namespace {

// A name for each copy, since a table takes each only once. Numbers count on, and words get a suffix.
std::string copy_name(std::string_view name, std::size_t copy, bool in_letters) {
    if (copy == 0)
        return std::string(name);
    if (is_in(digits, name.back()) && (!in_letters || is_in(digits, name[0]))) {
        const Numeral numeral = numeral_at(name, name.size() - 1);
        return std::string(name.substr(0, numeral.piece.begin)) + numeral.spelling_of(numeral.value + copy);
    }
    std::string result(name.substr(0, 4));
    const char first = name[0] >= 'A' && name[0] <= 'Z' ? 'A' : 'a';
    for (; copy > 0; copy /= 26)
        result += static_cast<char>(first + copy % 26);
    return result;
}

// Some of the numbers and names of a piece, in order; keywords seldom.
std::vector<Piece> names_to_vary(std::string_view piece, Editor& editor) {
    const unsigned share_of_names = editor.percent(60) ? 100 : 50;
    const unsigned share_of_numbers = editor.percent(60) ? 0 : 50;
    const std::uint64_t seed = editor.random();
    std::vector<Piece> chosen;
    for (std::size_t at = 0; at < piece.size(); ++at) {
        if (!is_in(names, piece[at]))
            continue;
        const Piece name = run_at(piece, at, names);
        const std::string_view word = name.of(piece);
        const bool first = at <= 2 || piece[at - 1] == piece[0];
        const unsigned share = is_in(digits, word[0])               ? share_of_numbers
                               : editor.dictionary.is_keyword(word) ? (first ? 2 : 25)
                                                                    : share_of_names;
        if (Random alike(seed + std::hash<std::string_view>()(word)); percent(share, alike))
            chosen.push_back(name);
        at = name.end();
    }
    return chosen;
}

// Each copy may have names of its own, and one of them may be another's in the copy before, which makes a
// chain.
std::string copies_of(const std::string& piece, std::size_t times, Editor& editor) {
    times = std::min(times, longest_text / piece.size());
    const std::vector<Piece> varied = piece.size() > 1 && times <= 1100 && editor.percent(60)
                                          ? names_to_vary(piece, editor)
                                          : std::vector<Piece>();
    const bool chained = varied.size() > 1 && editor.percent(40);
    const std::string_view link = chained ? editor.random.pick(varied).of(piece) : "";
    const std::string_view linked = chained ? editor.random.pick(varied).of(piece) : "";
    const bool in_letters = editor.percent(20);
    std::string copies;
    for (std::size_t copy = 1; copy <= times; ++copy) {
        std::size_t copied = 0;
        for (const Piece name : varied) {
            const std::string_view old = name.of(piece);
            copies.append(piece, copied, name.begin - copied);
            copies += old == link && link != linked ? copy_name(linked, copy - 1, in_letters)
                                                    : copy_name(old, copy, in_letters);
            copied = name.end();
        }
        copies.append(piece, copied);
    }
    return copies;
}

// Repeats two pieces alike: what opens and what closes, or what does and what undoes.
void repeat_both(Editor& editor, Piece first, Piece second, std::size_t times) {
    const std::string& text = editor.text;
    times = std::min(times, longest_text / (first.size + second.size));
    std::string opening;
    std::string closing;
    for (; times > 0; --times) {
        opening += first.of(text);
        closing += second.of(text);
    }
    editor.insert(second.begin, closing);
    editor.insert(first.begin, opening);
}

// A bracket, with the name before it or the blank within it.
bool nest(Editor& editor, std::size_t times) {
    const std::string& text = editor.text;
    const auto sign = editor.place_of(signs);
    const auto group = sign ? bracketed_at(text, *sign) : std::nullopt;
    if (!group)
        return false;
    Piece opener{group->begin, group->size > 2 && text[group->begin + 1] == ' ' ? 2U : 1U};
    const Piece closer{group->end() - opener.size, opener.size};
    if (editor.percent(30)) {
        opener.size = std::max(opener.size, any_size(group->size - 1, editor.random));
        opener.size = std::min(opener.size, closer.begin - opener.begin);
    }
    if (opener.begin > 0 && editor.percent(50)) {
        const std::size_t begin = run_at(text, opener.begin - 1, names).begin;
        opener = {begin, opener.end() - begin};
    }
    repeat_both(editor, opener, closer, times);
    return true;
}

// Each run of items is repeated with the separator that follows it.
bool nest_items(Editor& editor, std::size_t times) {
    std::string& text = editor.text;
    const char separator = editor.separator();
    if (text.back() != separator)
        text += separator;
    Piece first = items_at(text, editor.random.index(text.size()), separator, any_size(3, editor.random));
    if (++first.size + first.begin >= text.size())
        return false;
    Piece second = items_at(text, editor.random.integer(first.end(), text.size() - 1), separator,
                            editor.percent(75) ? 1 : 2);
    ++second.size;
    repeat_both(editor, first, second, times);
    return true;
}

// As many whole copies of some items as fit.
void fill_by(Editor& editor, std::size_t bytes) {
    const char separator = editor.separator();
    const Piece items = items_at(editor.text, editor.place(), separator, any_size(7, editor.random));
    editor.insert(items.end(), copies_of(separator + std::string(items.of(editor.text)),
                                         bytes / (items.size + 1), editor));
}

} // namespace

void grow_by(Editor& editor, std::size_t times) {
    const std::string& text = editor.text;
    if ((editor.percent(25) && nest(editor, times)) || (editor.percent(20) && nest_items(editor, times)))
        return;
    const std::size_t kind = editor.random.index(10);
    Piece piece{editor.place(), 1};
    std::string repeated;
    if (kind == 2) {
        piece = editor.percent(50) ? token_at(text, piece.begin, editor.random)
                                   : Piece{piece.begin, any_size(7, editor.random)};
        piece = bracketed_at(text, piece.begin).value_or(piece);
    } else if (kind == 3 && editor.last.spot.size != 0 && editor.last.spot.end() <= text.size()) {
        piece = editor.last.spot;
    } else if (kind >= 3) {
        const char separator = editor.separator();
        if (editor.percent(10))
            return editor.insert(items_at(text, piece.begin, separator).end(),
                                 std::string(std::min(times, longest_text), separator));
        piece =
            items_at(text, piece.begin, separator, editor.percent(60) ? 1 : any_size(15, editor.random) + 1);
        repeated = separator;
    }
    repeated += piece.of(text);
    const std::size_t end = std::min(piece.end(), text.size());
    editor.insert(end, copies_of(repeated, times, editor));
    // The last copy is the one to repeat again, or to alter.
    const std::size_t size = std::min(repeated.size(), editor.last.spot.size);
    editor.last.spot = {editor.last.spot.end() - size, size};
}

void grow(Editor& editor) { grow_by(editor, any_size(editor.percent(75) ? 7 : 31, editor.random)); }

void grow_large(Editor& editor) {
    Random& random = editor.random;
    if (const std::int64_t limit = editor.dictionary.limits.pick(random);
        limit > std::ssize(editor.text) + 256 && editor.percent(50) && random.one_in(1 + limit / 4096))
        return fill_by(editor, limit - editor.text.size() - random.index(2));
    const std::size_t kind = random.index(20);
    std::int64_t times = 256 + static_cast<std::int64_t>(any_size(255, random));
    if (kind < 7)
        times = editor.dictionary.limits.pick(random) - random.integer(-1, 2);
    else if (kind < 17)
        times = (std::int64_t{16} << random.index(5)) - random.integer(0, 2);
    else if (kind == 17)
        times = 65536 - random.integer(0, 2);
    if (times < 1 || (times > 512 && !random.one_in(times / 512)))
        times = random.integer(8, 64);
    grow_by(editor, times);
}

// With bytes that a program is likely to pass over, or with items, the last of them cut short.
void pad_by(Editor& editor, std::size_t bytes) {
    const std::string& text = editor.text;
    const std::size_t place = editor.place();
    const char separator = editor.separator();
    const Piece item = items_at(text, place, separator);
    if (editor.percent(30)) {
        std::string padding =
            copies_of(separator + std::string(item.of(text)), bytes / (item.size + 1), editor);
        padding.resize(bytes, editor.percent(50) ? separator : ' ');
        return editor.insert(item.end(), padding);
    }
    if (editor.percent(35))
        return editor.insert(place, std::string(bytes, text[place]));
    editor.insert(editor.percent(50) ? item.end() : text.size(),
                  std::string(bytes, editor.percent(50) ? separator : ' '));
}

} // namespace pest::hunt
