#include "compile/fork_server.hpp"

#include "base/host_error.hpp"
#include "base/installation.hpp"
#include "compile/fork_server/protocol.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>

namespace pest {
namespace {

std::string request_for(const Launch& launch, const fs::path& library) {
    std::string request;
    const auto add = [&](char tag, std::string_view text) { ((request += tag) += text) += '\0'; };
    add(fork_server::folder_tag, (launch.folder.empty() ? fs::current_path() : launch.folder).string());
    if (!library.empty())
        add(fork_server::library_tag, library.string());
    for (char** variable = environ; *variable != nullptr; ++variable)
        add(fork_server::variable_tag, *variable);
    for (const std::string& variable : launch.environment)
        add(fork_server::variable_tag, variable);
    for (std::size_t word = 1; word < launch.words.size(); ++word)
        add(fork_server::word_tag, launch.words[word]);
    return request;
}

void refill(const Descriptor& file, std::string_view bytes = {}) {
    if (ftruncate(file.get(), 0) != 0 || lseek(file.get(), 0, SEEK_SET) != 0 ||
        write(file.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
        throw HostError("cannot write a file in memory; free some memory, or raise ulimit -f");
}

class ForkServer {
  public:
    explicit ForkServer(const std::string& program) {
        int ends[2] = {};
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
            throw std::system_error(errno, std::generic_category(), "a compiler's socket");
        socket_ = Descriptor(ends[0]);
        const Descriptor theirs(ends[1]);
        // LD_PRELOAD cannot hold a path with a space. Symbols are bound once, and not in each copy.
        child_.emplace(
            Launch{.words = {program},
                   .environment = {"LD_PRELOAD=./fork_server.so", "LD_BIND_NOW=1"},
                   .folder = tool_path(""),
                   .descriptors = {-1, output_.get(), errors_.get(), theirs.get(), request_.get()}});
    }

    Finished run(const Launch& launch, const fs::path& library) {
        refill(request_, request_for(launch, library));
        send(socket_.get(), "", 1, MSG_NOSIGNAL);
        int status = 0;
        if (TEMP_FAILURE_RETRY(recv(socket_.get(), &status, sizeof status, 0)) != sizeof status)
            throw HostError(launch.words.front() + " ended early, or cannot fork\n" + contents_of(errors_));
        Finished done{status, contents_of(output_), contents_of(errors_)};
        refill(output_);
        refill(errors_);
        return done;
    }

  private:
    Descriptor request_ = memory_file();
    Descriptor output_ = memory_file();
    Descriptor errors_ = memory_file();
    Descriptor socket_;
    std::optional<Child> child_;
};

} // namespace

Finished run_preloaded(const Launch& launch, const fs::path& library) {
    static std::mutex mutex;
    static std::multimap<std::string, std::unique_ptr<ForkServer>> idle;
    const std::string& program = launch.words.front();
    std::unique_lock lock(mutex);
    auto taken = idle.extract(program);
    lock.unlock();
    auto server = taken ? std::move(taken.mapped()) : std::make_unique<ForkServer>(program);
    Finished done = server->run(launch, library);
    lock.lock();
    idle.emplace(program, std::move(server));
    return done;
}

} // namespace pest
