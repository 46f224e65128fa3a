#include "base/installation.hpp"
#include "base/text.hpp"
#include "testing/testing.hpp"

#include <csignal>
#include <fstream>
#include <thread>

using namespace pest;

namespace {

// Compilers and workers all have the cache's path on their command line.
std::size_t processes_that_mention(const std::string& text) {
    std::size_t count = 0;
    std::error_code ignored;
    for (const auto& process : fs::directory_iterator("/proc", ignored)) {
        std::string words;
        std::getline(std::ifstream(process.path() / "cmdline"), words, '\n');
        count += testing::contains(words, text) ? 1 : 0;
    }
    return count;
}

template <class Condition> bool comes_true(Condition condition) {
    for (int wait = 0; wait < 6000 && !condition(); ++wait)
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    return condition();
}

} // namespace

TEST_CASE("a killed run leaves no process and a sound cache, which two runs can share") {
    const testing::Files files(
        {{"m/oracle.c", "int oracle(int a) { return a; }"},
         {"m/variants/v1.c", "int bug(int a) { while (a == 9) poll(0, 0, -1); return a + a % 2; }"},
         {"blocks.txt", "9\n"},
         {"ends.txt", "2\n3\n"}});
    const std::string cache = files / "cache";
    const auto run_on = [&](const char* suite) {
        return Launch{.words = {data_folder() / "../../bin/pest", "run", "m", "--suite", suite, "--no-pie",
                                "--format", "csv"},
                      .environment = {"PEST_CACHE=" + cache},
                      .folder = files.path()};
    };
    // First while compiling, at last while a cell is blocked.
    for (const auto& [signal, milliseconds] :
         {std::pair(SIGKILL, 0), {SIGINT, 90}, {SIGKILL, 200}, {SIGKILL, 1000}}) {
        Child pest(run_on("blocks.txt"));
        REQUIRE(comes_true([&] { return processes_that_mention(cache) != 0; }));
        std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
        kill(pest.id(), signal);
        CHECK(pest.wait() == 128 + signal);
        CHECK(comes_true([&] { return processes_that_mention(cache) == 0; }));
    }
    const Finished after_kills = run_program(run_on("ends.txt"));
    CHECK(testing::contains(after_kills.output, "m,v1,,ends.txt,1,1,2,1,0,2,0.5"));

    fs::remove_all(cache);
    Finished other;
    std::jthread beside([&] { other = run_program(run_on("ends.txt")); });
    CHECK(run_program(run_on("ends.txt")).output == after_kills.output);
    beside.join();
    CHECK(other.output == after_kills.output);
}
