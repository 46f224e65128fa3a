// A small HTTP server: a thread and one request for each connection.
#pragma once

#include "base/files.hpp"

#include <functional>
#include <stdexcept>

namespace pest {

enum class HttpStatus {
    ok = 200,
    bad_request = 400,
    forbidden = 403,
    not_found = 404,
    too_large = 413,
    unreadable = 422,
    too_many_requests = 429,
    server_error = 500
};

// A request that is turned down, with a sentence for the person who made it.
struct Refusal : std::runtime_error {
    Refusal(HttpStatus status, const std::string& reason) : std::runtime_error(reason), status(status) {}

    HttpStatus status;
};

struct HttpRequest {
    std::string method;
    std::string target;
    // Until this is called the body takes no memory. A longer or unfinished one is a Refusal.
    std::function<std::string(std::size_t most_bytes)> read_body;
};

struct HttpReply {
    std::string type;
    std::string body;
    std::string download; // the name to save it under, unless it is to be shown
    HttpStatus status = HttpStatus::ok;
};

// With %XX decoded.
std::string percent_decoded(std::string_view text);

// Writes "pest: TEXT" to standard error, from any thread.
void server_note(std::string_view text);

class HttpServer {
  public:
    using Handler = std::function<HttpReply(const HttpRequest&)>;

    HttpServer(const std::string& address, const std::string& port); // listens at once

    const std::string& url() const { return url_; }
    bool is_loopback() const { return loopback_; }

    [[noreturn]] void serve(const Handler& handler) const;

  private:
    Descriptor socket_;
    std::string url_;
    bool loopback_ = false;
};

} // namespace pest
