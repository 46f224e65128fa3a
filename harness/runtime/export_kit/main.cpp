// Runs one test, from a file or standard input, and prints the verdict.
// Exit status: 0 the variant passes, 1 it fails, 2 the test is invalid, 3 the control program cannot run.
#include "control.hpp"

#include <fstream>
#include <iostream>
#include <iterator>

namespace {

int finish(std::string_view verdict) {
    std::cout << verdict << '\n';
    return verdict == "pass" ? 0 : verdict == "invalid" ? 2 : 1;
}

} // namespace

int main(int argc, char** argv) try {
    using namespace control;
    std::ifstream file(argc == 2 ? argv[1] : "", std::ios::binary);
    if (argc > 1 && !file) {
        std::cerr << "usage: " << argv[0] << " [FILE THAT HOLDS ONE TEST]\n";
        return 3;
    }
    const std::optional<Input> input =
        get_input({std::istreambuf_iterator<char>(argc == 2 ? file : std::cin), {}});
    if (!input)
        return finish("invalid");
    const Result expected = oracle(*input);
    if (expected.failure() != pest::Reason::none)
        return finish("invalid");
    const Result given = bug(*input, expected);
    if (given.failure() != pest::Reason::none)
        return finish(name_of(verdict_of(given.failure())));
    return finish(verify(*input, expected, given) ? "pass" : "wrong");
} catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 3;
}
