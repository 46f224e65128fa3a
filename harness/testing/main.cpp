#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdlib>
#include <doctest/doctest.h>

int main(int argc, char** argv) {
    setenv("RC_PARAMS", "seed=1 verbose_progress=0", 0); // property tests repeat unless told otherwise
    return doctest::Context(argc, argv).run();
}
