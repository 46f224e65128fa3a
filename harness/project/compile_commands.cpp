#include "project/compile_commands.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "corpus/c_tokens.hpp"
#include "corpus/module_files.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pest/program_test.hpp>

namespace pest {
namespace {

// The rest are about warnings, optimisation and output, or are another compiler's.
constexpr std::array meaningful_with_value{"-D",      "-U",         "-I",       "-isystem",
                                           "-iquote", "-idirafter", "-include", "-imacros"};
constexpr std::array meaningful_prefixes{
    "-std=",          "--std=",          "-ansi",           "-pthread",      "-march=",       "-msse",
    "-mssse",         "-mavx",           "-mbmi",           "-mpopcnt",      "-maes",         "-mpclmul",
    "-mfma",          "-fsigned-char",   "-funsigned-char", "-fshort-enums", "-fshort-wchar", "-fcommon",
    "-fgnu89-inline", "-fms-extensions", "-fpack-struct",   "-fchar8_t",     "-fno-char8_t"};

std::vector<std::string> command_words(std::string_view command, const fs::path& file) {
    const ProgramTest parsed = unpack(command);
    if (!parsed.problem.empty())
        fail("{}: a command cannot be read: {}", file.string(), parsed.problem);
    return parsed.arguments;
}

void add_meaningful_flags(const std::vector<std::string>& words, const fs::path& folder,
                          std::vector<std::string>& flags) {
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const auto begins = [&](std::string_view prefix) { return word.starts_with(prefix); };
        if (word.starts_with('@')) {
            std::string listed = read_file(folder / word.substr(1));
            std::ranges::replace(listed, '\n', ' ');
            add_meaningful_flags(command_words(listed, folder / word.substr(1)), folder, flags);
        } else if (word == "-Xclang" && at + 3 < words.size() && words[at + 1] == "-include" &&
                   words[at + 2] == word) {
            flags.insert(flags.end(), {"-include", words[at += 3]});
        } else if (word.starts_with("-Wp,")) {
            const std::vector<std::string_view> passed = split(std::string_view(word).substr(4), ',');
            add_meaningful_flags({passed.begin(), passed.end()}, folder, flags);
        } else if (word == "-o" || word == "-Xclang" || word == "-include-pch" || word == "-MF") {
            ++at;
        } else if (std::ranges::count(meaningful_with_value, word) > 0 && at + 1 < words.size()) {
            flags.insert(flags.end(), {word, words[++at]});
        } else if (std::ranges::any_of(meaningful_with_value, begins) ||
                   std::ranges::any_of(meaningful_prefixes, begins)) {
            flags.push_back(word);
        }
    }
}

// By the compiler's name, as in arm-none-eabi-gcc, or by Clang's option.
bool is_for_another_processor(const std::vector<std::string>& words) {
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string name = fs::path(words[at]).filename();
        const bool prefixed = at < 2 && !words[at].starts_with('-') && !is_source_file(name) &&
                              std::ranges::count(name, '-') >= 2;
        const std::string target = words[at].starts_with("--target=")                ? words[at].substr(9)
                                   : words[at] == "-target" && at + 1 < words.size() ? words[at + 1]
                                   : prefixed                                        ? name
                                                                                     : "x86_64";
        if (!target.starts_with("x86_64") || words[at].starts_with("-march=arm") ||
            words[at].starts_with("-march=rv"))
            return true;
    }
    return false;
}

} // namespace

void read_compile_commands(const fs::path& build, std::vector<SourceFile>& files) {
    const fs::path path = fs::is_directory(build) ? build / "compile_commands.json" : build;
    if (!fs::exists(path))
        fail("there is no {}; CMake writes it when given -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", path.string());
    try {
        const auto entries = nlohmann::json::parse(read_file(path)).get<std::vector<nlohmann::json>>();
        const auto folder_of = [&](const nlohmann::json& entry) {
            return fs::absolute(path).parent_path() / entry.at("directory").get<std::string>();
        };
        for (SourceFile& file : files) {
            const auto entry = std::ranges::find_if(entries, [&](const nlohmann::json& each) {
                std::error_code missing;
                return fs::equivalent(folder_of(each) / each.at("file").get<std::string>(), file.path,
                                      missing);
            });
            if (entry == entries.end())
                fail("{} has no entry for {}; add the file to the build, or give its flags after -- in place "
                     "of -p",
                     path.string(), file.path.string());
            std::vector<std::string> flags;
            const auto words = entry->contains("arguments")
                                   ? entry->at("arguments").get<std::vector<std::string>>()
                                   : command_words(entry->at("command").get<std::string>(), path);
            add_meaningful_flags(words, folder_of(*entry), flags);
            if (is_for_another_processor(words))
                std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-m"); });
            file.flags = absolute_flags(std::move(flags), folder_of(*entry));
        }
    } catch (const nlohmann::json::exception& error) {
        const std::string_view cause = error.what();
        fail("{} is not a compilation database:{}", path.string(),
             printable(cause.substr(cause.find(']') + 1)));
    }
}

} // namespace pest
