#include "project/compiler_call.hpp"

#include "base/text.hpp"
#include "project/project.hpp"

#include <algorithm>
#include <pest/program_test.hpp>

namespace pest {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view options_with_value =
    "-o -x -D -U -I -include -imacros -isystem -iquote -idirafter -isysroot -iprefix -iwithprefix "
    "-iwithprefixbefore -MF -MT -MQ -L -l -u -T -z -e -B -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm "
    "--param -target -arch --sysroot -aux-info -include-pch -dumpbase -dumpdir";
constexpr std::string_view other_jobs = "-E -S -M -MM -fsyntax-only -cc1 -cc1as -r -### -nostdlib -m32 -";
constexpr std::string_view overruled_starts =
    "-W -O -g -pedantic -flto -fno-lto -ffat-lto -fno-fat-lto -fuse-linker-plugin --coverage -coverage "
    "-fprofile "
    "-ftest-coverage -fcoverage -fuse-ld= -fplugin -save-temps -fdiagnostics- -fcolor-diagnostics --param "
    "-include-pch -dumpbase -dumpdir -static-libasan -static-libubsan -static-libtsan";
constexpr std::string_view overruled_flags = "-w -pg -static -static-pie -lgcov";
constexpr std::string_view probe_marks = "conftest /CMakeTmp /CMakeScratch/ CompilerId meson-private";

bool is_one_of(std::string_view list, std::string_view word) {
    return std::ranges::count(split_words(list), word) > 0;
}

bool is_overruled_flag(const std::string& flag) {
    if (flag.starts_with("-Wl,") || flag.starts_with("-Wp,") || flag.starts_with("-Wa,"))
        return false;
    return is_one_of(overruled_flags, flag) ||
           std::ranges::any_of(split_words(overruled_starts),
                               [&](auto start) { return flag.starts_with(start); });
}

Words with_response_files(const Words& words) {
    Words all;
    for (const std::string& word : words) {
        if (!word.starts_with('@') || !fs::is_regular_file(word.substr(1))) {
            all.push_back(word);
            continue;
        }
        std::string listed = read_file(word.substr(1));
        std::ranges::replace(listed, '\n', ' ');
        std::ranges::copy(with_response_files(unpack(listed).arguments), std::back_inserter(all));
    }
    return all;
}

class CallReader {
  public:
    void input(const std::string& word);
    void option(const std::string& name, const std::string& value, bool separate);

    CompilerCall call;
    bool any_input = false;

  private:
    bool dependency_option(const std::string& name, const std::string& value);
    void keep(const Words& words);

    std::string language_;
    bool precompiled_next_ = false;
};

void CallReader::input(const std::string& word) {
    any_input = true;
    const fs::path path = word;
    const bool by_ending = language_.empty() || language_ == "none";
    if (by_ending ? is_compiled_source(path) : language_ == "c" || language_ == "c++")
        call.sources.push_back(
            {path, by_ending ? call.cplusplus_driver || path.extension() != ".c" : language_ == "c++",
             call.link_words.size()});
    else if (!by_ending || is_source_or_header(path))
        call.ordinary = false;
    call.link_words.push_back(word);
}

bool CallReader::dependency_option(const std::string& name, const std::string& value) {
    CompilerCall::Dependencies& rule = call.dependencies;
    if (name == "-MD" || name == "-MMD") {
        rule.wanted = true;
    } else if (name.starts_with("-Wp,-MD,") || name.starts_with("-Wp,-MMD,")) {
        rule.wanted = true;
        rule.file = name.substr(name.find(',', name.find('-', 1)) + 1);
    } else if (name == "-MF") {
        rule.file = value;
    } else if (name == "-MT" || name == "-MQ") {
        rule.targets += (rule.targets.empty() ? "" : " ") + (name == "-MQ" ? escaped_for_make(value) : value);
    } else if (name == "-MP") {
        rule.phony = true;
    } else {
        return false;
    }
    return true;
}

void CallReader::keep(const Words& words) {
    std::ranges::copy(words, std::back_inserter(call.flags));
    std::ranges::copy(words, std::back_inserter(call.link_words));
}

void CallReader::option(const std::string& name, const std::string& value, bool separate) {
    if (dependency_option(name, value) || is_overruled_flag(name))
        return;
    if (name == "-o") {
        call.output = value;
    } else if (name == "-x") {
        language_ = value;
    } else if (name == "-c") {
        call.links = false;
    } else if (is_one_of(other_jobs, name) || value == "-emit-pch") {
        call.ordinary = false;
    } else if (name == "-include") { // the driver would look for another compiler's precompiled header
        keep({"-Xclang", name, "-Xclang", value});
    } else if (name == "-Xclang" && (precompiled_next_ || value == "-include-pch")) {
        precompiled_next_ = !precompiled_next_;
    } else {
        keep(separate ? Words{name, value} : Words{name + value});
    }
}

} // namespace

CompilerCall read_compiler_call(const Words& given) {
    CallReader reader;
    CompilerCall& call = reader.call;
    call.cplusplus_driver = fs::path(given.front()).filename().native().find("++") != std::string::npos;
    const Words words = with_response_files({given.begin() + 1, given.end()});
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const std::size_t joined =
            word.starts_with("-MF") || word.starts_with("-MT") || word.starts_with("-MQ") ? 3
            : word.starts_with("-o") || word.starts_with("-x")                            ? 2
                                                                                          : word.size();
        if (!word.starts_with('-'))
            reader.input(word);
        else if (is_one_of(options_with_value, word) && at + 1 < words.size())
            reader.option(word, words[++at], true);
        else
            reader.option(word.substr(0, joined), word.substr(joined), false);
    }
    const std::string places = fs::current_path().string() + "/ " + call.output.string() + ' ' +
                               (call.sources.empty() ? "" : call.sources.front().path.string());
    const bool probes = std::ranges::any_of(split_words(probe_marks),
                                            [&](auto mark) { return places.find(mark) != places.npos; });
    call.ordinary = call.ordinary && !probes && (call.links ? reader.any_input : !call.sources.empty());
    return call;
}

bool drop_unknown_flags(Words& flags, std::string_view diagnostics) {
    std::size_t dropped = 0;
    for (const std::string_view line : split_lines(diagnostics)) {
        const std::vector<std::string_view> parts = split(line, '\'');
        const bool refuses = line.find("error: unknown argument") != line.npos ||
                             line.find("error: unsupported ") != line.npos;
        if (!refuses || parts.size() < 3)
            continue;
        // Either "unknown argument: '-flag'" or "unsupported argument 'value' to option '-flag='".
        const bool of_value = parts[2] == " to option " && parts.size() > 3;
        dropped += std::erase_if(flags, [&](const std::string& flag) {
            return of_value ? flag.starts_with(parts[3]) && flag.find(parts[1]) != flag.npos
                            : flag == parts[1];
        });
    }
    return dropped > 0;
}

std::string escaped_for_make(std::string_view path) {
    std::string escaped;
    for (const char character : path) {
        if (character == ' ' || character == '#' || character == '$')
            escaped += character == '$' ? '$' : '\\';
        escaped += character;
    }
    return escaped;
}

} // namespace pest
