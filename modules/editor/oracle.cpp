// A subset of the POSIX line editor, ed: runs a script and returns what it prints.
#include <array>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

constexpr std::size_t max_script = 4096;
constexpr std::size_t max_output = 65536;
constexpr std::size_t max_width = 80;
constexpr int max_lines = 100;
constexpr int max_number = 999'999;
constexpr std::size_t nowhere = std::string_view::npos;

enum class Failure { none, syntax, address, match, undo, limit };
constexpr std::array<const char*, 6> reasons = {"", "syntax", "address", "match", "undo", "limit"};

struct Pattern {
    std::string_view body; // without its anchors
    bool at_start = false;
    bool at_end = false;
};

struct Substitution {
    Pattern pattern;
    std::string_view replacement;
    int occurrence = 1; // 0 for all
};

struct Range {
    int first = 0;
    int last = 0;
    bool given = false;
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

Pattern compile(std::string_view text) {
    Pattern pattern;
    pattern.at_start = text.starts_with('^');
    if (pattern.at_start)
        text.remove_prefix(1);
    pattern.at_end = text.ends_with('$');
    if (pattern.at_end)
        text.remove_suffix(1);
    pattern.body = text;
    return pattern;
}

bool matches_at(const Pattern& pattern, std::string_view line, std::size_t at) {
    if ((pattern.at_start && at != 0) || (pattern.at_end && at + pattern.body.size() != line.size()))
        return false;
    for (std::size_t i = 0; i < pattern.body.size(); ++i)
        if (pattern.body[i] != '.' && pattern.body[i] != line[at + i])
            return false;
    return true;
}

std::size_t find_match(const Pattern& pattern, std::string_view line, std::size_t from) {
    for (std::size_t at = from; at + pattern.body.size() <= line.size(); ++at)
        if (matches_at(pattern, line, at))
            return at;
    return nowhere;
}

void expand(std::string& result, std::string_view replacement, std::string_view matched) {
    for (std::size_t i = 0; i < replacement.size(); ++i) {
        if (replacement[i] == '&')
            result += matched;
        else if (replacement[i] == '\\')
            result += replacement[++i];
        else
            result += replacement[i];
    }
}

// Builds the new line in `result`, and tells whether anything was replaced.
bool rewrite(const Substitution& how, std::string_view line, std::string& result) {
    const std::size_t length = how.pattern.body.size();
    bool replaced = false;
    std::size_t copied = 0;
    std::size_t at = find_match(how.pattern, line, 0);
    for (int count = 1; at != nowhere; ++count) {
        if (how.occurrence == 0 || how.occurrence == count) {
            result += line.substr(copied, at - copied);
            expand(result, how.replacement, line.substr(at, length));
            copied = at + length;
            replaced = true;
        }
        at = find_match(how.pattern, line, at + (length == 0 ? 1 : length));
    }
    result += line.substr(copied);
    return replaced;
}

// Its functions that return a bool return false after a failure.
class Editor {
  public:
    explicit Editor(std::string_view script) : script_(script) {}

    std::string run() {
        while (!script_.empty() && failure_ != Failure::limit) {
            rest_ = take_line();
            const bool done = output_.size() > max_output ? fail(Failure::limit) : do_command();
            if (!done)
                output_.append("? ").append(reasons[static_cast<int>(failure_)]).append("\n");
        }
        return output_;
    }

  private:
    // The buffer. A text is never altered, so its number in `texts_` identifies a line wherever that moves.

    int last_line() const { return static_cast<int>(lines_.size()); }
    const std::string& text_of(int line) const { return texts_[lines_[line - 1]]; }

    int line_with(int identity) const {
        for (int line = 1; line <= last_line(); ++line)
            if (lines_[line - 1] == identity)
                return line;
        return 0;
    }

    void place(int after, int identity) {
        lines_.insert(lines_.begin() + after, identity);
        current_ = after + 1;
        changed_ = true;
    }

    bool add_line(int after, std::string_view text) {
        if (last_line() == max_lines || text.size() > max_width)
            return fail(Failure::limit);
        texts_.emplace_back(text);
        place(after, static_cast<int>(texts_.size()) - 1);
        return true;
    }

    void delete_lines(int first, int last) {
        lines_.erase(lines_.begin() + (first - 1), lines_.begin() + last);
        current_ = first <= last_line() ? first : last_line();
        changed_ = true;
    }

    void begin_change() {
        if (in_global_)
            return;
        saved_lines_ = lines_;
        saved_current_ = current_;
        changed_ = false;
    }

    // Reading the script.

    bool fail(Failure failure) {
        failure_ = failure;
        return false;
    }

    std::string_view take_line() {
        const std::string_view line = script_.substr(0, script_.find('\n'));
        script_.remove_prefix(line.size() < script_.size() ? line.size() + 1 : line.size());
        return line;
    }

    // The next character of the command; a line feed at its end.
    char peek() const { return rest_.empty() ? '\n' : rest_[0]; }

    char take() {
        const char c = peek();
        rest_.remove_prefix(rest_.empty() ? 0 : 1);
        return c;
    }

    bool accept(char c) { return peek() == c && take() == c; }
    bool expect(char c) { return accept(c) || fail(Failure::syntax); }

    bool read_number(int& number) {
        number = 0;
        while (is_digit(peek())) {
            number = number * 10 + (take() - '0');
            if (number > max_number)
                return fail(Failure::syntax);
        }
        return true;
    }

    bool read_mark(int& mark) {
        mark = take() - 'a';
        return (mark >= 0 && mark < 26) || fail(Failure::syntax);
    }

    bool read_suffix() {
        if (peek() == 'p' || peek() == 'n')
            suffix_ = take();
        return expect('\n');
    }

    // Reads up to the delimiter, and leaves that.
    bool read_pattern(char delimiter, std::string_view& text) {
        text = rest_.substr(0, rest_.find(delimiter));
        rest_.remove_prefix(text.size());
        if (text.find_first_of("*[\\") != nowhere)
            return fail(Failure::syntax);
        if (text.empty())
            text = remembered_;
        return !text.empty() || fail(Failure::match);
    }

    bool read_replacement(std::string_view& replacement) {
        const std::string_view start = rest_;
        while (peek() != '/' && peek() != '\n')
            if (take() == '\\' && !accept('&') && !accept('/') && !accept('\\'))
                return fail(Failure::syntax);
        replacement = start.substr(0, start.size() - rest_.size());
        return true;
    }

    bool read_substitution(Substitution& how) {
        std::string_view text;
        if (!expect('/') || !read_pattern('/', text) || !expect('/') || !read_replacement(how.replacement))
            return false;
        if (!accept('/'))
            suffix_ = 'p';
        if (accept('g'))
            how.occurrence = 0;
        else if (is_digit(peek()) && (!read_number(how.occurrence) || how.occurrence == 0))
            return fail(Failure::syntax);
        if (!read_suffix())
            return false;
        remembered_ = text;
        how.pattern = compile(text);
        return true;
    }

    // Addresses.

    bool search(char delimiter, int& line) {
        std::string_view text;
        if (!read_pattern(delimiter, text))
            return false;
        accept(delimiter);
        remembered_ = text;
        const Pattern pattern = compile(text);
        line = current_;
        for (int tried = 0; tried < last_line(); ++tried) {
            if (delimiter == '/')
                line = line < last_line() ? line + 1 : 1;
            else
                line = line > 1 ? line - 1 : last_line();
            if (find_match(pattern, text_of(line), 0) != nowhere)
                return true;
        }
        return fail(Failure::match);
    }

    bool read_base(int& line) {
        if (is_digit(peek()))
            return read_number(line);
        if (peek() == '/' || peek() == '?')
            return search(take(), line);
        if (accept('\'')) {
            int mark = 0;
            if (!read_mark(mark))
                return false;
            line = line_with(marks_[mark]);
            return line != 0 || fail(Failure::address);
        }
        line = peek() == '$' ? last_line() : current_;
        if (peek() == '$' || peek() == '.')
            take();
        return true;
    }

    // An address that is left out has the value of the current line.
    bool read_address(int& line, bool& given) {
        const std::size_t length = rest_.size();
        if (!read_base(line))
            return false;
        while (peek() == '+' || peek() == '-') {
            const int sign = take() == '-' ? -1 : 1;
            int offset = 1;
            if (is_digit(peek()) && !read_number(offset))
                return false;
            line += sign * offset;
        }
        given = rest_.size() != length;
        return (line >= 0 && line <= last_line()) || fail(Failure::address);
    }

    bool read_range(Range& range) {
        if (!read_address(range.first, range.given))
            return false;
        range.last = range.first;
        if (peek() != ',' && peek() != ';')
            return true;
        if (take() == ';')
            current_ = range.first;
        else if (!range.given)
            range.first = 1;
        bool second_given = false;
        if (!read_address(range.last, second_given))
            return false;
        if (!second_given)
            range.last = range.given ? range.first : last_line();
        range.given = true;
        return true;
    }

    bool check(Range range) {
        return (range.first >= 1 && range.first <= range.last && range.last <= last_line()) ||
               fail(Failure::address);
    }

    // Commands.

    bool print(Range range, char style) {
        if (!check(range))
            return false;
        for (int line = range.first; line <= range.last; ++line) {
            if (style == 'n')
                output_.append(std::to_string(line)).append("\t");
            output_.append(text_of(line)).append("\n");
        }
        current_ = range.last;
        return true;
    }

    bool add_text(int after) {
        while (!script_.empty()) {
            const std::string_view text = take_line();
            if (text == ".")
                break;
            if (!add_line(after++, text))
                return false;
        }
        return true;
    }

    bool enter(char letter, Range range) {
        if ((letter == 'c' && !check(range)) || !expect('\n'))
            return false;
        begin_change();
        if (letter == 'c') {
            delete_lines(range.first, range.last);
            return add_text(range.first - 1);
        }
        current_ = range.last;
        return add_text(letter == 'i' && range.last > 0 ? range.last - 1 : range.last);
    }

    bool join(Range range) {
        if (range.first == range.last)
            return true;
        std::string joined;
        for (int line = range.first; line <= range.last; ++line)
            joined += text_of(line);
        delete_lines(range.first, range.last);
        return add_line(range.first - 1, joined);
    }

    void move(Range range, int after) {
        if (after == range.first - 1 || after == range.last) {
            current_ = range.last;
            return;
        }
        const std::vector<int> moved(lines_.begin() + (range.first - 1), lines_.begin() + range.last);
        delete_lines(range.first, range.last);
        if (after > range.last)
            after -= range.last - range.first + 1;
        for (const int identity : moved)
            place(after++, identity);
    }

    bool copy(Range range, int after) {
        const std::vector<int> originals(lines_.begin() + (range.first - 1), lines_.begin() + range.last);
        for (const int identity : originals)
            if (!add_line(after++, std::string(texts_[identity])))
                return false;
        return true;
    }

    bool transfer(char letter, Range range) {
        int after = 0;
        bool given = false;
        if (!check(range) || !read_address(after, given) || !read_suffix())
            return false;
        if (letter == 'm' && after >= range.first && after < range.last)
            return fail(Failure::address);
        begin_change();
        if (letter == 't')
            return copy(range, after);
        move(range, after);
        return true;
    }

    bool substitute(Range range) {
        Substitution how;
        if (!check(range) || !read_substitution(how))
            return false;
        begin_change();
        bool found = false;
        for (int line = range.first; line <= range.last; ++line) {
            std::string result;
            if (!rewrite(how, text_of(line), result))
                continue;
            delete_lines(line, line);
            if (!add_line(line - 1, result))
                return false;
            found = true;
        }
        return found || in_global_ || fail(Failure::match);
    }

    bool global(Range range, bool wanted) {
        std::string_view text;
        if (!check(range) || !expect('/') || !read_pattern('/', text) || !expect('/'))
            return false;
        remembered_ = text;
        const Pattern pattern = compile(text);
        std::vector<int> selected;
        for (int line = range.first; line <= range.last; ++line)
            if ((find_match(pattern, text_of(line), 0) != nowhere) == wanted)
                selected.push_back(lines_[line - 1]);

        const std::string_view command = rest_.empty() ? "p" : rest_;
        const bool allowed = std::string_view("pndmts").find(command[0]) != nowhere;
        begin_change();
        in_global_ = true;
        bool done = true;
        for (std::size_t i = 0; done && i < selected.size(); ++i) {
            current_ = line_with(selected[i]);
            rest_ = command;
            done = allowed ? do_command() : fail(Failure::syntax);
        }
        in_global_ = false;
        return done;
    }

    bool set_mark(int line) {
        int mark = 0;
        if (!check({line, line}) || !read_mark(mark) || !expect('\n'))
            return false;
        marks_[mark] = lines_[line - 1];
        return true;
    }

    bool undo() {
        if (!changed_)
            return fail(Failure::undo);
        lines_.swap(saved_lines_);
        std::swap(current_, saved_current_);
        return true;
    }

    bool dispatch(char letter, Range range) {
        switch (letter) {
        case 'a':
        case 'i':
        case 'c':
            return enter(letter, range);
        case 'd':
            if (!check(range) || !read_suffix())
                return false;
            begin_change();
            delete_lines(range.first, range.last);
            return true;
        case 'j':
            if (!range.given)
                range.last = current_ + 1;
            if (!check(range) || !read_suffix())
                return false;
            begin_change();
            return join(range);
        case 'm':
        case 't':
            return transfer(letter, range);
        case 's':
            return substitute(range);
        case 'p':
        case 'n':
            return check(range) && expect('\n') && print(range, letter);
        case '\n':
            range.first = range.last = range.given ? range.last : current_ + 1;
            return print(range, 'p');
        case '=':
            if (!expect('\n'))
                return false;
            output_.append(std::to_string(range.given ? range.last : last_line())).append("\n");
            return true;
        case 'k':
            return set_mark(range.last);
        case 'g':
        case 'v':
            return global(range.given ? range : Range{1, last_line()}, letter == 'g');
        case 'u':
            return range.given ? fail(Failure::syntax) : expect('\n') && undo();
        default:
            return fail(Failure::syntax);
        }
    }

    bool do_command() {
        Range range;
        suffix_ = 0;
        if (!read_range(range) || !dispatch(take(), range))
            return false;
        const char style = suffix_;
        suffix_ = 0; // or a g would print again for its last command
        return style == 0 || print({current_, current_}, style);
    }

    std::string_view script_; // what is still to be read
    std::string_view rest_;   // the same, of the command in hand
    std::string output_;
    Failure failure_ = Failure::none;
    char suffix_ = 0;
    bool in_global_ = false;
    std::string_view remembered_;

    std::vector<std::string> texts_ = std::vector<std::string>(1); // 0 is no line's identity
    std::vector<int> lines_;
    int current_ = 0;
    std::array<int, 26> marks_{};

    std::vector<int> saved_lines_;
    int saved_current_ = 0;
    bool changed_ = false;
};

} // namespace

std::string oracle(std::string_view input) {
    if (input.size() > max_script)
        return "? limit\n";
    return Editor(input).run();
}
