#include "control.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

namespace control {
namespace {

template <class Number> std::optional<Number> whole_number(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string folded(std::string text) {
    for (char& letter : text)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return text;
}

std::optional<std::uint64_t> real_bits(const std::string& word, int bits) {
    char* end = nullptr;
    errno = 0;
    const double real = bits == 32 ? std::strtof(word.c_str(), &end) : std::strtod(word.c_str(), &end);
    if (end != word.c_str() + word.size() || word.find_first_of("xX") != word.npos ||
        (errno != 0 && std::isinf(real)))
        return std::nullopt;
    std::uint64_t pattern = 0;
    std::memcpy(&pattern, &real, sizeof real);
    return pattern;
}

std::optional<std::uint64_t> field_bits(const std::string& word, const Field& field) {
    if (field.kind == 'f')
        return real_bits(word, field.bits);
    const int shift = field.bits - 1;
    if (const auto number = whole_number<std::int64_t>(word);
        field.kind == 'i' && number && (*number >> shift == 0 || *number >> shift == -1))
        return *number;
    if (const auto number = whole_number<std::uint64_t>(word);
        field.kind == 'u' && number && *number >> shift <= 1)
        return number;
    if (const auto exact = field.names.find(word); exact != field.names.end())
        return exact->second;
    for (const auto& [name, value] : field.names)
        if (folded(name) == folded(word))
            return value;
    return std::nullopt;
}

// Eight bytes for each parameter.
bool read_fields(Input& input) {
    std::string test = input.test;
    std::replace(test.begin(), test.end(), ',', ' ');
    std::istringstream words(test);
    std::string word;
    for (const Field& field : settings.fields) {
        const std::optional<std::uint64_t> bits = words >> word ? field_bits(word, field) : std::nullopt;
        if (!bits)
            return false;
        input.request.append(reinterpret_cast<const char*>(&*bits), sizeof *bits);
    }
    return settings.fields.empty() || !(words >> word);
}

// A test is the program's standard input, unless it starts with the mark below. Then it is records, each a
// letter, a length, a colon and that many bytes: an argument, the input, a file's name or that file.
bool read_program_test(Input& input) {
    constexpr std::string_view mark("\0pest\n", 6);
    std::string_view rest = input.test;
    if (rest.substr(0, mark.size()) != mark) {
        input.standard_input = rest;
        return true;
    }
    std::string name;
    for (rest.remove_prefix(mark.size()); !rest.empty();) {
        const std::size_t colon = rest.find(':', 1);
        const auto size =
            colon == rest.npos ? std::nullopt : whole_number<std::size_t>(rest.substr(1, colon - 1));
        if (!size || *size > rest.size() - colon - 1)
            return false;
        const std::string bytes(rest.substr(colon + 1, *size));
        const bool is_word = bytes.find('\0') == bytes.npos;
        if (rest[0] == 'a' && is_word)
            input.arguments.push_back(bytes);
        else if (rest[0] == 'i')
            input.standard_input = bytes;
        else if (rest[0] == 'n' && is_word && !bytes.empty() && bytes[0] != '/')
            input.files[name = bytes];
        else if (rest[0] == 'f' && !name.empty())
            input.files[name] = bytes;
        else
            return false;
        rest.remove_prefix(colon + 1 + *size);
    }
    return true;
}

} // namespace

std::optional<Input> get_input(const std::string& test) {
    Input input;
    input.test = test;
    bool fits = test.size() <= settings.longest_test;
    if (settings.form == Settings::numbers)
        fits = fits && read_fields(input);
    else if (settings.form == Settings::program)
        fits = fits && read_program_test(input);
    else
        input.request = test;
    if (!fits || (settings.form == Settings::c_string && test.find('\0') != test.npos))
        return std::nullopt;
    return input;
}

} // namespace control
