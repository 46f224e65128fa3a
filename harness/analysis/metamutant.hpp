// A program's locations and mutants, and the one build of it that holds them all.
#pragma once

#include "compile/subject.hpp"

namespace pest {

enum class LocationKind { assignment, initialiser, predicate, switch_condition, call, return_value };
std::string_view name_of(LocationKind kind);

// What a forced change does to a location's result. `none` is for an object, which has no other value.
enum class Forcing { none, number, negation, skip };

// Bytes [begin, end) of one of Metamutant::sources. Lines and columns count from 1.
struct SourceSpan {
    std::size_t file = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
    int line = 0;
    int column = 0;
    int end_line = 0;
    int end_column = 0; // just past the last byte
};

struct Scalar {
    enum class Kind { boolean, signed_integer, unsigned_integer, floating, pointer };
    std::string text; // as the source can name it
    Kind kind = Kind::signed_integer;
};

struct Location {
    SourceSpan span; // the assignment, declarator, condition, call or return statement, less its semicolon
    LocationKind kind = LocationKind::assignment;
    Forcing forcing = Forcing::none;
    std::string text;
    std::size_t function = 0;      // in Metamutant::functions
    std::optional<Scalar> result;  // if it is a scalar; `text` is the assigned variable's, if there is one
    std::vector<Scalar> variables; // the numbers in scope; only with MetamutantOptions::sample_scope
    std::size_t first_mutant = 0;  // its mutants stand together in Metamutant::mutants
    std::size_t mutant_count = 0;
    std::string skipped; // if not empty, why it is not instrumented; each of its mutants needs its own build
};

enum class MutationOperator {
    arithmetic,
    relational,
    logical,
    bitwise,
    assignment,
    unary,
    variable,
    constant,
    deletion
};
std::string_view name_of(MutationOperator kind);

// One edit: `replacement` in place of `original`, which is the text of `span`.
struct Mutant {
    std::string id; // depends on the file's and function's names and the location's text, not on its line
    std::size_t location = 0;
    MutationOperator kind = MutationOperator::arithmetic;
    std::string fault_class; // Beizer's code
    SourceSpan span;
    std::string original;
    std::string replacement;
    std::string proof; // if not empty, why the source alone shows it to be equivalent
};

struct SourceFunction {
    std::string name; // qualified; empty for file scope
    SourceSpan span;
    // If a copy under another name can stand right after it, the offsets of its name; otherwise both 0.
    std::size_t name_begin = 0;
    std::size_t name_end = 0;
};

struct MetamutantOptions {
    unsigned jobs = 1;
    bool sample_scope = false;  // let Observer::sample see the variables in scope
    std::vector<fs::path> only; // the files to instrument; empty for all
};

struct Metamutant {
    Program program;                 // as it was given
    std::vector<SourceFile> sources; // those of its files, then of its headers, that are instrumented
    std::vector<SourceFunction> functions;
    std::vector<Location> locations; // in source order
    std::vector<Mutant> mutants;
    MetamutantOptions options;
    Subject subject; // run it through an Observer
};

// `program` is the module's oracle or a variant. Throws a CompileError if it does not compile as it is.
Metamutant build_metamutant(const Module& module, const Program& program,
                            const MetamutantOptions& options = {});

// Builds it again with these locations left alone. Every location and mutant keeps its number.
void leave_alone(const Module& module, Metamutant& metamutant, const std::vector<std::size_t>& locations,
                 const std::string& reason);

// The whole file that holds the mutant, and the whole program with that file.
std::string mutated_text(const Metamutant& metamutant, const Mutant& mutant);
Program mutant_program(const Metamutant& metamutant, const Mutant& mutant);

// The oracle's locations that enclose the tokens that the variant changes: the next one for an insertion,
// those on its `at` line if it has one, and none for a rewrite.
std::vector<std::size_t> variant_locations(const Metamutant& oracle, const Module& module,
                                           const Variant& variant);

} // namespace pest
