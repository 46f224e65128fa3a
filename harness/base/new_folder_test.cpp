#include "base/error.hpp"
#include "base/host_error.hpp"
#include "base/new_folder.hpp"
#include "testing/testing.hpp"

#include <sys/wait.h>
#include <unistd.h>

using namespace pest;

TEST_CASE("an output folder appears only when it is kept, also after a run that was killed") {
    const testing::Files files;
    const fs::path out = files.path() / "out";
    bool existed = false;
    SUBCASE("a new folder") {}
    SUBCASE("an empty folder") { existed = fs::create_directory(out); }

    const pid_t killed = fork();
    if (killed == 0) {
        const NewFolder folder(out);
        write_file(folder.path() / "stale", "");
        _exit(0);
    }
    waitpid(killed, nullptr, 0);
    CHECK(fs::exists(out) == existed);
    CHECK_FALSE(fs::exists(out / "stale"));

    NewFolder folder(out / "");
    CHECK(folder.path().filename() == "out");
    CHECK_THROWS_WITH_AS(NewFolder{out}, doctest::Contains("another pest"), Error);
    write_file(folder.path() / "deep/file", "whole");
    CHECK(with_kept_paths("see " + (folder.path() / "deep").string()) ==
          "see " + (fs::weakly_canonical(out) / "deep").string());
    CHECK_FALSE(fs::exists(out / "deep"));
    folder.keep();
    CHECK(read_file(out / "deep/file") == "whole");
    CHECK(std::distance(fs::recursive_directory_iterator(files.path()), {}) == 3);
}

TEST_CASE("an output folder that is not kept leaves nothing, and a filled one is refused or updated") {
    const testing::Files files({{"filled/mine", "!"}});
    write_file(NewFolder(files / "out").path() / "file", "");
    CHECK(std::distance(fs::directory_iterator(files.path()), {}) == 1);
    CHECK_THROWS_WITH_AS(NewFolder(files / "filled"), doctest::Contains("exists already"), Error);
    CHECK(fs::equivalent(NewFolder(files / "filled", NewFolder::IfFilled::update).path(), files / "filled"));
    CHECK(read_file(files / "filled/mine") == "!");
}

TEST_CASE("a full disk is the host's trouble, and a missing file the user's") {
    CHECK_THROWS_AS(write_file("/dev/full", "x"), HostError);
    CHECK_THROWS_AS(read_file("/no/such/file"), Error);
}
