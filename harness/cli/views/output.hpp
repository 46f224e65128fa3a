// All that pest prints: results to standard output; notes and progress to standard error. Any thread may
// call.
#pragma once

#include "base/parallel.hpp"
#include "base/table.hpp"

#include <chrono>
#include <exception>

namespace pest {

// Nobody reads the results any more, as after `| head`.
struct ClosedPipe : std::exception {};

// Writes at once, so print a whole piece and not line by line. Throws ClosedPipe, or an Error.
void print(std::string_view text);
void print(const Table& table, Format format);

// Writes "pest: TEXT" and a newline, with control characters made visible.
void note(std::string_view text);

Screen output_screen();                                // colour only on a terminal, and not with NO_COLOR
std::string paint(std::string_view text, Style style); // for standard output
std::string paint_diff(std::string_view unified_diff);

// One redrawn line with the time left: only on a terminal, only once the work has proved slow, and gone at
// the end of its scope. Time is counted afresh for each new label or piece of work.
class ProgressLine {
  public:
    explicit ProgressLine(std::string label);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void relabel(std::string label);
    void update(std::size_t done, std::size_t total);
    Progress callback();

  private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    std::size_t done_ = 0;
    std::size_t total_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_draw_;
};

} // namespace pest
