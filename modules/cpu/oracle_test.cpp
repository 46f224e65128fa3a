#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/python_reference.hpp"

TEST_CASE("runs agree with an independent assembler and simulator") {
    std::vector<std::string> corners = {"",
                                        std::string(4000, ';'),
                                        std::string(4001, ';'),
                                        std::string("hlt\0\xff", 5),
                                        std::string(300, ';') + "jmp x",
                                        "mov c, 149; l: clc; loop l",
                                        "jz 129",
                                        "jz 130",
                                        "org 126; jz 0",
                                        "org 127; jz 0",
                                        "jz -0",
                                        "db -0001",
                                        "db:",
                                        "push 9; popf; jle 0",
                                        "counter1:; counter2:",
                                        "jmp 254; org 254; call 9",
                                        "jz x; org 255; hlt; x:",
                                        "org 255; jz"};
    pest::testing::check_against_python("cpu", oracle, make_test, 4000, corners);
}

TEST_CASE("arithmetic agrees with the independent simulator at the edges of a byte") {
    std::vector<std::string> tests;
    const auto edges = {"0", "1", "127", "128", "154", "255"};
    for (const char* carry : {"clc", "sec"})
        for (const char* a : edges)
            for (const char* b : edges)
                for (const char* instruction : {"adc a, b", "sbc a, b", "mul a, b", "div a, b", "rem a, b",
                                                "daa", "neg a", "inc a", "dec a"})
                    tests.push_back(std::string(carry) + "; mov a, " + a + "; mov b, " + b + "; " +
                                    instruction);
    pest::testing::check_against_python("cpu", oracle, make_test, 0, tests);
}
