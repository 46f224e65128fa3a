#include "cli/views/output.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

namespace pest {
namespace {

using namespace std::chrono_literals;

std::mutex output_mutex;
bool progress_on_screen = false;

// Returns errno, or 0.
int write_fully(int descriptor, std::string_view text) {
    while (!text.empty()) {
        const ssize_t count = write(descriptor, text.data(), text.size());
        pollfd writable{descriptor, POLLOUT, 0};
        if (count >= 0)
            text.remove_prefix(count);
        else if (errno == EAGAIN)
            poll(&writable, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

void erase_progress() {
    if (std::exchange(progress_on_screen, false))
        write_fully(STDERR_FILENO, "\r\033[K");
}

std::string_view environment_text(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && environment_text("TERM") != "dumb"; }

Screen screen_of(int descriptor) {
    Screen screen{.colour = is_terminal(descriptor) && environment_text("NO_COLOR").empty()};
    if (winsize size{}; ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0)
        screen.width = size.ws_col;
    return screen;
}

std::string time_left_text(double seconds) {
    const auto whole = static_cast<long>(std::min(seconds, 1e9)) + 1;
    if (whole < 100)
        return fmt::format("{} s left", whole);
    if (whole < 6000)
        return fmt::format("{} min left", (whole + 30) / 60);
    return fmt::format("{} h {} min left", whole / 3600, whole / 60 % 60);
}

} // namespace

void print(std::string_view text) {
    const std::lock_guard lock(output_mutex);
    erase_progress();
    const int error = write_fully(STDOUT_FILENO, text);
    if (error == EPIPE)
        throw ClosedPipe();
    if (error != 0)
        fail("cannot write to standard output: {}", std::strerror(error));
}

void print(const Table& table, Format format) { print(render(table, format, output_screen())); }

void note(std::string_view text) {
    const std::lock_guard lock(output_mutex);
    erase_progress();
    write_fully(STDERR_FILENO, "pest: " + printable(trim(text, "\n"), "\n\t") + '\n');
}

Screen output_screen() {
    static const Screen screen = screen_of(STDOUT_FILENO);
    return screen;
}

std::string paint(std::string_view text, Style style) { return styled(text, style, output_screen().colour); }

std::string paint_diff(std::string_view unified_diff) {
    if (!output_screen().colour)
        return std::string(unified_diff);
    std::string text;
    for (const std::string_view line : split_lines(unified_diff)) {
        const Style style = line.starts_with("--- ") || line.starts_with("+++ ") ? Style::bold
                            : line.starts_with('@')                              ? Style::cyan
                            : line.starts_with('-')                              ? Style::red
                            : line.starts_with('+')                              ? Style::green
                                                                                 : Style::plain;
        text += paint(printable(line, "\t"), style) + '\n';
    }
    return text;
}

ProgressLine::ProgressLine(std::string label) : label_(std::move(label)), next_draw_(start_ + 300ms) {}

ProgressLine::~ProgressLine() {
    const std::lock_guard lock(output_mutex);
    erase_progress();
}

void ProgressLine::relabel(std::string label) {
    const std::lock_guard lock(output_mutex);
    if (label == label_)
        return;
    label_ = std::move(label);
    start_ = Clock::now();
    done_ = total_ = 0;
}

void ProgressLine::update(std::size_t done, std::size_t total) {
    static const bool wanted = is_terminal(STDERR_FILENO);
    if (!wanted || total == 0)
        return;
    const std::lock_guard lock(output_mutex);
    const Clock::time_point now = Clock::now();
    // Threads report slightly out of order, so only a long way back is a new start.
    if ((total_ != 0 && total != total_) || (done_ == total_ && done < done_ / 2))
        start_ = now;
    done_ = done = std::min(done, total);
    total_ = total;
    if (now < next_draw_)
        return;
    next_draw_ = now + 100ms;

    constexpr int bar_width = 24;
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const double spent = std::chrono::duration<double>(now - start_).count();
    std::string line =
        fmt::format("{} [{:{}}] {:3}%  {}", printable(label_),
                    std::string(static_cast<std::size_t>(share * bar_width), '#'), bar_width,
                    static_cast<int>(share * 100), done == 0 ? "" : time_left_text(spent / share - spent));
    const Screen screen = screen_of(STDERR_FILENO);
    line = wrap_text(line, screen.width - 1).front();
    write_fully(STDERR_FILENO, '\r' + styled(line, Style::dim, screen.colour) + "\033[K");
    progress_on_screen = true;
}

Progress ProgressLine::callback() {
    return [this](std::size_t done, std::size_t total) { update(done, total); };
}

} // namespace pest
