#include "lab/uploads.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace pest {
namespace {

// Only those with a mark: an empty cell would erase what was given since the roster was exported.
std::map<std::size_t, const Grade*> marked_students(const std::vector<GradebookRow>& rows) {
    std::map<std::size_t, const Grade*> marked;
    for (const GradebookRow& row : rows)
        for (const std::size_t student : row.recipients)
            if (row.grade->score)
                marked[student] = row.grade;
    return marked;
}

std::string text_row(const std::vector<std::string>& cells) { return csv_row({cells.begin(), cells.end()}); }

void require_same_points(const Lab& lab, const Roster& roster, const std::string& points) {
    if (exported_number(points) != lab.points)
        fail(
            "{}: the assignment is worth {} points there and {} in the lab; change the assignment, or points "
            "in lab.toml",
            roster.file, printable(points), lab.points);
}

struct CanvasAssignment {
    std::size_t column = 0;
    std::string title;
    std::string id;
};

// Their headings are TITLE (ID). The totals after them have no points.
std::vector<CanvasAssignment> canvas_assignments(const Roster& roster) {
    std::vector<CanvasAssignment> assignments;
    for (std::size_t column = *roster.column("section") + 1; column < roster.header.size(); ++column) {
        const std::string_view heading = roster.header[column];
        const std::size_t open = heading.rfind(" (");
        if (open == heading.npos || !heading.ends_with(')') ||
            (!roster.points_possible.empty() && !exported_number(roster.points_possible[column])))
            continue;
        if (const std::string_view id = heading.substr(open + 2, heading.size() - open - 3);
            is_all_digits(id))
            assignments.push_back({column, std::string(heading.substr(0, open)), std::string(id)});
    }
    return assignments;
}

// None if the course has no assignment yet. Marks of another assignment are never written over on a guess.
std::optional<std::size_t> canvas_column(const Lab& lab, const Gradebook& book) {
    const Roster& roster = *book.roster;
    const std::vector<CanvasAssignment> assignments = canvas_assignments(roster);
    const std::string wanted = lower_case(trim(book.assignment.empty() ? lab.title : book.assignment));
    std::vector<std::size_t> named;
    std::vector<std::string> headings;
    for (const CanvasAssignment& assignment : assignments) {
        const std::string& heading = roster.header[assignment.column];
        headings.push_back('"' + printable(heading) + '"');
        if (wanted == lower_case(assignment.title) || wanted == assignment.id ||
            wanted == lower_case(heading))
            named.push_back(assignment.column);
    }
    if (named.size() == 1)
        return named[0];
    if (assignments.empty() && !is_all_digits(book.assignment))
        return std::nullopt;
    const auto is_unmarked = [&](const Enrolled& student) {
        return !exported_number(student.cells[assignments[0].column]);
    };
    if (book.assignment.empty() && assignments.size() == 1 &&
        std::ranges::all_of(roster.students, is_unmarked))
        return assignments[0].column;
    fail("{}: cannot tell which assignment is \"{}\"; name it, or its number, with --assignment: {}",
         roster.file, printable(book.assignment.empty() ? lab.title : book.assignment), join(headings, ", "));
}

// The columns that name a student, and this assignment's alone.
std::string canvas_marks(const Lab& lab, const Gradebook& book, const std::vector<GradebookRow>& rows) {
    const Roster& roster = *book.roster;
    const std::optional<std::size_t> column = canvas_column(lab, book);
    if (column && !roster.points_possible.empty())
        require_same_points(lab, roster, roster.points_possible[*column]);
    const auto line = [&](std::vector<std::string> cells, const std::string& last) {
        cells.resize(*roster.column("section") + 1);
        cells.push_back(last);
        return text_row(cells);
    };
    const std::string& new_title = book.assignment.empty() ? lab.title : book.assignment;
    std::string text = line(roster.header, column ? roster.header[*column] : new_title) +
                       line({"Points Possible"}, points_text(lab.points));
    for (const auto& [student, grade] : marked_students(rows)) {
        const std::vector<std::string>& cells = roster.students[student].cells;
        const bool excused = column && lower_case(cells[*column]) == "ex";
        text += excused ? "" : line(cells, points_text(*grade->score));
    }
    return text;
}

// Moodle shows a comment as HTML.
std::string moodle_comment(std::string_view feedback) {
    std::string html;
    for (const char byte : trim(feedback))
        html += byte == '&'    ? "&amp;"
                : byte == '<'  ? "&lt;"
                : byte == '>'  ? "&gt;"
                : byte == '\n' ? "<br>"
                               : std::string(1, byte);
    return html;
}

std::string moodle_marks(const Lab& lab, const Roster& roster, const std::vector<GradebookRow>& rows) {
    const std::size_t maximum_column = roster.grade_column + 1;
    const std::string maximum =
        maximum_column < roster.header.size() ? roster.students[0].cells[maximum_column] : "";
    if (!exported_number(maximum))
        fail("{}: the assignment has no maximum grade; set its grade's type to Point, and download the "
             "worksheet again",
             roster.file);
    require_same_points(lab, roster, maximum);
    const std::optional<std::size_t> comments = roster.column("feedback comments");
    std::string text = text_row(roster.header);
    for (const auto& [student, grade] : marked_students(rows)) {
        std::vector<std::string> cells = roster.students[student].cells;
        cells[roster.grade_column] = points_text(*grade->score);
        if (maximum.find(',') != maximum.npos)
            std::ranges::replace(cells[roster.grade_column], '.', ',');
        if (comments && (cells[*comments].empty() || cells[*comments].starts_with("Score: ")))
            cells[*comments] = moodle_comment(grade->feedback); // but the instructor's own words stay
        text += text_row(cells);
    }
    return text;
}

// Canvas finds the student by the numbers in the name, and shows the file under the name that they gave it.
std::optional<NamedFile> canvas_feedback(const Grade& grade) {
    const std::string& download = grade.owner.download;
    const std::string own_name = name_as_handed_in(download);
    if (own_name == "text.html" || own_name == "link.html")
        return std::nullopt;
    if (!lower_case(own_name).ends_with(".csv"))
        return NamedFile{download.substr(0, download.size() - own_name.size()) + "feedback.txt",
                         grade.feedback};
    NamedFile file{download, "\xEF\xBB\xBF"}; // so that Excel reads it as UTF-8
    for (const std::string_view line : split_lines(grade.feedback))
        file.bytes += csv_row({line});
    return file;
}

// With the underscore at its end, old and new Moodles both know the folder.
std::optional<NamedFile> moodle_feedback(const Grade& grade) {
    if (grade.owner.id.empty())
        return std::nullopt;
    std::string name = grade.owner.name;
    std::ranges::replace(name, '_', ' ');
    return NamedFile{fmt::format("{}_{}_assignsubmission_file_/feedback.txt", name, grade.owner.id),
                     grade.feedback};
}

} // namespace

std::vector<NamedFile> upload_files(const Lab& lab, const Gradebook& book,
                                    const std::vector<GradebookRow>& rows) {
    std::vector<NamedFile> files;
    if (book.roster && book.roster->platform == Platform::canvas)
        files.push_back({"canvas-marks.csv", canvas_marks(lab, book, rows)});
    if (book.roster && book.roster->platform == Platform::moodle)
        files.push_back({"moodle-marks.csv", moodle_marks(lab, *book.roster, rows)});

    std::map<std::string, std::vector<NamedFile>> zips;
    for (const Grade& grade : book.grades) {
        const bool canvas = grade.owner.platform == Platform::canvas;
        if (grade.owner.platform == Platform::none)
            continue;
        if (const std::optional<NamedFile> file = canvas ? canvas_feedback(grade) : moodle_feedback(grade))
            zips[canvas ? "canvas-feedback.zip" : "moodle-feedback.zip"].push_back(*file);
    }
    for (const auto& [name, entries] : zips)
        files.push_back({name, zip_of(entries)});
    return files;
}

} // namespace pest
