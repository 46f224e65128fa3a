#include "lab/serve/site.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/installation.hpp"
#include "base/table.hpp"
#include "base/text.hpp"
#include "lab/serve/class_view.hpp"
#include "lab/serve/student_view.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t most_question_bytes = std::size_t{64} << 10U;
constexpr std::size_t longest_file_name = 200;

HttpReply json_reply(const nlohmann::json& json) {
    return {"application/json", json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)};
}

// Whatever it holds, a browser saves it and never shows it.
HttpReply download_reply(std::string_view name, std::string bytes) {
    return {"application/octet-stream", std::move(bytes), std::string(name)};
}

[[noreturn]] void refuse_address() {
    throw Refusal(HttpStatus::not_found, "There is nothing at this address.");
}

// A * in the pattern stands for any one part.
bool is_route(std::span<const std::string_view> path, const HttpRequest& request, std::string_view method,
              std::string_view pattern) {
    return request.method == method && std::ranges::equal(path, split_words(pattern, "/"),
                                                          [](std::string_view part, std::string_view wanted) {
                                                              return wanted == "*" || part == wanted;
                                                          });
}

// The name ends up in a zip, so it must not be a path or a hidden file's.
NamedFile uploaded_file(std::string_view encoded_name, const HttpRequest& request, std::size_t most_bytes) {
    std::string name = printable(percent_decoded(encoded_name));
    std::ranges::replace_if(name, [](char byte) { return byte == '/' || byte == '\\'; }, '_');
    if (name.size() > longest_file_name)
        throw Refusal(HttpStatus::unreadable, "The file's name is too long; give it a shorter one.");
    if (name.starts_with('.') || name.starts_with('~'))
        name.insert(0, "tests");
    return {name, request.read_body(most_bytes)};
}

std::string read_lab_page() {
    const fs::path path = data_folder() / "lab.html";
    if (!fs::exists(path))
        fail("{}: is missing; build the target pest_page, which needs npm", path.string());
    return read_file(path);
}

} // namespace

Site::Site(Course& course, Options options)
    : course_(course), options_(std::move(options)), page_(read_lab_page()) {
    const std::vector<NamedFile> handout = read_handout(course.lab);
    assignment_ = json_reply(assignment_view(course, handout)).body;
    handout_zip_ = zip_of(handout);
    write_links();
}

std::string Site::link(std::string_view person) const {
    return fmt::format("{}/{}/", options_.url, course_.store.tokens().at(std::string(person)));
}

HttpReply Site::reply(const HttpRequest& request) {
    const std::string address = request.target.substr(0, request.target.find('?'));
    const std::vector<std::string_view> parts = split_words(address, "/");
    const std::string token(parts.empty() ? "" : parts[0]);
    const std::string person = course_.store.owner_of_token(token).value_or("");
    Student* student = course_.find(person);
    if (student == nullptr && person != Store::instructor)
        throw Refusal(HttpStatus::not_found, "This link does not work. Check that it is whole, or ask your "
                                             "instructor for your link.");
    std::optional<Allowances::Turn> turn;
    if (student != nullptr)
        turn.emplace(allowances_, token);
    const Path path = Path(parts).subspan(1);
    if (is_route(path, request, "GET", ""))
        return {"text/html; charset=utf-8", page_};
    if (is_route(path, request, "GET", "lab"))
        return {"application/json", assignment_};
    if (is_route(path, request, "GET", "handout.zip"))
        return download_reply(path[0], handout_zip_);
    if (is_route(path, request, "GET", "who")) // `draft` names the browser's copy of the table
        return json_reply({{"role", student != nullptr ? "student" : "instructor"},
                           {"draft", Hash().add(course_.lab.title).add(options_.url).add(person).hex()}});
    return student != nullptr ? reply_to_student(*student, path, request)
                              : reply_to_instructor(path, request);
}

// No address here names a student: the link alone says whose work it is.
HttpReply Site::reply_to_student(Student& student, Path path, const HttpRequest& request) {
    const Shows shows = course_.settings.shows;
    if (is_route(path, request, "GET", "attempts"))
        return json_reply(progress_view(course_, student, shows));
    if (is_route(path, request, "GET", "attempts/*") || is_route(path, request, "GET", "attempts/*/file"))
        return attempt_reply(student, path.subspan(1), shows);
    if (is_route(path, request, "POST", "check/*"))
        return json_reply(
            form_view(course_, course_.read(uploaded_file(path[1], request, most_submission_bytes))));
    if (is_route(path, request, "POST", "ask/*"))
        return json_reply(
            {{"answer", course_.ask(student, uploaded_file(path[1], request, most_question_bytes))}});
    if (!is_route(path, request, "POST", "hand-in/*"))
        refuse_address();
    const std::size_t number =
        course_.hand_in(student, uploaded_file(path[1], request, most_submission_bytes));
    return json_reply(
        attempt_view(course_, student, course_.store.attempts(student.key).at(number - 1), shows));
}

HttpReply Site::reply_to_instructor(Path path, const HttpRequest& request) {
    if (is_route(path, request, "GET", "class"))
        return json_reply(class_view(course_));
    if (is_route(path, request, "GET", "export/links.csv"))
        return download_reply(path[1], write_links());
    if (is_route(path, request, "GET", "export/*") &&
        std::ranges::count(export_names(course_.roster), path[1]) > 0)
        try {
            return download_reply(path[1], export_file(course_, std::string(path[1]), options_.assignment));
        } catch (const Error& error) {
            throw Refusal(HttpStatus::unreadable, error.what());
        }

    const std::optional<std::size_t> place =
        path.size() > 2 && path[0] == "students" ? parse_number<std::size_t>(path[1]) : std::nullopt;
    if (!place || *place >= course_.students.size())
        refuse_address();
    const Student& student = course_.students[*place];
    path = path.subspan(2);
    if (is_route(path, request, "GET", "attempts"))
        return json_reply(progress_view(course_, student, Shows::faults));
    if (is_route(path, request, "GET", "attempts/*") || is_route(path, request, "GET", "attempts/*/file"))
        return attempt_reply(student, path.subspan(1), Shows::faults);
    if (is_route(path, request, "POST", "link")) {
        course_.store.replace_link(student.key);
        write_links();
    } else if (!is_route(path, request, "GET", "link")) {
        refuse_address();
    }
    return json_reply({{"link", link(student.key)}});
}

HttpReply Site::attempt_reply(const Student& student, Path path, Shows shows) {
    const std::vector<Attempt> attempts = course_.store.attempts(student.key);
    const std::size_t number = parse_number<std::size_t>(path[0]).value_or(0);
    if (number == 0 || number > attempts.size())
        refuse_address();
    if (path.size() == 1)
        return json_reply(attempt_view(course_, student, attempts[number - 1], shows));
    NamedFile file = course_.store.file(student.key, number);
    return download_reply(file.name.native(), std::move(file.bytes));
}

// With what a mail merge needs.
std::string Site::write_links() {
    const std::lock_guard lock(writing_links_);
    const Roster& roster = course_.roster;
    std::optional<std::size_t> email;
    for (const char* heading : {"email", "e-mail", "email address", "sis login id"})
        email = email ? email : roster.column(heading);
    const std::map<std::string, std::string> tokens = course_.store.tokens();
    std::string text = "student,id,email,link\n";
    for (const Student& student : course_.students)
        text += csv_row({student.name, student.id, email ? roster.students[student.place].cells[*email] : "",
                         fmt::format("{}/{}/", options_.url, tokens.at(student.key))});
    write_file(options_.links_file, text);
    return text;
}

} // namespace pest
