#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <sched.h>
#include <sys/resource.h>
#include <thread>
#include <vector>

namespace pest {

unsigned default_jobs() {
    cpu_set_t cores;
    const rlim_t count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    // A job can map over a gibibyte to share with its workers, which ulimit -v counts though little is
    // touched.
    constexpr rlim_t bytes_a_job = rlim_t{3} << 29U;
    rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &address_space);
    return std::clamp<rlim_t>(address_space.rlim_cur / bytes_a_job, 1, count);
}

void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t, unsigned)>& work) {
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    std::size_t failed_item = count;
    const auto take_items = [&](unsigned job) {
        for (std::size_t item = next++; item < count; item = next++) {
            try {
                work(item, job);
            } catch (...) {
                next = count;
                const std::lock_guard lock(mutex);
                if (item < failed_item) {
                    failed_item = item;
                    failure = std::current_exception();
                }
            }
        }
    };
    {
        std::vector<std::jthread> threads;
        for (unsigned job = 1; job < std::min<std::size_t>(jobs, count); ++job)
            threads.emplace_back(take_items, job);
        take_items(0);
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace pest
