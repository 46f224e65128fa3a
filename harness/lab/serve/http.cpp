#include "lab/serve/http.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <array>
#include <atomic>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <chrono>
#include <cstring>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <thread>

namespace pest {
namespace {

namespace http = boost::beast::http;
using Clock = std::chrono::steady_clock;

constexpr int most_connections = 2000;
constexpr std::uint32_t most_header_bytes = 32U << 10U; // a university's cookies can be long
constexpr std::chrono::seconds header_time{10};
constexpr std::chrono::seconds body_time{120};
constexpr std::chrono::seconds closing_time{2};

// A link is a secret, so no cache keeps a reply and no other site learns the address.
constexpr std::string_view common_headers =
    "Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n"
    "X-Content-Type-Options: nosniff\r\nX-Frame-Options: DENY\r\nX-Robots-Tag: noindex\r\n";

std::string percent_encoded(std::string_view text) {
    std::string encoded;
    for (const unsigned char byte : text)
        encoded += std::isalnum(byte) != 0 || byte == '.' || byte == '-'
                       ? std::string(1, static_cast<char>(byte))
                       : fmt::format("%{:02X}", byte);
    return encoded;
}

// Each stage has a deadline as a whole, so a client cannot keep its thread by sending a byte now and then.
class Connection {
  public:
    explicit Connection(Descriptor socket) : socket_(std::move(socket)) {
        parser_.header_limit(most_header_bytes);
        parser_.body_limit(UINT64_MAX); // until the handler names one
    }

    void answer(const HttpServer::Handler& handler) {
        deadline_ = Clock::now() + header_time;
        if (!receive()) // browsers open connections that they never use
            return;
        const HttpReply reply = reply_from(handler);
        deadline_ = Clock::now() + body_time;
        const std::string saved_as = reply.download.empty()
                                         ? ""
                                         : "Content-Disposition: attachment; filename*=UTF-8''" +
                                               percent_encoded(reply.download) + "\r\n";
        const auto status = static_cast<unsigned>(reply.status);
        send_all(fmt::format("HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n{}{}\r\n{}", status,
                             std::string(http::obsolete_reason(http::int_to_status(status))), reply.type,
                             reply.body.size(), common_headers, saved_as,
                             parser_.get().method() == http::verb::head ? std::string_view() : reply.body));
        // Closing with unread input would reset the connection, and the client might lose the reply.
        shutdown(socket_.get(), SHUT_WR);
        for (deadline_ = Clock::now() + closing_time; receive();)
            unparsed_.clear();
    }

  private:
    HttpReply reply_from(const HttpServer::Handler& handler) {
        constexpr const char* plain = "text/plain; charset=utf-8";
        try {
            while (!parser_.is_header_done())
                parse_more();
            const auto& head = parser_.get();
            return handler({head.method() == http::verb::head ? "GET" : std::string(head.method_string()),
                            std::string(head.target()),
                            [this](std::size_t most) { return read_body(most); }});
        } catch (const Refusal& refusal) {
            return {plain, refusal.what(), "", refusal.status};
        } catch (const std::exception& error) { // its words may name a fault or a path
            server_note(error.what());
            return {plain, "The server failed. Try again, and tell your instructor if it lasts.", "",
                    HttpStatus::server_error};
        }
    }

    std::string read_body(std::size_t most_bytes) {
        const auto require_within = [&](std::uint64_t bytes) {
            if (bytes > most_bytes)
                throw Refusal(HttpStatus::too_large,
                              fmt::format("That is more than the limit of {} KiB.", most_bytes >> 10U));
        };
        require_within(parser_.content_length().value_or(0));
        deadline_ = Clock::now() + body_time;
        if (boost::beast::iequals(parser_.get()[http::field::expect], "100-continue"))
            send_all("HTTP/1.1 100 Continue\r\n\r\n");
        while (!parser_.is_done()) {
            parse_more();
            require_within(parser_.get().body().size());
        }
        return std::move(parser_.get().body());
    }

    void parse_more() {
        boost::beast::error_code error = http::error::need_more;
        if (!unparsed_.empty())
            unparsed_.erase(0, parser_.put(boost::asio::buffer(unparsed_), error));
        if (error == http::error::need_more && unparsed_.size() <= most_header_bytes) {
            if (!receive())
                throw Refusal(HttpStatus::bad_request, "The request did not arrive whole in time.");
        } else if (error) {
            throw Refusal(HttpStatus::bad_request, "The request is malformed, or its header is too long.");
        }
    }

    bool is_ready(short event) const {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now()).count();
        pollfd wanted{socket_.get(), event, 0};
        return left > 0 && poll(&wanted, 1, static_cast<int>(left)) > 0;
    }

    bool receive() {
        std::array<char, 1U << 16U> bytes;
        const ssize_t count = is_ready(POLLIN) ? recv(socket_.get(), bytes.data(), bytes.size(), 0) : 0;
        unparsed_.append(bytes.data(), std::max<ssize_t>(count, 0));
        return count > 0;
    }

    void send_all(std::string_view bytes) const {
        while (!bytes.empty() && is_ready(POLLOUT)) {
            const ssize_t count = send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (count < 0 && errno != EAGAIN)
                return;
            bytes.remove_prefix(std::max<ssize_t>(count, 0));
        }
    }

    Descriptor socket_;
    Clock::time_point deadline_;
    std::string unparsed_;
    http::request_parser<http::string_body> parser_;
};

} // namespace

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char* digits = text.data() + at + 1;
        unsigned char byte = text[at];
        if (byte == '%' && at + 2 < text.size() &&
            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2)
            at += 2;
        decoded += static_cast<char>(byte);
    }
    return decoded;
}

void server_note(std::string_view text) {
    std::fputs(("pest: " + printable(text, "\n") + '\n').c_str(), stderr);
}

HttpServer::HttpServer(const std::string& address, const std::string& port) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (getaddrinfo(address == "localhost" ? "127.0.0.1" : address.c_str(), port.c_str(), &hints, &found) !=
        0)
        fail("--host takes an IP address such as 127.0.0.1, and not \"{}\"", address);
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> place(found, freeaddrinfo);
    socket_ = Descriptor(socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on); // for a restart at once
    if (bind(socket_.get(), place->ai_addr, place->ai_addrlen) != 0 || listen(socket_.get(), SOMAXCONN) != 0)
        fail("cannot listen on {} port {}: {}; choose another with --host or --port", address, port,
             std::strerror(errno));

    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> service{};
    getsockname(socket_.get(), place->ai_addr, &place->ai_addrlen);
    getnameinfo(place->ai_addr, place->ai_addrlen, host.data(), host.size(), service.data(), service.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
    const std::string name = host.data();
    url_ =
        fmt::format("http://{}:{}", place->ai_family == AF_INET6 ? '[' + name + ']' : name, service.data());
    loopback_ = name.starts_with("127.") || name == "::1";
}

void HttpServer::serve(const Handler& handler) const {
    constexpr std::chrono::milliseconds pause{10};
    for (std::atomic<int> open = 0;;) {
        Descriptor client(open < most_connections
                              ? accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)
                              : -1);
        if (client.get() < 0) { // the others wait in the kernel's queue
            std::this_thread::sleep_for(pause);
            continue;
        }
        ++open;
        try {
            std::thread([&, client = std::move(client)]() mutable {
                Connection(std::move(client)).answer(handler);
                --open;
            }).detach();
        } catch (const std::system_error& error) {
            --open;
            server_note(fmt::format("dropped a connection: {}", error.what()));
        }
    }
}

} // namespace pest
