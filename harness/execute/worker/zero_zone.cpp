#include "execute/worker/zero_zone.hpp"

#include <sys/mman.h>

namespace pest::worker {

bool all_zero(const char* begin, const char* end) {
    return begin >= end || (*begin == 0 && std::memcmp(begin, begin + 1, end - begin - 1) == 0);
}

void ZeroZone::map(std::uintptr_t address, std::size_t size) {
    begin_ = writable_end_ = peak_ = map_pages(address, size, PROT_READ);
    end_ = begin_ + size;
}

void ZeroZone::start_at(char* page) {
    begin_ = peak_ = page;
    writable_end_ = std::max(writable_end_, page);
}

bool ZeroZone::admit(char* address) {
    if (address < writable_end_ || address >= end_)
        return false;
    extend(address + 1);
    return true;
}

void ZeroZone::extend(char* end) {
    char* const page = std::min(end_, page_end(end + (end - begin_) / 2));
    protect_pages(writable_end_, page, PROT_READ | PROT_WRITE);
    writable_end_ = page;
}

void ZeroZone::shrink(char* page) {
    kernel(SYS_madvise, page, writable_end_ - page, MADV_DONTNEED);
    protect_pages(page, writable_end_, PROT_READ);
    writable_end_ = page;
    peak_ = begin_;
}

bool ZeroZone::sweep() {
    const bool clean = writable_end_ - begin_ <= 2 * large && all_zero(begin_, writable_end_);
    if (!clean)
        clear_up_to(writable_end_);
    else if (char* const enough = page_end(peak_ + 2 * (peak_ - begin_) + 16 * page_bytes);
             enough < writable_end_)
        shrink(enough);
    peak_ = begin_;
    return clean;
}

} // namespace pest::worker
