#include "lab/grades_folder.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "lab/class_page.hpp"
#include "lab/uploads.hpp"
#include "lab/written_files.hpp"
#include "suites/table_file.hpp"

#include <cstring>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/file.h>

namespace pest {
namespace {

constexpr int marks_format = 1;
constexpr const char* marks_file = "marks.json";
constexpr const char* grades_record = ".grade-files";

// One that every system can hold, and no other student has even where case is ignored.
fs::path feedback_path(const std::string& student, std::set<std::string>& taken) {
    std::string stem = abridged(student, 120);
    for (char& byte : stem)
        if (std::isalnum(static_cast<unsigned char>(byte)) == 0 && static_cast<unsigned char>(byte) < 0x80 &&
            byte != '-' && (byte != '.' || &byte == stem.data()))
            byte = '_';
    if (stem.empty() || stem[0] == '-')
        stem.insert(0, "_");
    std::string name = stem + ".txt";
    for (int copy = 2; !taken.insert(lower_case(name)).second; ++copy)
        name = fmt::format("{}-{}.txt", stem, copy);
    return fs::path("feedback") / name;
}

const std::vector<std::string> platform_names{"", "canvas", "moodle"};

nlohmann::json grade_json(const Grade& grade) {
    const Owner& owner = grade.owner;
    return {{"student", owner.name},
            {"id", owner.id},
            {"platform", platform_names[static_cast<std::size_t>(owner.platform)]},
            {"late", owner.late},
            {"download", owner.download},
            {"tests", grade.tests},
            {"valid_tests", grade.valid_tests},
            {"killed", grade.killed},
            {"variants", grade.variants},
            {"score", grade.score ? nlohmann::json(*grade.score) : nlohmann::json()},
            {"problem", grade.problem},
            {"found", grade.found},
            {"feedback", grade.feedback},
            {"tests_hash", grade.tests_hash},
            {"lab_hash", grade.lab_hash}};
}

Grade grade_from_json(const nlohmann::json& json) {
    const std::string platform = json.at("platform");
    const nlohmann::json& score = json.at("score");
    return {.owner = {json.at("student"), json.at("id"),
                      platform == "canvas"   ? Platform::canvas
                      : platform == "moodle" ? Platform::moodle
                                             : Platform::none,
                      json.at("late"), json.at("download")},
            .tests = json.at("tests"),
            .valid_tests = json.at("valid_tests"),
            .killed = json.at("killed"),
            .variants = json.at("variants"),
            .score = score.is_null() ? std::nullopt : std::optional(score.get<double>()),
            .problem = json.at("problem"),
            .found = json.at("found"),
            .feedback = json.at("feedback"),
            .tests_hash = json.at("tests_hash"),
            .lab_hash = json.at("lab_hash")};
}

Gradebook read_marks(const fs::path& file) {
    Gradebook book;
    try {
        const nlohmann::json json = nlohmann::json::parse(read_file(file));
        if (json.at("format") != marks_format)
            fail("{}: has format {}, and this PEST reads format {}; use a newer PEST", file.string(),
                 json.at("format").dump(), marks_format);
        book.assignment = json.at("assignment");
        if (const std::string roster = json.at("roster");
            !roster.empty() && fs::exists(file.parent_path() / roster))
            book.roster = read_roster(file.parent_path() / roster);
        for (const nlohmann::json& grade : json.at("grades"))
            book.grades.push_back(grade_from_json(grade));
    } catch (const nlohmann::json::exception& error) {
        fail("{}: is damaged ({}); grade the whole class into another folder with --out", file.string(),
             error.what());
    }
    return book;
}

// Version 1.0 kept no marks.json, so its marks are in its gradebook and the rest in its feedback.
Grade grade_from_first_format(const fs::path& folder, std::vector<std::string> cells,
                              std::set<std::string>& taken) {
    enum Column { student, tests, valid_tests, killed, variants, score, problem, id, columns };
    cells.resize(columns);
    for (std::string& cell : cells)
        if (cell.starts_with('\'') &&
            csv_row({cell.substr(1)}) == csv_row({cell})) // kept from being a formula
            cell.erase(0, 1);
    const auto count = [&](Column column) { return parse_number<std::size_t>(cells[column]).value_or(0); };
    Grade grade{.owner = {cells[student], cells[id]},
                .tests = count(tests),
                .valid_tests = count(valid_tests),
                .killed = count(killed),
                .variants = count(variants),
                .score = parse_number<double>(cells[score]),
                .problem = cells[problem]};
    if (const std::string suffix = " (" + cells[id] + ')'; grade.owner.name.ends_with(suffix))
        grade.owner.name.resize(grade.owner.name.size() - suffix.size());

    const fs::path path = folder / feedback_path(cells[student], taken);
    const std::string text = fs::exists(path) ? read_file(path) : "";
    if (const std::size_t heading_end = text.find("\n\n"); heading_end != text.npos)
        grade.feedback = text.substr(heading_end + 2);
    for (const std::string_view line : split_lines(grade.feedback))
        if (line.find("): found by row ") != line.npos)
            grade.found.emplace_back(line.substr(0, line.rfind(" (worth ")));
    // Its gradebook was not rounded. Full marks are in the feedback: "Score: 5 of 20."
    if (const auto words = split_words(grade.feedback); grade.score && words.size() > 3)
        grade.score =
            rounded_mark(*grade.score, parse_number<double>(trim(words[3], ".")).value_or(*grade.score));
    return grade;
}

} // namespace

GradesFolder::GradesFolder(const fs::path& path)
    : folder_(path, NewFolder::IfFilled::update), path_(folder_.path()),
      lock_(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (lock_.get() < 0)
        fail("{}: cannot open the folder: {}", path.string(), std::strerror(errno));
    flock(lock_.get(), LOCK_EX); // a file system without locks still grades
}

Gradebook GradesFolder::read() const {
    if (fs::exists(path_ / marks_file))
        return read_marks(path_ / marks_file);
    Gradebook book;
    if (!fs::exists(path_ / grades_record))
        return book;
    if (!fs::exists(path_ / "gradebook.csv") && fs::exists(path_ / "feedback"))
        fail(
            "{}: has earlier feedback but not its marks; put gradebook.csv back, or name another folder with "
            "--out",
            path_.string());
    if (fs::exists(path_ / "gradebook.csv")) {
        const std::vector<std::vector<std::string>> rows = read_table(path_ / "gradebook.csv");
        std::set<std::string> taken;
        for (std::size_t row = 1; row < rows.size(); ++row)
            book.grades.push_back(grade_from_first_format(path_, rows[row], taken));
    }
    return book;
}

std::vector<std::string> GradesFolder::write(const Lab& lab, const Gradebook& book,
                                             const std::vector<GradebookRow>& rows) {
    const std::string roster = book.roster ? "roster" + fs::path(book.roster->file).extension().string() : "";
    nlohmann::json marks{{"format", marks_format},
                         {"assignment", book.assignment},
                         {"roster", roster},
                         {"grades", nlohmann::json::array()}};
    for (const Grade& grade : book.grades)
        marks["grades"].push_back(grade_json(grade));

    std::vector<NamedFile> files{{"gradebook.csv", render(gradebook_table(rows), Format::csv)},
                                 {"class.html", class_page(lab, rows)}};
    std::ranges::move(upload_files(lab, book, rows), std::back_inserter(files));
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(), [](const NamedFile& file) { return file.name.string(); });
    if (book.roster)
        files.push_back({roster, book.roster->bytes});
    files.push_back({marks_file, marks.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'});
    std::set<std::string> taken;
    for (const GradebookRow& row : rows)
        if (row.grade != nullptr)
            files.push_back(
                {feedback_path(row.student, taken),
                 fmt::format("{}\nFeedback for {}\n\n{}", lab.title, row.student, row.grade->feedback)});
    replace_written_files(path_, path_ / grades_record, files, "move it, or name another folder with --out");
    folder_.keep();
    return names;
}

} // namespace pest
