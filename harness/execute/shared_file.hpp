#pragma once

#include "base/process.hpp"

#include <sys/mman.h>
#include <system_error>
#include <unistd.h>

namespace pest {

// A sparse file in memory, zero at first, that holds one Layout and that workers map too.
template <class Layout> class SharedFile {
  public:
    SharedFile() {
        void* const mapped = ftruncate(file_.get(), sizeof(Layout)) != 0
                                 ? MAP_FAILED
                                 : mmap(nullptr, sizeof(Layout), PROT_READ | PROT_WRITE,
                                        MAP_SHARED | MAP_NORESERVE, file_.get(), 0);
        if (mapped == MAP_FAILED)
            throw std::system_error(errno, std::generic_category(), "memory to share with workers");
        layout_ = static_cast<Layout*>(mapped);
    }
    ~SharedFile() { munmap(layout_, sizeof(Layout)); }
    SharedFile(const SharedFile&) = delete;
    SharedFile& operator=(const SharedFile&) = delete;

    int descriptor() const { return file_.get(); }
    Layout* operator->() const { return layout_; }
    Layout& operator*() const { return *layout_; }

  private:
    Descriptor file_ = memory_file();
    Layout* layout_ = nullptr;
};

} // namespace pest
