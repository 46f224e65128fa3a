#pragma once

#include "runtime/worker/process.hpp"

#include <algorithm>
#include <cstring>

namespace pest::worker {

bool all_zero(const char* begin, const char* end);

// Memory that each cell finds zero and uses from the start. All of it can be read, and written to well past
// what the cell uses, but only a prefix is writable without a fault, so that a stray write can be looked for
// in that prefix alone.
class ZeroZone {
  public:
    void map(std::uintptr_t address, std::size_t size);
    char* begin() const { return begin_; }
    char* end() const { return end_; }

    // Leaves what is before `page` to somebody else.
    void start_at(char* page);

    // Clearing what a cell used would hide an earlier stray write there, so it is looked for first.
    void use_up_to(char* end) {
        if (end > inspected_end_)
            inspect(end);
    }

    void make_writable(char* end); // the first page then stays so
    void use_all();                // in a process that runs one cell only

    // Whether a fault at `address` was a write that may now be tried again.
    bool admit(char* address);

    // Undoes a cell that used no more than it said.
    void clear_up_to(char* end) {
        peak_ = std::max(peak_, end);
        inspected_end_ = begin_;
        if (end - begin_ > large)
            clear_large(end);
        else
            std::memset(begin_, 0, end - begin_);
    }

    // After clear_up_to: undoes any stray write, and says if there was none.
    bool sweep();

  private:
    static constexpr std::ptrdiff_t large = 4 << 20; // past this, the kernel's zero pages are cheaper

    char* reach() const;
    void inspect(char* end);
    void clear_large(const char* end);
    void shrink(char* page);

    char* begin_ = nullptr;
    char* end_ = nullptr;
    char* writable_end_ = nullptr;
    char* inspected_end_ = nullptr; // in this cell
    char* peak_ = nullptr;          // since the last sweep
    bool strayed_ = false;          // since the last sweep
    bool one_cell_ = false;
};

} // namespace pest::worker
