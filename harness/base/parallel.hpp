#pragma once

#include <cstddef>
#include <functional>

namespace pest {

// The cores that this process may use.
unsigned default_jobs();

// Calls work(item, job) for each item below `count`, in order of start, on up to `jobs` threads; `job` is
// below `jobs` and names the thread. After a failure no new item starts, and the lowest item's is rethrown.
void parallel_for(std::size_t count, unsigned jobs, const std::function<void(std::size_t, unsigned)>& work);

// Told how much of a piece of work is done; may be empty, and may be called from any thread.
using Progress = std::function<void(std::size_t done, std::size_t total)>;

} // namespace pest
