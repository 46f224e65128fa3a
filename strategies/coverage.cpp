#include "greybox/fuzzer.hpp"

namespace {

const pest::Register<pest::greybox::Fuzzer> coverage_guided({
    .name = "coverage",
    .summary = "edits the choices of tests that reached new branches or new hit counts",
    .parameters = pest::greybox::fuzzer_parameters(),
    .white_box = true,
});

} // namespace
