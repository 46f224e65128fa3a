#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "testing/testing.hpp"

#include <thread>

using namespace pest;

TEST_CASE("a program gets its input, environment and folder, and gives its output and status") {
    const testing::Files files({{"here", "!"}});
    const Finished done = run_program({.words = {"sh", "-c", "cat - here; echo $HOME >&2; exit 3"},
                                       .environment = {"HOME=elsewhere"},
                                       .folder = files.path()},
                                      "hello");
    CHECK(done.status == 3);
    CHECK(done.output == "hello!");
    CHECK(done.errors == "elsewhere\n");
    CHECK_THROWS_AS(run_program({.words = {"no-such-program"}}), Error);
}

TEST_CASE("a child outlives the thread that started it") {
    std::optional<Child> child;
    std::jthread([&] { child.emplace(Launch{.words = {"sleep", "60"}}); }).join();
    CHECK_FALSE(child->wait(0.05));
}

TEST_CASE("parallel work reports the failure of the lowest item") {
    const auto work = [](std::size_t item, unsigned) {
        if (item >= 7)
            fail("{}", item);
    };
    CHECK_THROWS_WITH(parallel_for(100, 4, work), "7");
}

TEST_CASE("a hash keeps its fields apart") {
    CHECK(Hash().add("ab").add("c").hex() != Hash().add("a").add("bc").hex());
}
