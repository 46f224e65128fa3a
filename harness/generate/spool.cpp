#include "generate/spool.hpp"

#include <algorithm>
#include <array>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <utility>

namespace pest {
namespace {

void run_spool(Descriptor from, Descriptor to, std::size_t most_lines) {
    constexpr std::size_t most_bytes = std::size_t{64} << 20U;
    std::array<char, 1U << 16U> block;
    std::string held;
    std::size_t sent = 0;
    std::size_t lines = 0;
    while (from.get() >= 0 || !held.empty()) {
        const bool room = held.empty() || (lines < most_lines && held.size() - sent < most_bytes);
        std::array<pollfd, 2> watched{{{room ? from.get() : -1, POLLIN, 0},
                                       {to.get(), static_cast<short>(held.empty() ? 0 : POLLOUT), 0}}};
        poll(watched.data(), watched.size(), -1);
        if ((watched[1].revents & (POLLHUP | POLLERR)) != 0)
            return;
        if (watched[1].revents != 0) {
            sent += std::max<ssize_t>(
                0, send(to.get(), held.data() + sent, held.size() - sent, MSG_NOSIGNAL | MSG_DONTWAIT));
            if (2 * sent > held.size())
                held.erase(0, std::exchange(sent, 0));
        }
        if (watched[0].revents == 0)
            continue;
        const ssize_t count = read(from.get(), block.data(), block.size());
        if (count == 0)
            from = Descriptor();
        if (count <= 0)
            continue;
        held.append(block.data(), count);
        lines += std::count(block.data(), block.data() + count, '\n');
        // Waking a reader for every line would cost an unbuffered writer more than the writing.
        if (count < 1024)
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
}

} // namespace

std::jthread spool(Descriptor from, Descriptor to, std::size_t lines) {
    return std::jthread(run_spool, std::move(from), std::move(to), lines);
}

} // namespace pest
