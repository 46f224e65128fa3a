#pragma once

#include "base/files.hpp"

namespace pest {

// A sparse file in memory, zero at first, that workers map too. PEST maps only as much as it asks for, since
// ulimit -v counts all that is mapped, and PEST may hold hundreds of these.
class SharedFile {
  public:
    explicit SharedFile(std::size_t size); // or less, if ulimit -f or -v leaves less
    ~SharedFile();
    SharedFile(const SharedFile&) = delete;
    SharedFile& operator=(const SharedFile&) = delete;

    int descriptor() const { return file_.get(); }
    std::size_t size() const { return size_; }

    char* data() const { return data_; }
    // Makes so many bytes usable at data(), which may move. Throws a HostError if there cannot be so many.
    char* map(std::size_t bytes) { return bytes <= mapped_ ? data_ : map_more(bytes); }

  private:
    char* map_more(std::size_t bytes);

    Descriptor file_;
    std::size_t size_;
    char* data_ = nullptr;
    std::size_t mapped_ = 0;
};

} // namespace pest
