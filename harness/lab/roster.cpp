#include "lab/roster.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "suites/table_file.hpp"

#include <algorithm>

namespace pest {
namespace {

using RosterRows = std::vector<std::vector<std::string>>;

const std::vector<const char*> name_headings{"name", "student", "full name", "username", "login", "email"};

// From the header on, which may have a title above it. Each has the header's width, and its cells are
// trimmed.
RosterRows roster_rows(const fs::path& file) {
    RosterRows rows = read_table(file);
    for (std::vector<std::string>& row : rows)
        for (std::string& cell : row)
            cell = std::string(trim(cell));
    std::erase_if(rows, [](const auto& row) { return join(row, "").empty(); });
    if (rows.empty())
        fail("{}: is empty", file.string());
    const auto is_heading = [](const std::string& cell) {
        const std::string name = lower_case(cell);
        return name == "identifier" || name == "id" || std::ranges::count(name_headings, name) > 0;
    };
    if (const auto header =
            std::ranges::find_if(rows, [&](const auto& row) { return std::ranges::any_of(row, is_heading); });
        header != rows.end())
        rows.erase(rows.begin(), header);
    for (std::vector<std::string>& row : rows)
        row.resize(rows[0].size());
    return rows;
}

// Two numbers stay apart, so that 1_1 is not the student with the id 11.
std::string letters_and_digits(std::string_view text) {
    std::string kept;
    bool after_gap = false;
    for (const unsigned char byte : lower_case(text)) {
        const bool is_gap = byte < 0x80 && std::isalnum(byte) == 0;
        if (after_gap && std::isdigit(byte) != 0 && !kept.empty() &&
            is_all_digits(kept.substr(kept.size() - 1)))
            kept += ' ';
        if (!is_gap)
            kept += static_cast<char>(byte);
        after_gap = is_gap;
    }
    return kept;
}

void add_aliases(const Roster& roster, Enrolled& student) {
    const std::string_view name = student.name;
    std::vector<std::string> aliases{student.name};
    if (roster.platform != Platform::moodle) // whose numbers no student knows
        aliases.push_back(student.id);
    if (const std::size_t last = name.find(',') != name.npos ? name.find(',') : name.rfind(' ');
        last != name.npos)
        aliases.push_back(std::string(name.substr(last)).append(name.substr(0, last)));
    for (const char* heading : {"sis user id", "sis login id", "id number", "username", "login", "email",
                                "e-mail", "email address"})
        if (const std::optional<std::size_t> column = roster.column(heading)) {
            const std::string& cell = student.cells[*column];
            aliases.insert(aliases.end(), {cell, cell.substr(0, cell.find('@'))});
        }
    for (const std::string& alias : aliases)
        student.aliases.insert(letters_and_digits(alias));
    student.aliases.erase("");
}

bool is_canvas_header(const Roster& roster) {
    return roster.column("section") && ((roster.column("student") == 0U && roster.column("id") == 1U) ||
                                        (roster.column("lastname") == 0U && roster.column("id") == 2U));
}

void read_canvas_students(const RosterRows& rows, Roster& roster) {
    const std::size_t id = *roster.column("id");
    for (const std::vector<std::string>& row : rows) {
        const std::string name = id == 1 ? row[0] : row[0] + ", " + row[1];
        if (row[0] == "Points Possible")
            roster.points_possible = row;
        else if (is_all_digits(row[id]) && name != "Student, Test") // which is the teacher's own view
            roster.students.push_back({.name = name, .id = row[id], .cells = row});
    }
}

// Of "Participant 77", in any language.
std::string participant_number(std::string_view identifier) {
    const std::size_t word_end = identifier.find_last_not_of("0123456789");
    return std::string(word_end == identifier.npos ? "" : identifier.substr(word_end + 1));
}

// Moodle translates its headings. The grade stands before the maximum, which is one number in every row.
std::optional<std::size_t> moodle_grade_column(const RosterRows& rows, const Roster& roster) {
    if (rows.empty() ||
        std::ranges::any_of(rows, [](const auto& row) { return participant_number(row[0]).empty(); }))
        return std::nullopt;
    if (roster.column("identifier"))
        return roster.column("identifier") == 0U ? roster.column("grade") : std::nullopt;
    constexpr std::size_t columns_after_maximum = 2; // whether it can be changed, and when it last was
    for (std::size_t maximum = 3; maximum + columns_after_maximum < roster.header.size(); ++maximum) {
        const auto fits = [&](const std::vector<std::string>& row) {
            return row[maximum] == rows[0][maximum] && exported_number(row[maximum]) &&
                   (row[maximum - 1].empty() || exported_number(row[maximum - 1])) &&
                   !row[maximum + 1].empty() && !exported_number(row[maximum + 1]);
        };
        if (std::ranges::all_of(rows, fits))
            return maximum - 1;
    }
    return std::nullopt;
}

void read_moodle_students(const RosterRows& rows, Roster& roster) {
    const std::optional<std::size_t> status = roster.column("status");
    const bool named = status != 1U && roster.grade_column > 2; // not under anonymous marking
    for (const std::vector<std::string>& row : rows) {
        const std::string state = status ? row[*status] + ' ' : ""; // Submitted for grading - 2 hours late
        roster.students.push_back({.name = row[named ? 1 : 0],
                                   .id = participant_number(row[0]),
                                   .late = state.find(" late ") != state.npos,
                                   .cells = row});
    }
}

void read_listed_students(const RosterRows& rows, Roster& roster) {
    std::optional<std::size_t> name;
    for (const char* heading : name_headings)
        name = name ? name : roster.column(heading);
    if (!name)
        fail("{}: is not a roster; give the gradebook that Canvas exports, the grading worksheet of a Moodle "
             "assignment, or a CSV file with a column called name",
             roster.file);
    const std::optional<std::size_t> id = roster.column("id");
    for (const std::vector<std::string>& row : rows)
        if (!row[*name].empty())
            roster.students.push_back({.name = row[*name], .id = id ? row[*id] : "", .cells = row});
}

// By its heading, or in another language by holding the name of a group that handed in.
std::optional<std::size_t> moodle_group_column(const Roster& roster, const std::vector<Owner>& owners) {
    if (roster.platform != Platform::moodle || roster.column("identifier"))
        return roster.platform == Platform::moodle ? roster.column("group") : std::nullopt;
    std::set<std::string> names;
    for (const Owner& owner : owners)
        if (owner.platform == Platform::moodle)
            names.insert(owner.name);
    for (std::size_t column = roster.grade_column - 1; column > 1; --column)
        for (const Enrolled& student : roster.students)
            if (names.contains(group_file_name(student.cells[column])))
                return column;
    return std::nullopt;
}

Recipients recipients_of(const Owner& owner, const Roster& roster, const std::vector<std::string>& groups) {
    const bool by_id = owner.platform != Platform::none && owner.platform == roster.platform;
    const std::string alias = letters_and_digits(owner.name);
    Recipients members{.as_group = true};
    Recipients numbered;
    Recipients named;
    for (std::size_t index = 0; index < roster.students.size(); ++index) {
        const Enrolled& student = roster.students[index];
        if (!groups.empty() && groups[index] == owner.name)
            members.students.push_back(index);
        // A group's id may equal a participant's. Older Moodles name a member's copy GROUP-NAME_ID.
        const bool in_other_group = !groups.empty() && !owner.name.starts_with(groups[index] + '-') &&
                                    !student.aliases.contains(alias);
        if (!owner.id.empty() && student.id == owner.id && !is_anonymous(owner) && !in_other_group &&
            (by_id || roster.platform == Platform::none || owner.platform == Platform::none))
            numbered.students.push_back(index);
        if (!by_id && student.aliases.contains(alias))
            named.students.push_back(index);
    }
    if (!members.students.empty())
        return members;
    return numbered.students.size() == 1 ? numbered : named.students.size() == 1 ? named : Recipients();
}

} // namespace

std::optional<std::size_t> Roster::column(std::string_view name) const {
    for (std::size_t index = 0; index < header.size(); ++index)
        if (lower_case(header[index]) == name)
            return index;
    return std::nullopt;
}

std::optional<double> exported_number(std::string cell) {
    std::ranges::replace(cell, ',', '.');
    return parse_number<double>(cell);
}

Roster read_roster(const fs::path& file) {
    Roster roster{.file = file.string(), .bytes = read_file(file)};
    RosterRows rows = roster_rows(file);
    roster.header = rows[0];
    rows.erase(rows.begin());
    if (roster.column("identifier") == 0U)
        std::erase_if(rows, [](const auto& row) { return participant_number(row[0]).empty(); });

    if (is_canvas_header(roster)) {
        roster.platform = Platform::canvas;
        read_canvas_students(rows, roster);
    } else if (const std::optional<std::size_t> grade = moodle_grade_column(rows, roster)) {
        roster.platform = Platform::moodle;
        roster.grade_column = *grade;
        read_moodle_students(rows, roster);
    } else if (roster.column("sis login id") || roster.column("last modified (grade)")) {
        fail("{}: has no students, or not the columns that it was exported with; export it again",
             roster.file);
    } else {
        read_listed_students(rows, roster);
    }
    if (roster.students.empty())
        fail("{}: lists no students", roster.file);
    for (Enrolled& student : roster.students) {
        add_aliases(roster, student);
        student.name = printable(student.name);
    }
    return roster;
}

std::vector<Recipients> find_in_roster(const Roster& roster, const std::vector<Owner>& owners) {
    std::vector<std::string> groups; // by student
    if (const std::optional<std::size_t> column = moodle_group_column(roster, owners))
        for (const Enrolled& student : roster.students)
            groups.push_back(group_file_name(student.cells[*column]));
    std::vector<Recipients> found;
    found.reserve(owners.size());
    for (const Owner& owner : owners)
        found.push_back(recipients_of(owner, roster, groups));
    return found;
}

} // namespace pest
