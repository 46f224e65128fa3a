#include "lab/serve/database.hpp"

#include "base/host_error.hpp"

#include <sqlite3.h>

namespace pest {

Database::Database(const fs::path& file) : file_(file), connection_(nullptr, sqlite3_close) {
    constexpr int patience_milliseconds = 5000; // with a backup that holds a lock
    sqlite3* connection = nullptr;
    const int status = sqlite3_open(fs::absolute(file).c_str(), &connection);
    connection_.reset(connection);
    if (status != SQLITE_OK)
        fail_with_cause();
    sqlite3_busy_timeout(connection, patience_milliseconds);
    run("PRAGMA journal_mode = WAL");
}

Database::Rows Database::run(const char* statement, std::initializer_list<Value> values) {
    const std::lock_guard lock(mutex_);
    if (!syncs_)
        execute("PRAGMA synchronous = FULL");
    syncs_ = true;
    return execute(statement, values);
}

void Database::run_unsynced(const char* statement, std::initializer_list<Value> values) {
    const std::lock_guard lock(mutex_);
    syncs_ = false;
    execute("PRAGMA synchronous = NORMAL");
    execute(statement, values);
}

Database::Rows Database::execute(const char* statement, std::initializer_list<Value> values) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), statement, -1, &prepared, nullptr) != SQLITE_OK)
        fail_with_cause();
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> finalised(prepared, sqlite3_finalize);
    int place = 0;
    for (const Value& value : values) {
        ++place;
        const auto* text = std::get_if<std::string_view>(&value);
        if ((text == nullptr ? sqlite3_bind_int64(prepared, place, std::get<std::int64_t>(value))
                             : sqlite3_bind_text64(prepared, place, text->empty() ? "" : text->data(),
                                                   text->size(), SQLITE_STATIC, SQLITE_UTF8)) != SQLITE_OK)
            fail_with_cause();
    }
    Rows rows;
    int status = 0;
    while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
        std::vector<std::string>& row = rows.emplace_back(sqlite3_column_count(prepared));
        for (int column = 0; column < std::ssize(row); ++column)
            if (const void* bytes = sqlite3_column_blob(prepared, column))
                row[column].assign(static_cast<const char*>(bytes), sqlite3_column_bytes(prepared, column));
    }
    if (status != SQLITE_DONE)
        fail_with_cause();
    return rows;
}

void Database::fail_with_cause() const {
    throw HostError(file_.string() + ": " + sqlite3_errmsg(connection_.get()));
}

} // namespace pest
