#include "generate/dictionary_file.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "suites/suite_lines.hpp"

#include <algorithm>

namespace pest {
namespace {

std::optional<std::string> unescaped_word(std::string_view text) {
    std::string word;
    for (; !text.empty(); text.remove_prefix(1)) {
        unsigned byte = 0;
        if (text[0] != '\\') {
            word += text[0];
        } else if (text.starts_with("\\\\") || text.starts_with("\\\"")) {
            text.remove_prefix(1);
            word += text[0];
        } else if (text.size() >= 4 && text[1] == 'x' &&
                   std::from_chars(text.data() + 2, text.data() + 4, byte, 16).ptr == text.data() + 4) {
            text.remove_prefix(3);
            word += static_cast<char>(byte);
        } else {
            return std::nullopt;
        }
    }
    return word;
}

} // namespace

std::vector<std::string> parse_dictionary(std::string_view bytes, const std::string& file_name) {
    std::string text = decoded_text(std::string(bytes));
    if (text.find('\n') == text.npos) // or a comment would run to the end of a file with CR line endings
        std::ranges::replace(text, '\r', '\n');
    std::vector<std::string> words;
    std::size_t number = 0;
    for (std::string_view line : split_lines(text)) {
        ++number;
        line = trim(line);
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::size_t quote = line.find('"');
        if (!line.ends_with('"') || quote + 1 == line.size())
            fail(R"({}:{}: expected a word in straight double quotes, such as "while" or name="while")",
                 file_name, number);
        const std::optional<std::string> word =
            unescaped_word(line.substr(quote + 1, line.size() - quote - 2));
        if (!word)
            fail(R"({}:{}: a dictionary has only the escapes \\, \" and \xNN)", file_name, number);
        if (!word->empty())
            words.push_back(*word);
    }
    return words;
}

std::string format_dictionary(const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words) {
        text += '"';
        for (const unsigned char byte : word)
            text += byte < ' ' || byte > '~' || byte == '"' || byte == '\\'
                        ? fmt::format("\\x{:02x}", byte)
                        : std::string(1, static_cast<char>(byte));
        text += "\"\n";
    }
    return text;
}

} // namespace pest
