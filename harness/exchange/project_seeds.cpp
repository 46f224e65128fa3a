#include "exchange/project_seeds.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/module_files.hpp"
#include "generate/dictionary_file.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

constexpr std::size_t most_seeds = 10'000;
constexpr std::size_t longest_seed = std::size_t{64} << 10U;

bool belongs_to_tests(const fs::path& file) {
    const std::string path = lower_case(file.string());
    const auto has = [&](std::string_view word) { return path.find(word) != path.npos; };
    return std::ranges::any_of(split_words("test fuzz corpus seed example sample fixture resource"), has) &&
           std::ranges::none_of(file, is_stray_file);
}

// Takes what follows a backslash from `text`, and appends what it stands for.
void append_escape(std::string_view& text, std::string& value) {
    constexpr std::string_view letters = "abfnrtv";
    constexpr std::string_view controls = "\a\b\f\n\r\t\v";
    const bool hexadecimal = text[0] == 'x';
    const std::string_view digits = hexadecimal ? text.substr(1) : text.substr(0, 3);
    unsigned byte = 0;
    const char* end = std::from_chars(digits.begin(), digits.end(), byte, hexadecimal ? 16 : 8).ptr;
    if (end != digits.begin()) {
        value += static_cast<char>(byte);
        text = {end, text.end()};
        return;
    }
    if (const std::size_t letter = letters.find(text[0]); letter != letters.npos)
        value += controls[letter];
    else if (text[0] != '\n')
        value += text[0];
    text.remove_prefix(1);
}

std::optional<std::string> literal_value(std::string_view token) {
    if (token.size() < 2 || !token.ends_with('"'))
        return std::nullopt;
    if (!token.starts_with('"')) { // R"delimiter(...)delimiter"
        const std::size_t open = token.find('(') + 1;
        return std::string(token.substr(open, token.rfind(')') - open));
    }
    std::string value;
    for (std::string_view text = token.substr(1, token.size() - 2); !text.empty();) {
        const char first = text[0];
        text.remove_prefix(1);
        if (first == '\\' && !text.empty())
            append_escape(text, value);
        else
            value += first;
    }
    return value;
}

} // namespace

std::vector<std::string> string_literals(std::string_view source) {
    std::vector<std::string> values;
    std::string_view before;
    for (const std::string_view token : c_tokens(source)) {
        const std::optional<std::string> value = before == "include" ? std::nullopt : literal_value(token);
        if (value && before.ends_with('"') && !values.empty())
            values.back() += *value;
        else if (value)
            values.push_back(*value);
        before = token;
    }
    return values;
}

ProjectSeeds project_seeds(const GitRepository& repository) {
    std::vector<fs::path> paths;
    std::vector<std::string> ids;
    for (const auto& [path, id] : repository.files())
        if (belongs_to_tests(path)) {
            paths.push_back(path);
            ids.push_back(id);
        }
    ProjectSeeds seeds;
    std::vector<std::string> data;
    std::vector<std::string> strings;
    std::size_t next = 0;
    for (const std::optional<std::string>& text : repository.contents(ids)) {
        const fs::path& path = paths[next++];
        if (!text)
            continue;
        if (is_source_file(path) || is_header_file(path)) {
            std::ranges::move(string_literals(*text), std::back_inserter(strings));
        } else if (path.extension() != ".dict") {
            data.push_back(*text);
        } else {
            try {
                std::ranges::move(parse_dictionary(*text, path), std::back_inserter(seeds.words));
            } catch (const Error& error) {
                seeds.warnings.push_back(fmt::format("{}; the file is not used", error.what()));
            }
        }
    }
    std::set<std::string_view> seen;
    for (const std::vector<std::string>* inputs : {&data, &strings})
        for (const std::string& input : *inputs)
            if (input.size() <= longest_seed && seen.insert(input).second)
                seeds.inputs.push_back(input);
    if (seeds.inputs.size() > most_seeds) {
        seeds.warnings.push_back(
            fmt::format("the project's tests hold {} inputs, and the first {} are the seeds",
                        seeds.inputs.size(), most_seeds));
        seeds.inputs.resize(most_seeds);
    }
    return seeds;
}

} // namespace pest
