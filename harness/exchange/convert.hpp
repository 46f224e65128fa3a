// Whole suites, read and written in any form.
#pragma once

#include "corpus/module.hpp"

#include <pest/tests.hpp>

namespace pest {

// As the module would read it: named columns and variables come in the order of its parameters.
Tests read_suite_for(const Module& module, const fs::path& suite);

struct SuiteDestination {
    fs::path path;          // its ending gives the form; .zip is Test-Comp
    bool test_comp = false; // as a folder, if it is not a .zip
    bool whole_program = false;
    const Module* module = nullptr; // Test-Comp's metadata names the program

    void check() const; // an Error if something is there already, or the form needs a module
    bool keeps_expected_answers() const;
    void write(const Tests& tests) const;
};

} // namespace pest
