#include "project/test_sandbox.hpp"

#include "base/error.hpp"
#include "base/host_error.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace pest {

TestSandbox::TestSandbox(const Workspace& workspace) {
    int ends[2] = {};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        fail_because(errno, "cannot make a socket");
    socket_ = Descriptor(ends[0]);
    fcntl(output_.get(), F_SETFL, O_APPEND);
    {
        const Descriptor theirs(ends[1]);
        child_.emplace(Launch{.words = workspace.sandbox_command(false),
                              .descriptors = {-1, output_.get(), output_.get(), theirs.get()}});
    }
    receive();
    const std::string path = fmt::format("/proc/{}/root{}", child_->id(), project_area::area_path);
    const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
    void* const memory = mmap(nullptr, sizeof *area_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    if (memory == MAP_FAILED)
        fail_because(errno, "cannot share memory with the sandbox");
    area_ = static_cast<project_area::Area*>(memory);
}

TestSandbox::~TestSandbox() {
    munmap(area_, sizeof *area_);
    // When it ends of its own accord, all its processes are waited for, and their CPU time counts as PEST's.
    shutdown(socket_.get(), SHUT_RDWR);
    child_->wait(1);
}

sandbox::Reply TestSandbox::receive() {
    sandbox::Reply reply;
    if (TEMP_FAILURE_RETRY(recv(socket_.get(), &reply, sizeof reply, 0)) != sizeof reply)
        fail_for_sandbox(output().empty() ? "ended early" : last_lines(output()));
    return reply;
}

sandbox::Reply TestSandbox::run(const TestCommand& command, sandbox::Request request) {
    request.variables = command.variables.size();
    std::string message(reinterpret_cast<const char*>(&request), sizeof request);
    (message += command.folder.native()) += '\0';
    for (const std::vector<std::string>* words : {&command.variables, &command.words})
        for (const std::string& word : *words)
            (message += word) += '\0';
    if (message.size() > project_area::max_message_bytes)
        fail("the command line of {} is over {} KiB", command.words.front(),
             project_area::max_message_bytes >> 10U);
    if (ftruncate(output_.get(), 0) != 0 ||
        send(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL) < 0)
        fail_for_sandbox("ended early");
    return receive();
}

void TestSandbox::clear_files() {
    const sandbox::Request nothing;
    send(socket_.get(), &nothing, sizeof nothing, MSG_NOSIGNAL);
    receive();
}

std::string TestSandbox::output() const { return contents_of(output_); }

} // namespace pest
