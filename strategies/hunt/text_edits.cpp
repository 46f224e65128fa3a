#include "text_edits.hpp"

#include "../greybox/edits.hpp"
#include "tokens.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace pest::hunt {
namespace {

constexpr std::size_t longest_text = 1U << 16U;
constexpr std::size_t dictionary_size = 1024;

std::int64_t wrapped_sum(std::int64_t a, std::int64_t b, bool subtract = false) {
    const auto step = static_cast<std::uint64_t>(b);
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + (subtract ? -step : step));
}

std::int64_t near(std::int64_t value, Random& random) {
    return random.one_in(2) ? value : wrapped_sum(value, random.one_in(2) ? 1 : -1);
}

struct Editor {
    std::string& text;
    std::string_view donor;
    const Dictionary& dictionary;
    Random& random;

    std::int64_t other_number() { return number_in(find_token(text, Letter::digit, random)->of(text)); }

    std::int64_t constant() {
        return dictionary.numbers.empty() ? 0 : near(random.pick(dictionary.numbers), random);
    }

    std::int64_t number_for(std::int64_t old) {
        switch (random.index(9)) {
        case 0:
            return wrapped_sum(old, 1, random.one_in(2));
        case 1:
            return wrapped_sum(old, std::int64_t{1} << random.index(std::bit_width(old | 15ULL)),
                               random.one_in(2));
        case 2:
            return near(other_number(), random);
        case 3: {
            const std::int64_t first = other_number();
            const std::int64_t second = other_number();
            return wrapped_sum(first, second, random.one_in(2));
        }
        case 4:
            return random.integer(-1, 9);
        case 5:
            return random.one_in(2)
                       ? near(std::int64_t{1} << (8 << random.index(3)) >> random.index(2), random)
                       : greybox::edge_value({0, INT64_MAX}, random);
        case 6: // the same value to a variable that is too narrow
            return wrapped_sum(old, std::int64_t{1} << (8 << random.index(3)));
        default:
            return constant();
        }
    }

    void change_number() {
        if (const auto digits = find_token(text, Letter::digit, random))
            write_number(text, *digits, number_for(number_in(digits->of(text))));
        else
            change_token();
    }

    // A name taken from elsewhere in the same test makes two things one, which few generators do.
    void change_token() {
        const Piece old = token_at(text, random.index(text.size()));
        const std::size_t kind = random.index(4);
        const std::string_view from = kind == 0 ? donor : text;
        if (kind == 1 && !dictionary.words.empty())
            text.replace(old.begin, old.size, random.pick(dictionary.words));
        else if (const auto other = find_token(from, letter_of(text[old.begin]), random))
            text.replace(old.begin, old.size, std::string(other->of(from)));
    }

    char byte_for(char old) {
        switch (random.index(6)) {
        case 0:
            return static_cast<char>(random.one_in(3) ? old ^ 0x20 : old + (random.one_in(2) ? 1 : -1));
        case 1:
            return static_cast<char>(random.one_in(4) ? random.index(256) : random.integer(' ', '~'));
        case 2:
            return static_cast<char>(constant());
        case 3:
            return donor.empty() ? old : random.pick(donor);
        default:
            return random.pick(text);
        }
    }

    // A letter for a letter, or a digit for a digit, more often leaves the test well-formed.
    char byte_like(char old) {
        const std::string_view from = random.one_in(2) ? donor : text;
        const auto token = find_token(from, letter_of(old), random);
        return token ? from[token->begin + random.index(token->size)] : old;
    }

    void change_byte() {
        const std::size_t place = random.index(text.size());
        const std::size_t kind = random.index(16);
        if (kind < 3)
            text[place] = byte_for(text[place]);
        else if (kind < 6)
            text.insert(place + kind % 2, 1, byte_for(text[place]));
        else if (kind == 6)
            text.erase(place, random.one_in(4) ? text.size() : 1);
        else if (kind == 7)
            text.erase(token_at(text, place).begin, token_at(text, place).size);
        else if (kind < 13)
            text[place] = byte_like(text[place]);
        else
            std::swap(text[place], text[std::min(place + 1 + random.index(3), text.size() - 1)]);
    }

    // Before some other place where the item's own separator stands, or at the end.
    void insert_item(const std::string& item) {
        if (!item.empty())
            text.insert(std::min(text.find(item[0], random.index(text.size() + 1)), text.size()), item);
    }

    void change_items() {
        const Piece item = random_item(text, random);
        const std::string copy(item.of(text));
        const std::size_t kind = random.index(6);
        if (kind < 2)
            text.erase(item.begin, item.size);
        if (kind == 1 || kind == 2)
            insert_item(copy);
        if (kind == 3)
            text.insert(item.begin, copy);
        if (kind >= 4)
            insert_item(std::string(random_item(donor, random).of(donor)));
    }

    // This test's beginning sets the scene for the donor's end.
    void cross_over() {
        const Piece item = random_item(donor, random);
        if (item.size == 0)
            return;
        const std::size_t place =
            text.rfind(donor[item.begin], random.one_in(2) ? text.npos : random.index(text.size()));
        text.replace(std::min(place, text.size()), text.npos, donor.substr(item.begin));
    }

    // Limits on counts and lengths lie far beyond what single edits reach.
    void repeat_piece() {
        const Piece piece =
            random.one_in(3) ? Piece{random.index(text.size()), 1} : random_item(text, random);
        std::int64_t times = constant() - random.integer(0, 2);
        if (times < 2 || times > 300 || random.one_in(2))
            times = random.integer(2, 4 << random.index(4));
        repeat(text, piece, times, random);
    }

    // The copies may be numbered, since a table takes each name only once.
    static void repeat(std::string& text, Piece piece, std::int64_t times, Random& random) {
        std::string item(piece.of(text));
        const Letter kind = random.one_in(2) ? Letter::digit : Letter::alphabetic;
        const auto varied = random.one_in(2) ? find_token(item, kind, random) : std::nullopt;
        std::string copies;
        for (std::int64_t i = 1; i <= times && copies.size() < longest_text; ++i) {
            std::string copy = item;
            if (varied && kind == Letter::digit)
                write_number(copy, *varied, wrapped_sum(number_in(varied->of(item)), i));
            else if (varied)
                copy.insert(varied->end(),
                            {static_cast<char>('a' + i / 26 % 26), static_cast<char>('a' + i % 26)});
            copies += copy;
        }
        text.insert(piece.end(), copies);
    }
};

// One of the places where `old` stands.
bool replace_one(std::string& text, std::string_view old, std::string_view with, Random& random) {
    std::size_t place = text.find(old, random.index(text.size() + 1));
    if (place == text.npos)
        place = text.find(old);
    if (place != text.npos)
        text.replace(place, old.size(), with);
    return place != text.npos;
}

// As a byte, or as a binary field of either order.
bool replace_binary(std::string& text, std::int64_t old, std::int64_t with, Random& random) {
    for (const std::size_t size : {1, 2, 4, 8}) {
        const auto fits = [&](std::int64_t value) {
            return size == 8 || (value >> 8 * size) == 0 || (value >> (8 * size - 1)) == -1;
        };
        if (!fits(old) || !fits(with))
            continue;
        std::string before(reinterpret_cast<const char*>(&old), size);
        std::string after(reinterpret_cast<const char*>(&with), size);
        if (replace_one(text, before, after, random))
            return true;
        std::reverse(before.begin(), before.end());
        std::reverse(after.begin(), after.end());
        if (size > 1 && replace_one(text, before, after, random))
            return true;
    }
    return false;
}

bool replace_decimal(std::string& text, std::int64_t old, std::int64_t with, Random& random) {
    std::optional<Piece> chosen;
    std::size_t matches = 0;
    for (std::size_t place = 0; place < text.size(); ++place) {
        if (letter_of(text[place]) != Letter::digit)
            continue;
        const Piece digits = token_at(text, place);
        if (number_in(digits.of(text)) == wrapped_sum(0, old, old < 0) && random.one_in(++matches))
            chosen = digits;
        place = digits.end();
    }
    if (chosen)
        write_number(text, *chosen, wrapped_sum(0, with, old < 0));
    return chosen.has_value();
}

void equate_integers(std::string& text, std::int64_t old, std::int64_t with, Random& random) {
    const bool decimal_first = !random.one_in(4);
    if (decimal_first && replace_decimal(text, old, with, random))
        return;
    if (!random.one_in(4) && replace_binary(text, old, with, random))
        return;
    // The operand is computed: it may be a count, or follow some number of the test.
    const std::int64_t difference = wrapped_sum(with, old, true);
    const auto digits = find_token(text, Letter::digit, random);
    if (difference > 0 && difference <= 4096 && !text.empty() && (!digits || random.one_in(2))) {
        const Piece piece =
            random.one_in(3) ? Piece{random.index(text.size()), 1} : random_item(text, random);
        Editor::repeat(text, piece, difference, random);
    } else if (digits) {
        write_number(text, *digits, wrapped_sum(number_in(digits->of(text)), difference, random.one_in(3)));
    }
}

std::string shortest_decimal(double value) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

} // namespace

void Dictionary::learn(const Comparison& comparison) {
    if (comparison.kind == Comparison::Kind::integer && comparison.constant) {
        if (numbers.size() < dictionary_size && known_numbers_.insert(comparison.integer(1)).second)
            numbers.push_back(comparison.integer(1));
    } else if (comparison.kind == Comparison::Kind::text && words.size() < dictionary_size) {
        if (!known_words_.contains(comparison.text(1)))
            words.push_back(*known_words_.emplace(comparison.text(1)).first);
    }
}

void edit_text(std::string& text, std::string_view donor, const Dictionary& dictionary, Random& random) {
    if (text.empty() || text.size() > longest_text) {
        text = donor;
        return;
    }
    Editor editor{text, donor, dictionary, random};
    const std::size_t kind = random.index(36);
    if (kind < 10)
        editor.change_number();
    else if (kind < 14)
        editor.change_token();
    else if (kind < 23)
        editor.change_byte();
    else if (kind < 31)
        editor.change_items();
    else if (kind < 32)
        editor.repeat_piece();
    else
        editor.cross_over();
}

void equate_in_text(std::string& text, const Comparison& comparison, Random& random) {
    const int from = comparison.constant || random.one_in(2) ? 0 : 1;
    if (text.size() > longest_text)
        return;
    if (comparison.kind == Comparison::Kind::integer)
        equate_integers(text, comparison.integer(from), near(comparison.integer(1 - from), random), random);
    else if (comparison.kind == Comparison::Kind::text)
        replace_one(text, comparison.text(from), comparison.text(1 - from), random);
    else
        replace_one(text, shortest_decimal(comparison.real(from)),
                    shortest_decimal(comparison.real(1 - from)), random);
}

} // namespace pest::hunt
