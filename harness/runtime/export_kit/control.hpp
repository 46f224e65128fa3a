// The control program of an exported module. The oracle and each variant are programs of their own, so that
// their names cannot clash and a crash or an endless loop is a result like any other.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace control {

struct Field {
    char kind; // 'i' signed, 'u' unsigned or 'f' floating
    int bits;
    std::map<std::string, std::int64_t> names; // enumerators, or true and false
};

// What is particular to the module, in settings.cpp.
struct Settings {
    enum Form { numbers, c_string, bytes, program } form;
    std::vector<Field> fields;
    std::size_t longest_test;
    bool own_verify;
    double absolute; // the tolerance
    double relative;
    double seconds;  // for the oracle
    double slowdown; // a variant may take this many times as long
    std::size_t heap_bytes;
    std::size_t output_bytes;
};
extern const Settings settings;

// Where the programs are, in paths.cpp.
extern const char* const oracle_program;
extern const char* const bug_program;
extern const char* const verify_program;

struct Input {
    std::string test;
    std::vector<std::string> arguments;
    std::string standard_input;
    std::map<std::string, std::string> files;
    std::string request; // a function's arguments, as call.cpp takes them
};

struct Result {
    std::string failure; // crash, hang, limit, exit or invalid; empty if it answered
    bool is_real = false;
    bool is_null = false;
    long double number = 0; // returned, or a program's exit status
    std::string text;
    std::string output;
    double seconds = 0;
};

std::optional<Input> get_input(const std::string& test); // empty if the test does not fit
Result oracle(const Input& input);
Result bug(const Input& input, const Result& expected); // which sets its time limit
bool verify(const Input& input, const Result& expected, const Result& given);

// Runs a program in a folder of its own. A function is passed the input's request.
Result run(const char* program, const char* function, const Input& input, double seconds);

} // namespace control
