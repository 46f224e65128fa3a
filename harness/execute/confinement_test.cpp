#include "execute/engine_testing.hpp"

using namespace pest;
using namespace pest::testing;

TEST_CASE("a subject cannot change a file outside its scratch folder, open a socket, or reach a process") {
    const Files files({{"precious", "kept"}});
    Child bystander({.words = {"sleep", "60"}});
    Module module = module_of("a.c", R"(
        #include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/socket.h>
        #include <sys/stat.h>
        #include <unistd.h>
        int f(int k) {
            switch (k) {
            case 0: return unlink(FOLDER "/precious");
            case 1: return open(FOLDER "/precious", O_WRONLY);
            case 2: return open(FOLDER "/precious", O_RDONLY | O_TRUNC);
            case 3: return truncate(FOLDER "/precious", 0);
            case 4: return rename(FOLDER "/precious", "taken");
            case 5: return link(FOLDER "/precious", "alias");
            case 6: return chmod(FOLDER "/precious", 0);
            case 7: return creat(FOLDER "/new", 0600);
            case 8: return mkdir(FOLDER "/new", 0700);
            case 9: return socket(AF_INET, SOCK_STREAM, 0);
            case 10: return symlink(FOLDER "/precious", "alias");
            case 11: return execl("/bin/true", "true", NULL);
            default: return kill(BYSTANDER, SIGKILL);
            }
        })");
    module.oracle.flags = {fmt::format("-DFOLDER=\"{}\"", files.path().string()),
                           fmt::format("-DBYSTANDER={}", bystander.id())};
    Tests tests;
    for (int kind = 0; kind <= 12; ++kind)
        tests.add(std::to_string(kind), "-1");
    Batch batch(module);
    batch.load(tests);
    for (std::size_t test = 0; test < tests.size(); ++test)
        CHECK_MESSAGE(batch.valid(test), test, ": ", batch.why_invalid(test));
    CHECK(read_file(files / "precious") == "kept");
    CHECK_FALSE(fs::exists(files / "new"));
    CHECK_FALSE(bystander.wait(0));
}
