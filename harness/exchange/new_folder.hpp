#pragma once

#include "base/error.hpp"
#include "base/files.hpp"

namespace pest {

// A folder to fill, which must be new or empty. Unless it is kept, it is put back as it was.
class NewFolder {
  public:
    explicit NewFolder(const fs::path& path) : existed_(fs::exists(path)) {
        if (existed_ && (!fs::is_directory(path) || !fs::is_empty(path)))
            fail("{}: exists already; name a new folder with --out", path.string());
        std::error_code error;
        if (fs::create_directories(path, error); error)
            fail("{}: cannot make the folder: {}", path.string(), error.message());
        path_ = fs::canonical(path);
    }

    ~NewFolder() {
        std::error_code ignored;
        if (kept_)
            return;
        for (const fs::directory_entry& entry : fs::directory_iterator(path_, ignored))
            fs::remove_all(entry.path(), ignored);
        if (!existed_)
            fs::remove(path_, ignored);
    }

    NewFolder(const NewFolder&) = delete;
    NewFolder& operator=(const NewFolder&) = delete;

    const fs::path& path() const { return path_; }
    void keep() { kept_ = true; }

  private:
    fs::path path_;
    bool existed_;
    bool kept_ = false;
};

} // namespace pest
