// What a subject meets besides its memory: time, processes, files, and the things that PEST refuses.
#include "execute/engine_testing.hpp"

using namespace pest;
using namespace pest::testing;
using namespace pest::testing::reasons;

namespace {

const std::string posix_headers = R"(#include <fcntl.h>
    #include <pthread.h>
    #include <signal.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/random.h>
    #include <sys/resource.h>
    #include <sys/socket.h>
    #include <sys/stat.h>
    #include <sys/time.h>
    #include <sys/wait.h>
    #include <time.h>
    #include <unistd.h>
    )";

std::string whole_program(const std::string& body) {
    return posix_headers + "int main(int count, char** words) { const int k = atoi(words[1]);" + body + "}";
}

Module program_module(const std::string& body, const std::string& file = "a.c") {
    return module_of(file, whole_program(body), "main");
}

} // namespace

TEST_CASE("the clock, the process id and randomness are the same for a copy of the oracle") {
    const Module module = module_of("a.cpp", "#include <chrono>\n#include <random>\n" + whole_program(R"(
        unsigned drawn = 0;
        char folder[99], name[] = "/tmp/nameXXXXXX";
        timeval now;
        rusage usage;
        if (k == 1) fread(&drawn, sizeof drawn, 1, fopen("/dev/urandom", "r")), puts(getcwd(folder, sizeof folder));
        if (k == 2) close(mkstemp(name)), puts(name);
        if (k == 3) for (const time_t start = time(0); time(0) == start;) {}
        getrandom(&drawn, 2, 0), gettimeofday(&now, 0), getrusage(RUSAGE_SELF, &usage), usleep(1000);
        printf("%u %ld %ld %ld %ld %d %u %ld", drawn, time(0), clock(), now.tv_usec, usage.ru_utime.tv_usec, getpid(),
               std::random_device()(), std::chrono::steady_clock::now().time_since_epoch().count());)"),
                                    "main");
    check_reasons(module, module.oracle.files[0].text + "// a copy", {none, none, none, none});
}

TEST_CASE("an oracle that still disagrees with itself has invalid tests, and a caveat") {
    Batch batch(module_of("a.c", "long f(int k) { return k ? __builtin_readcyclecounter() : 0; }"));
    batch.load(tests_of({"0", "1"}));
    CHECK(batch.valid(0));
    CHECK(batch.why_invalid(1) == "the oracle gives another answer when it is run again");
    CHECK(contains(batch.take_caveats().at(0), "run again"));
}

TEST_CASE("an oracle that gives one answer to every test has a caveat") {
    Batch batch(module_of("a.c", "int f(int k) { return k > 5; }"));
    batch.load(tests_of({"0", "1"}));
    batch.load(tests_of({"2"}));
    CHECK(contains(batch.take_caveats().at(0), "one answer to every test (\"0\")"));
    batch.load(tests_of({"2", "3"}));
    batch.load(tests_of({"9"}));
    CHECK(batch.take_caveats().empty());
}

TEST_CASE("a right program may be slow, fork, wait, and use temporary files") {
    check_reasons(program_module("puts(\"7\");"), whole_program(R"(
        static long table[2000001];
        char name[] = "/tmp/pieceXXXXXX";
        int status = 7, ends[2];
        if (k == 0) { for (int i = 1; i <= 2000000; i++) table[i] = table[i - 1] + i; status += table[k]; }
        if (k == 1) { for (volatile int i = 0; i < 100000000; i++) {} }
        if (k == 2) { FILE* file = tmpfile(); fputs("7", file); rewind(file); fscanf(file, "%d", &status); }
        if (k == 3) { write(mkstemp(name), "7", 1); fscanf(fopen(name, "r"), "%d", &status); }
        if (k == 4) { int child = fork(); if (child == 0) exit(7); waitpid(child, &status, 0); status = WEXITSTATUS(status); }
        if (k == 5) { if (fork() != 0) return 0; usleep(20000); }
        if (k == 6) { int child = fork(); if (child == 0) pause(); kill(child, SIGBUS); wait(&status); status = WTERMSIG(status); }
        if (k == 7) { char* large = malloc(1 << 22); pipe(ends); write(ends[1], "\7", 1); read(ends[0], large + 99999, 1 << 21); status = large[99999]; }
        if (k == 8) { system("clear"); system("pause"); sleep(1); }
        if (k == 9) { sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0); fclose(fopen("own", "w")); remove("own"); }
        if (k == 10) {
            pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
            pthread_cond_t never = PTHREAD_COND_INITIALIZER;
            struct timespec end, now;
            clock_gettime(CLOCK_REALTIME, &end), end.tv_nsec += 20000000;
            pthread_mutex_lock(&lock), pthread_cond_timedwait(&never, &lock, &end), clock_gettime(CLOCK_REALTIME, &now);
            status += now.tv_nsec < end.tv_nsec;
        }
        printf("%d\n", status);)"),
                  std::vector(11, none));
}

TEST_CASE("a loop that cannot end does not use up a second's steps") {
    check_reasons(program_module(""), whole_program(R"(
        int low = 0, high = count, sum = 0, cells[9];
        if (k == 0) for (unsigned n = count - 2; n != 1; ++sum) n = n % 2 ? 3 * n + 1 : n / 2;
        if (k == 1) while (low < high) sum += words[1][low];
        if (k == 2) for (; low < high; ++sum) low = (low + high) / 2;
        if (k == 3) while (getchar() != '\n') {}
        if (k == 4) while (low < high) cells[sum++] = 0;
        if (k == 5) for (;;) fork();
        return sum == 77;)"),
                  {endless_loop, endless_loop, endless_loop, endless_reading, bad_index, process_limit});
}

TEST_CASE("what PEST refuses is not the subject's failure") {
    const std::string refused = R"(
        if (k == 0 && system("true") != 0) return 1;
        if (k == 1 && popen("true", "r") == NULL) abort();
        if (k == 2 && socket(AF_UNIX, SOCK_STREAM, 0) < 0) return 1;
        if (k == 3 && mkdir("/usr/pest-test", 0700) != 0) return 1;
        if (k == 4 && kill(getppid(), 0) != 0) return 1;
        if (k == 5 && chmod(".", 0700) != 0) return 1;
        if (k == 6) system("true");
        if (k == 7 && fopen("/no/such/folder", "w") == NULL) return 1;)";
    check_reasons(program_module(""), whole_program(refused),
                  {refused_program, refused_program, refused_socket, refused_file, refused_signal,
                   refused_call, none, other_status});
    // An oracle that has to do without the same thing is a fair measure.
    check_reasons(program_module("system(\"true\");"),
                  whole_program("if (k == 0) system(\"true\"); return 1;"), {other_status, refused_program});
}

TEST_CASE("the files that a program leaves are part of its answer") {
    check_reasons(program_module(R"(fputs("2", fopen("out.txt", "w"));)"), whole_program(R"(
        if (k != 2) fputs(k == 1 ? "3" : "2", fopen(k == 3 ? "draft" : "out.txt", "w"));
        if (k == 3) rename("draft", "out.txt");
        if (k == 4) mkdir("more", 0777), fopen("more/empty", "w");
        if (k == 5) fopen("/tmp/log", "w");)"),
                  {none, other_file, other_file, none, other_file, other_file});
}

TEST_CASE("a subject reads its module's data by relative paths, and changes only a copy") {
    const Files files({{"rates.txt", "7"}, {"data/more.txt", "8"}});
    Module module = program_module("puts(\"7\");");
    module.folder = files.path();
    check_reasons(module, whole_program(R"(
        struct stat status;
        int rate = 0;
        if (k == 2) fputs("0", fopen("rates.txt", "a")), fflush(NULL);
        fscanf(fopen(k == 1 ? "./data/more.txt" : "rates.txt", "r"), "%d", &rate);
        if (k == 3 && (stat("data/more.txt", &status) != 0 || fopen("absent", "r"))) return 1;
        printf("%d\n", k == 1 ? rate - 1 : k == 2 ? rate / 10 : rate);)"),
                  {none, none, other_file, none});
    CHECK(read_file(files / "rates.txt") == "7");
}

TEST_CASE("what a function writes through a parameter is part of its answer") {
    CHECK(verdicts_of(module_of("a.c", "void f(char* s) { *s = 'x'; }"),
                      "void f(char* s) { s[s[1] == '1'] = 'x'; }", {"a0", "a1"}) == "pass wrong");
    Module division =
        module_of("a.c", "void f(int a, int b, int* whole, double* rest) { *whole = a / b; *rest = a % b; }");
    division.tolerance.absolute = 0.1;
    CHECK(verdicts_of(
              division,
              "void f(int a, int b, int* whole, double* rest) { *whole += a / b; *rest = a % b + 0.05 * a; }",
              {"1 2", "9 2", "1 2 5 0", "1"}) == "pass wrong wrong invalid");
    Batch batch(module_of("a.cpp", "#include <string>\nvoid f(std::string& text) { text += '!'; }"));
    Tests tests;
    tests.add("hi", "hi!");
    batch.load(tests);
    CHECK(batch.valid(0));
    CHECK(batch.oracle_answer(0).effects == "text: hi!");
}

TEST_CASE("get_input's containers and structures are seen, and what is not seen has a caveat") {
    const auto source = [](const char* body) {
        return fmt::format(
            "#include <string>\n#include <vector>\n"
            "struct Row {{ int id; std::string name; double marks[2]; struct {{ bool set; }} inner; }};\n"
            "struct Link {{ Link* next; }};\nvoid f(std::vector<Row>& rows, Link& link, int k) {{ {} }}",
            body);
    };
    Module module = module_of("a.cpp", source("rows.resize(2);"));
    module.control = SourceFile{"control.cpp", R"(#include <pest/control.hpp>
        std::optional<std::tuple<std::vector<Row>, Link, int>> get_input(std::string_view test) { return {{{}, {}, test[0] - '0'}}; })"};
    check_reasons(module,
                  source("rows.resize(2 + (k == 1)); rows[1].name += k == 2 ? \"x\" : \"\"; rows[0].marks[1] "
                         "= k == 3; rows[1].inner.set = k == 4;"),
                  {none, other_parameter, other_parameter, other_parameter, other_parameter});
    Batch batch(module);
    batch.load(tests_of({"0"}));
    CHECK(contains(batch.take_caveats().at(0), "cannot see all that is written through the parameter link"));
}
