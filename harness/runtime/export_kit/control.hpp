// The control program of an exported module. The oracle and each variant are programs of their own, so that
// their names cannot clash and a crash or an endless loop is a result like any other.
#pragma once

#include "runtime/judge/rules.hpp"
#include "wire.hpp"

#include <pest/program_test.hpp>

namespace control {

// Where the programs and the module's data files are, in paths.cpp.
extern const char* const oracle_program;
extern const char* const bug_program;
extern const char* const verify_program;
extern const char* const data_folder;

struct Input {
    std::string test;
    pest::ProgramTest program;
    std::string request; // a function's arguments, as call.cpp takes them
};

struct Result : pest::judge::SavedResult {
    double seconds = 0;

    // Why it gave no answer; none if it gave one.
    pest::Reason failure() const {
        return pest::judge::failure_of(value, pest_rules()->signature.form == pest::Signature::Form::program);
    }
};

std::optional<Input> get_input(const std::string& test); // empty if the test does not fit
Result oracle(const Input& input);
Result bug(const Input& input, const Result& expected); // which sets its time limit
bool verify(const Input& input, const Result& expected, const Result& given);

// Runs a program in a folder of its own. A function is passed the input's request.
Result run(const char* program, const char* function, const Input& input, double seconds);

} // namespace control
