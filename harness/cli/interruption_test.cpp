#include "base/installation.hpp"
#include "base/text.hpp"
#include "testing/testing.hpp"

#include <csignal>
#include <fcntl.h>
#include <fstream>
#include <sys/stat.h>
#include <thread>

using namespace pest;

namespace {

// Compilers and workers all have the cache's path on their command line, which here follows their name.
bool some_process_mentions(const std::string& text) {
    std::error_code ignored;
    for (const auto& process : fs::directory_iterator("/proc", ignored)) {
        std::string name;
        std::string words;
        std::getline(std::ifstream(process.path() / "comm"), name);
        std::getline(std::ifstream(process.path() / "cmdline"), words, '\n');
        if (testing::contains(name.append(words), text))
            return true;
    }
    return false;
}

template <class Condition> bool comes_true(const Condition& condition) {
    for (int wait = 0; wait < 6000; ++wait) {
        if (condition())
            return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return false;
}

} // namespace

TEST_CASE("a killed run leaves no process and a sound cache, which two runs can share") {
    const testing::Files files({{"m/oracle.c", "int oracle(int a) { return a; }"},
                                {"m/module.toml", "[limits]\nseconds = 60\n"},
                                {"m/variants/v1.c", R"(#define GATE "../../gate.h"
#include GATE
#include <sys/prctl.h>
int bug(int a) {
    for (; a == 9; poll(0, 0, -1))
        prctl(PR_SET_NAME, "blocked"); /* for the test to see */
    return a + a % 2;
})"},
                                {"blocks.txt", "9\n"},
                                {"ends.txt", "2\n3\n"}});
    const std::string cache = files / "cache";
    const auto run_on = [&](const char* suite) {
        return Launch{.words = {data_folder() / "../../bin/pest", "run", "m", "--suite", suite, "--no-pie",
                                "--format", "csv"},
                      .environment = {"PEST_CACHE=" + cache},
                      .folder = files.path()};
    };
    const auto kill_when = [&](const std::function<bool()>& has_come, int signal) {
        Child pest(run_on("blocks.txt"));
        REQUIRE(comes_true(has_come));
        kill(pest.id(), signal);
        CHECK(pest.wait() == 128 + signal);
        CHECK(comes_true([&] { return !some_process_mentions(cache); }));
    };
    // The variant's compiler waits to read this pipe, which a writer can open only then.
    const std::string gate = files / "gate.h";
    REQUIRE(mkfifo(gate.c_str(), S_IRWXU) == 0);
    for (const int signal : {SIGKILL, SIGINT}) {
        Descriptor writer;
        const auto compiler_waits = [&] {
            writer = Descriptor(open(gate.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC));
            return writer.get() >= 0;
        };
        kill_when(compiler_waits, signal);
    }
    fs::remove(gate);
    write_file(gate, "");
    const auto cell_is_blocked = [&] { return some_process_mentions("blocked" + cache); };
    for (const int signal : {SIGKILL, SIGINT})
        kill_when(cell_is_blocked, signal);
    const Finished after_kills = run_program(run_on("ends.txt"));
    CHECK(testing::contains(after_kills.output, "m,v1,,ends.txt,1,1,2,1,0,2,0.5"));

    fs::remove_all(cache);
    Finished other;
    std::jthread beside([&] { other = run_program(run_on("ends.txt")); });
    CHECK(run_program(run_on("ends.txt")).output == after_kills.output);
    beside.join();
    CHECK(other.output == after_kills.output);
}
