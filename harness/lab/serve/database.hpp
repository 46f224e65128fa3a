// Just enough of SQLite.
#pragma once

#include "base/files.hpp"

#include <memory>
#include <mutex>
#include <variant>
#include <vector>

struct sqlite3;

namespace pest {

// Any thread may use it. Each statement is a transaction.
class Database {
  public:
    using Value = std::variant<std::int64_t, std::string_view>;
    using Rows = std::vector<std::vector<std::string>>; // NULL is empty

    explicit Database(const fs::path& file);

    // What it changes is on the disk when it returns. A failure is a HostError.
    Rows run(const char* statement, std::initializer_list<Value> values = {});

    // Does not wait for the disk, so a power cut may undo it. For what can be worked out again.
    void run_unsynced(const char* statement, std::initializer_list<Value> values);

  private:
    Rows execute(const char* statement, std::initializer_list<Value> values = {});
    [[noreturn]] void fail_with_cause() const;

    fs::path file_;
    std::mutex mutex_;
    bool syncs_ = false;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

} // namespace pest
