#include "compile/pruning_oracle.hpp"
#include "testing/testing.hpp"

using namespace pest;

TEST_CASE("a failure of the pruning tool is reported each time, and spares no test") {
    Module module{.oracle = {.files = {{"a.c", "int f(int a) { return a; }"}}, .function = "f"}};
    const Subject oracle = build_subject(module, module.oracle);
    Subject unreadable = oracle;
    unreadable.objects = {compile(module.oracle.files[0], {"-c"})};
    for (const char* name : {"first", "second"}) {
        module.name = name;
        CHECK(build_pruning_oracle(module, oracle, {unreadable}).followed == std::vector{false});
    }
    REQUIRE(pruning_failures().size() == 2);
    for (const std::string& failure : pruning_failures())
        CHECK(testing::contains(failure, "holds no bitcode"));
    CHECK(build_pruning_oracle(module, oracle, {oracle}).followed == std::vector{true});
}
