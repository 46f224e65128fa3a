// Keeps a cache folder to its size, while any number of commands use it.
#pragma once

#include "base/files.hpp"
#include "base/hash.hpp"

#include <mutex>
#include <optional>

namespace pest {

// One command's use of the cache. Its locks end with it, however it ends.
class CacheSpace {
  public:
    CacheSpace(fs::path folder, std::uint64_t most_bytes);
    ~CacheSpace(); // if the cache is over its size, removes the entries that were used longest ago
    CacheSpace(const CacheSpace&) = delete;
    CacheSpace& operator=(const CacheSpace&) = delete;

    // The folder of the entries for `key`. From now on no command removes any of them.
    fs::path hold(const Hash& key);

    void count_new_entry(const fs::path& entry);

  private:
    std::optional<std::uint64_t> counted_bytes() const;
    void set_counted_bytes(std::uint64_t bytes) const;
    void trim() const;

    fs::path folder_;
    std::uint64_t most_bytes_;
    Descriptor usage_;
    std::mutex counting_;
};

// PEST_CACHE_SIZE, or the default.
std::uint64_t cache_size_limit();

} // namespace pest
