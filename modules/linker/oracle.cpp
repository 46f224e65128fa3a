// For each main program among some object files, finds the files that it needs and the procedures that are
// defined more than once or not at all.
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr std::size_t max_input = 16384;
constexpr std::size_t max_name = 12;
constexpr std::size_t max_objects = 40;
constexpr std::size_t max_procedures = 48;
constexpr std::size_t table_size = 64;
constexpr std::int64_t max_size = 999'999'999;
constexpr std::int64_t alignment = 16;

// Object files and procedures are known by their numbers, and sets of them are bits.
using Set = std::uint64_t;

Set only(std::size_t number) { return Set{1} << number; }
bool has(Set set, std::size_t number) { return (set & only(number)) != 0; }
bool has_several(Set set) { return (set & (set - 1)) != 0; }

std::size_t first_of(Set set) {
    std::size_t number = 0;
    while (!has(set, number))
        ++number;
    return number;
}

struct Object {
    std::string_view name;
    std::int64_t size = 0;
    bool has_size = false;
    Set calls = 0;
    Set optional = 0;
};

struct Procedure {
    std::string_view name;
    Set strong = 0;
    Set weak = 0;
    Set hidden = 0; // the files with a private definition
    bool in_system = false;
};

struct Project {
    std::vector<Object> objects;
    std::vector<Procedure> procedures;
    std::array<std::size_t, table_size> slots{}; // a hash table of procedure numbers plus one
    Set mains = 0;
};

// Reading the description.

using Problem = const char*; // null if all is well

bool is_blank(char c) { return c == ' ' || c == '\t'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

bool is_name(std::string_view word) {
    if (word.size() > max_name || !is_letter(word[0]))
        return false;
    for (std::size_t i = 1; i < word.size(); ++i)
        if (!is_letter(word[i]) && !is_digit(word[i]) && word[i] != '.')
            return false;
    return true;
}

// Removes the first word from `line` and returns it; empty if there is none.
std::string_view take_word(std::string_view& line) {
    while (!line.empty() && is_blank(line[0]))
        line.remove_prefix(1);
    std::size_t length = 0;
    while (length < line.size() && !is_blank(line[length]))
        ++length;
    const std::string_view word = line.substr(0, length);
    line.remove_prefix(length);
    return word;
}

std::size_t count_words(std::string_view line) {
    std::size_t count = 0;
    while (!take_word(line).empty())
        ++count;
    return count;
}

// The slot that holds this name, or the empty one where it belongs.
std::size_t find_slot(const Project& project, std::string_view name) {
    std::size_t slot = 0;
    for (const char c : name)
        slot = (slot * 31 + c) % table_size;
    while (project.slots[slot] != 0 && project.procedures[project.slots[slot] - 1].name != name)
        slot = (slot + 1) % table_size;
    return slot;
}

Problem start_object(Project& project, std::string_view name) {
    if (!is_name(name))
        return "bad name";
    for (const Object& object : project.objects)
        if (object.name == name)
            return "object repeated";
    if (project.objects.size() == max_objects)
        return "too many objects";
    project.objects.push_back({name});
    return nullptr;
}

Problem set_size(Object& object, std::string_view digits) {
    std::int64_t size = 0;
    for (const char c : digits) {
        if (!is_digit(c))
            return "bad size";
        size = size * 10 + (c - '0');
        if (size > max_size)
            return "bad size";
    }
    if (object.has_size)
        return "size repeated";
    object.size = size;
    object.has_size = true;
    return nullptr;
}

enum class Keyword { object, main, size, defines, weak, hidden, calls, optional, system, unknown };

Keyword keyword_of(std::string_view word) {
    constexpr std::array<std::string_view, 9> words = {"object",  "main",  "size",     "defines", "weak",
                                                       "private", "calls", "optional", "system"};
    for (std::size_t i = 0; i < words.size(); ++i)
        if (words[i] == word)
            return static_cast<Keyword>(i);
    return Keyword::unknown;
}

Problem define(Procedure& procedure, Keyword keyword, std::size_t object) {
    if (has(procedure.strong | procedure.weak | procedure.hidden, object))
        return "defined twice";
    if (keyword == Keyword::defines)
        procedure.strong |= only(object);
    else if (keyword == Keyword::weak)
        procedure.weak |= only(object);
    else
        procedure.hidden |= only(object);
    return nullptr;
}

Problem mention(Project& project, Keyword keyword, std::string_view name) {
    if (!is_name(name))
        return "bad name";
    const std::size_t slot = find_slot(project, name);
    if (project.slots[slot] == 0) {
        if (project.procedures.size() == max_procedures)
            return "too many procedures";
        project.procedures.push_back({name});
        project.slots[slot] = project.procedures.size();
    }
    const std::size_t number = project.slots[slot] - 1;
    switch (keyword) {
    case Keyword::system:
        project.procedures[number].in_system = true;
        return nullptr;
    case Keyword::calls:
        project.objects.back().calls |= only(number);
        return nullptr;
    case Keyword::optional:
        project.objects.back().optional |= only(number);
        return nullptr;
    default:
        return define(project.procedures[number], keyword, project.objects.size() - 1);
    }
}

bool takes(Keyword keyword, std::size_t count) {
    if (keyword == Keyword::main)
        return count == 0;
    if (keyword == Keyword::object || keyword == Keyword::size)
        return count == 1;
    return count >= 1;
}

Problem read_line(Project& project, std::string_view line) {
    if (line.ends_with('\r'))
        line.remove_suffix(1);
    line = line.substr(0, line.find('#'));
    const std::string_view first = take_word(line);
    if (first.empty())
        return nullptr;

    const Keyword keyword = keyword_of(first);
    if (keyword == Keyword::unknown)
        return "unknown keyword";
    if (!takes(keyword, count_words(line)))
        return "wrong number of words";
    if (keyword == Keyword::object)
        return start_object(project, take_word(line));
    if (project.objects.empty() && keyword != Keyword::system)
        return "no object";
    if (keyword == Keyword::size)
        return set_size(project.objects.back(), take_word(line));
    if (keyword == Keyword::main)
        project.mains |= only(project.objects.size() - 1);
    for (std::string_view name = take_word(line); !name.empty(); name = take_word(line))
        if (const Problem problem = mention(project, keyword, name))
            return problem;
    return nullptr;
}

// Linking one program.

struct Program {
    std::size_t main = 0;
    Set visible = 0; // the files whose definitions count
    Set members = 0;
    Set duplicate = 0;
    Set system = 0;
    Set undefined = 0;
};

void settle(const Project& project, Program& program, std::size_t caller, std::size_t number) {
    const Procedure& procedure = project.procedures[number];
    if (has(procedure.hidden, caller))
        return;
    const Set strong = procedure.strong & program.visible;
    const Set weak = procedure.weak & program.visible;
    if (has_several(strong))
        program.duplicate |= only(number);
    else if (strong != 0)
        program.members |= strong;
    else if (weak != 0)
        program.members |= only(first_of(weak));
    else if (procedure.in_system)
        program.system |= only(number);
    else if (has(project.objects[caller].calls, number))
        program.undefined |= only(number);
}

Program link_program(const Project& project, std::size_t main) {
    Program program;
    program.main = main;
    program.visible = ~project.mains | only(main);
    program.members = only(main);
    Set scanned = 0;
    while (scanned != program.members) {
        const std::size_t caller = first_of(program.members & ~scanned);
        scanned |= only(caller);
        const Set references = project.objects[caller].calls | project.objects[caller].optional;
        for (std::size_t number = 0; number < project.procedures.size(); ++number)
            if (has(references, number))
                settle(project, program, caller, number);
    }
    return program;
}

std::int64_t round_up(std::int64_t address) { return (address + alignment - 1) / alignment * alignment; }

std::int64_t size_of(const Project& project, const Program& program) {
    std::int64_t end = project.objects[program.main].size;
    for (std::size_t object = 0; object < project.objects.size(); ++object)
        if (object != program.main && has(program.members, object))
            end = round_up(end) + project.objects[object].size;
    return end;
}

// Writing the report.

void write_objects(std::string& report, const Project& project, Set objects) {
    for (std::size_t object = 0; object < project.objects.size(); ++object)
        if (has(objects, object))
            report.append(" ").append(project.objects[object].name);
    report += '\n';
}

// The one of these procedures whose name sorts first.
std::size_t first_by_name(const Project& project, Set procedures) {
    std::size_t best = first_of(procedures);
    for (std::size_t number = best + 1; number < project.procedures.size(); ++number)
        if (has(procedures, number) && project.procedures[number].name < project.procedures[best].name)
            best = number;
    return best;
}

void write_program(std::string& report, const Project& project, const Program& program) {
    const std::string_view name = project.objects[program.main].name;
    report.append("program ").append(name).append(": ").append(name);
    write_objects(report, project, program.members & ~only(program.main));
    report.append("size ").append(std::to_string(size_of(project, program))).append("\n");

    Set remaining = program.duplicate | program.system | program.undefined;
    while (remaining != 0) {
        const std::size_t number = first_by_name(project, remaining);
        remaining &= ~only(number);
        const Procedure& procedure = project.procedures[number];
        if (has(program.duplicate, number)) {
            report.append("duplicate ").append(procedure.name).append(":");
            write_objects(report, project, procedure.strong & program.visible);
        } else {
            report.append(has(program.system, number) ? "system " : "undefined ");
            report.append(procedure.name).append("\n");
        }
    }
}

std::string report_on(const Project& project) {
    std::string report = project.mains == 0 ? "no programs\n" : "";
    Set unused = only(project.objects.size()) - 1;
    for (std::size_t object = 0; object < project.objects.size(); ++object) {
        if (!has(project.mains, object))
            continue;
        const Program program = link_program(project, object);
        write_program(report, project, program);
        unused &= ~program.members;
    }
    if (unused != 0) {
        report += "unused:";
        write_objects(report, project, unused);
    }
    return report;
}

} // namespace

std::string oracle(std::string_view input) {
    if (input.size() > max_input)
        return "error: input too long\n";
    Project project;
    for (int line_number = 1; !input.empty(); ++line_number) {
        const std::string_view line = input.substr(0, input.find('\n'));
        if (const Problem problem = read_line(project, line)) {
            std::string message = "error on line ";
            return message.append(std::to_string(line_number)).append(": ").append(problem).append("\n");
        }
        input.remove_prefix(line.size() < input.size() ? line.size() + 1 : line.size());
    }
    return report_on(project);
}
