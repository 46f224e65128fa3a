#include "execute/shared_file.hpp"

#include "base/host_error.hpp"
#include "base/process.hpp"

#include <bit>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace pest {
namespace {

rlim_t limit_on(int resource) {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

} // namespace

// A worker maps three of these whole, and needs most of its address space for the subject.
SharedFile::SharedFile(std::size_t size)
    : file_(memory_file()),
      size_(std::min<rlim_t>({size, limit_on(RLIMIT_FSIZE), limit_on(RLIMIT_AS) / 16})) {
    if (ftruncate(file_.get(), static_cast<off_t>(size_)) != 0)
        fail_because(errno, "cannot make memory to share with workers");
}

SharedFile::~SharedFile() {
    if (data_ != nullptr)
        munmap(data_, mapped_);
}

char* SharedFile::map_more(std::size_t bytes) {
    if (bytes > size_)
        throw HostError(fmt::format(
            "PEST has to share {} MiB with a worker, and may share only {}; if ulimit -f or -v is "
            "set, raise it (1 GiB and 16 GiB are enough), or else use fewer or shorter tests",
            (bytes >> 20U) + 1, size_ >> 20U));
    constexpr std::size_t least = std::size_t{1} << 20U;
    const std::size_t wanted = std::min(std::max(bytes + bytes / 8, std::max(least, 2 * mapped_)), size_);
    void* const moved = data_ == nullptr ? mmap(nullptr, wanted, PROT_READ | PROT_WRITE,
                                                MAP_SHARED | MAP_NORESERVE, file_.get(), 0)
                                         : mremap(data_, mapped_, wanted, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED)
        throw HostError("cannot map memory to share with workers; raise ulimit -v, or give fewer --jobs");
    mapped_ = wanted;
    return data_ = static_cast<char*>(moved);
}

} // namespace pest
