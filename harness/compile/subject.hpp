// Builds the executables that workers are.
#pragma once

#include "base/parallel.hpp"
#include "compile/compiler.hpp"
#include "corpus/signature.hpp"

namespace pest {

struct BuildOptions {
    int optimisation = 2;
    std::vector<std::string> flags; // more for the program's own files, such as a pass plugin
    std::vector<SourceFile> probes; // linked in, at -O2, with no steps and none of the program's flags
    std::vector<fs::path> objects;  // linked in as they are, such as probes built with PEST
    // For each of Subject::objects: a block's number, and the byte of __pest_reached that it sets.
    std::vector<std::vector<std::pair<std::size_t, std::size_t>>> marks;
    bool sanitize = false; // ASan and UBSan, with a process per test
};

struct Subject {
    fs::path executable;
    bool sanitized = false;
    std::vector<fs::path> objects; // of the program's own files
};

// Throws an Error if no test can be passed to the oracle or its answer cannot be compared.
Signature signature_of(const Module& module);

// `program` is the module's oracle, a variant, or an edited copy of either. Throws a CompileError.
Subject build_subject(const Module& module, const Program& program, const BuildOptions& options = {});

// In the order of module.variants.
std::vector<Subject> build_variants(const Module& module, unsigned jobs, const Progress& progress = {});

} // namespace pest
