// A variant as a target for libFuzzer or AFL++. It is three files: a program (the judge and the fuzzer's own
// runtime, the same for every module), oracle.so (once for a module) and variant.so, which alone is
// instrumented. The program finds the libraries beside itself, or by PEST_FUZZ_ORACLE and PEST_FUZZ_VARIANT.
#pragma once

#include "corpus/module.hpp"
#include "corpus/signature.hpp"

namespace pest {

enum class FuzzTool { libfuzzer, afl };

// What to compile, each file with its own flags, and how to link the objects into a shared library.
struct FuzzLibrary {
    std::vector<SourceFile> files;
    std::vector<SourceFile> headers;
    std::vector<std::string> link_flags;
};

// The module is not a whole program. A variant for AFL++ is compiled by afl-clang-fast with
// AFL_LLVM_CMPLOG=1; everything else by Clang.
FuzzLibrary oracle_library(const Module& module, const Signature& signature);
FuzzLibrary variant_library(const Module& module, const Signature& signature, const Program& variant,
                            FuzzTool tool);

// The judge's sources and headers, which need only include/pest, and the flags with which clang++ or
// afl-clang-fast++ links them into a program that aborts on an input that the variant fails.
std::vector<SourceFile> judge_sources();
std::vector<std::string> judge_link_flags();

// One of AFL++'s programs. Throws an Error that says what to install.
fs::path afl_program(const char* name);

// The three files, built through the cache, for a campaign that PEST runs.
struct FuzzTarget {
    fs::path program;
    fs::path oracle;
    fs::path variant;
};
// Throws an Error that says what to install if the tool is missing.
FuzzTarget build_fuzz_target(const Module& module, const Signature& signature, const Program& variant,
                             FuzzTool tool);

} // namespace pest
