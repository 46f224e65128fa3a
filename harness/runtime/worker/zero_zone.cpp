#include "runtime/worker/zero_zone.hpp"

#include <sys/mman.h>

namespace pest::worker {

bool all_zero(const char* begin, const char* end) {
    return begin >= end || (*begin == 0 && std::memcmp(begin, begin + 1, end - begin - 1) == 0);
}

void ZeroZone::map(std::uintptr_t address, std::size_t size) {
    start_at(map_pages(address, size, PROT_READ));
    end_ = begin_ + size;
}

void ZeroZone::start_at(char* page) {
    begin_ = inspected_end_ = peak_ = page;
    writable_end_ = std::max(writable_end_, page);
}

// A write from here on is a crash, or a runaway copy would fill gigabytes until the clock stopped it. It
// depends on nothing but what the cell has used.
char* ZeroZone::reach() const {
    constexpr std::uintptr_t slack = 32 << 20;
    const auto used = reinterpret_cast<std::uintptr_t>(inspected_end_);
    return std::min(end_, reinterpret_cast<char*>((used / slack + 2) * slack));
}

void ZeroZone::make_writable(char* end) {
    if (end <= writable_end_)
        return;
    char* const page = std::min(reach(), page_end(end + std::min((end - begin_) / 2, large / 16)));
    protect_pages(writable_end_, page, PROT_READ | PROT_WRITE);
    writable_end_ = page;
}

void ZeroZone::use_all() {
    one_cell_ = true;
    make_writable(reach());
}

void ZeroZone::inspect(char* end) {
    end = std::min(end + 1024, end_);
    strayed_ = one_cell_ || strayed_ || !all_zero(inspected_end_, std::min(end, writable_end_));
    inspected_end_ = end;
    make_writable(one_cell_ ? reach() : end);
}

bool ZeroZone::admit(char* address) {
    if (address < writable_end_ || address >= reach())
        return false;
    strayed_ = true;
    make_writable(address + 1);
    return true;
}

void ZeroZone::clear_large(const char* end) {
    strayed_ = strayed_ || !all_zero(end, writable_end_);
    shrink(begin_ + page_bytes);
    std::memset(begin_, 0, page_bytes);
}

void ZeroZone::shrink(char* page) {
    kernel(SYS_madvise, page, writable_end_ - page, MADV_DONTNEED);
    protect_pages(page, writable_end_, PROT_READ);
    writable_end_ = page;
    peak_ = begin_;
}

bool ZeroZone::sweep() {
    const bool clean = !strayed_ && all_zero(begin_, writable_end_);
    char* const enough = page_end(peak_ + 2 * (peak_ - begin_) + 16 * page_bytes);
    if (enough < writable_end_)
        shrink(enough);
    if (!clean)
        std::memset(begin_, 0, writable_end_ - begin_);
    peak_ = begin_;
    strayed_ = false;
    return clean;
}

} // namespace pest::worker
