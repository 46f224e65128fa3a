#include "fuzzers/fuzz_target.hpp"

#include "base/installation.hpp"
#include "base/process.hpp"
#include "compile/compiler.hpp"
#include "compile/glue.hpp"
#include "compile/linker.hpp"

#include <algorithm>

namespace pest {
namespace {

// Its type's range, or the user's if there is one, as an initialiser of a __pest_field.
std::string field_rule(const Module& module, const Parameter& parameter) {
    const ValueType& type = parameter.type;
    const bool real = type.kind == ValueType::Kind::floating;
    const int bits = type.kind == ValueType::Kind::boolean ? 1 : std::min(type.bits, 64);
    const auto range = std::find_if(module.domain.begin(), module.domain.end(),
                                    [&](const Range& one) { return one.parameter == parameter.name; });
    if (range != module.domain.end()) {
        const auto exact = [&](const std::string& text) {
            return real ? std::strtod(text.c_str(), nullptr) : std::strtold(text.c_str(), nullptr);
        };
        return fmt::format("{{{:d}, {:a}L, {:a}L}}, ", real, exact(range->low), exact(range->high));
    }
    if (real)
        return "{1, -__builtin_infl(), __builtin_infl()}, ";
    if (type.kind == ValueType::Kind::signed_integer)
        return fmt::format("{{0, -0x1p{0}L, 0x1p{0}L - 1}}, ", bits - 1);
    return fmt::format("{{0, 0, 0x1p{}L - 1}}, ", bits);
}

SourceFile rules_file(const Module& module, const Signature& signature) {
    const bool fields = signature.form == Signature::Form::fields;
    std::string rules;
    for (const Parameter& parameter : signature.parameters)
        rules += fields ? field_rule(module, parameter) : "";
    const char* form = fields                                        ? "__pest_fields"
                       : signature.form == Signature::Form::c_string ? "__pest_c_string"
                                                                     : "__pest_whole_test";
    return {
        "pest_rules.c",
        fmt::format(
            "{}\nstatic const struct __pest_field fields[] = {{{}{{0}}}};\n"
            "const struct __pest_module_rules __pest_rules = {{{}, {}, fields, {}, {:a}, {:a}, {:a}, {}}};\n",
            read_file(data_folder() / "fuzz_judge/rules.h"), rules, form,
            fields ? signature.parameters.size() : 0, signature.verify_replies, module.tolerance.absolute,
            module.tolerance.relative, module.limits.seconds, module.limits.variant_factor),
        {"-c", "-fPIC"}};
}

FuzzLibrary library_of(const Module& module, const Signature& signature, const Program& source) {
    const Program program = with_glue(module, signature, source);
    FuzzLibrary library{program.files, program.headers};
    for (SourceFile& file : library.files) {
        file.flags = subject_flags(program, file);
        file.flags.insert(file.flags.end(), {"-c", "-O2", "-fPIC", "-fvisibility=hidden",
                                             "-ffunction-sections", "-fdata-sections"});
    }
    library.link_flags = {"-shared", "-Qunused-arguments", "-Wl,-Bsymbolic,--gc-sections,-z,now,-z,norelro",
                          "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free",
                          "-Wl,--wrap=exit,--wrap=_exit,--wrap=_Exit"};
    std::ranges::copy(user_link_flags(program), std::back_inserter(library.link_flags));
    return library;
}

fs::path build_library(const FuzzLibrary& library, const Compiler& compiler = {}) {
    std::vector<fs::path> objects;
    objects.reserve(library.files.size());
    for (const SourceFile& file : library.files)
        objects.push_back(compile(file, file.flags, library.headers, compiler));
    std::vector<std::string> flags = library.link_flags;
    flags.insert(flags.end(), {"--driver-mode=g++", "-fuse-ld=lld", "-Wl,--threads=1"});
    return link_objects(objects, flags,
                        library.files.front().path.string() + " does not link as a fuzz target:");
}

fs::path build_judge(FuzzTool tool) {
    const std::vector objects{tool_path("fuzz_judge.o"), tool_path("fuzz_side.o"), tool_path("fuzz_heap.o"),
                              tool_path("fuzz_campaign.o")};
    std::vector<std::string> flags = judge_link_flags();
    if (tool == FuzzTool::afl)
        return link_objects(objects, flags,
                            "the strategy afl cannot link its target; reinstall the package afl++",
                            {afl_program("afl-clang-fast++"), {"AFL_QUIET=1"}});
    flags.insert(flags.end(), {"--driver-mode=g++", "-fuse-ld=lld"});
    return link_objects(
        objects, flags,
        fmt::format("the strategy libfuzzer cannot link its target; install the package libclang-rt-{}-dev",
                    llvm_version()));
}

} // namespace

fs::path afl_program(const char* name) {
    const std::optional<fs::path> program = find_program(name);
    if (!program)
        fail("the strategy afl needs {}, which is not on PATH; install the package afl++", name);
    return *program;
}

FuzzLibrary oracle_library(const Module& module, const Signature& signature) {
    FuzzLibrary library = library_of(module, signature, module.oracle);
    library.files.push_back(rules_file(module, signature));
    return library;
}

FuzzLibrary variant_library(const Module& module, const Signature& signature, const Program& variant,
                            FuzzTool tool) {
    FuzzLibrary library = library_of(module, signature, variant);
    for (SourceFile& file : library.files) {
        if (tool == FuzzTool::libfuzzer)
            file.flags.emplace_back("-fsanitize=fuzzer-no-link");
        else // AFL++ may be built for a Clang that lacks this
            std::erase(file.flags, "-ftrivial-auto-var-init=zero");
    }
    return library;
}

std::vector<SourceFile> judge_sources() {
    std::vector<SourceFile> files;
    for (const char* name : {"judge.cpp", "side.cpp", "heap.cpp", "judge.hpp", "rules.h"})
        files.push_back({name, read_file(data_folder() / "fuzz_judge" / name)});
    return files;
}

std::vector<std::string> judge_link_flags() { return {"-fsanitize=fuzzer", "-rdynamic"}; }

FuzzTarget build_fuzz_target(const Module& module, const Signature& signature, const Program& variant,
                             FuzzTool tool) {
    const Compiler compiler =
        tool == FuzzTool::afl ? Compiler{afl_program("afl-clang-fast"), {"AFL_LLVM_CMPLOG=1", "AFL_QUIET=1"}}
                              : Compiler{};
    return {build_judge(tool), build_library(oracle_library(module, signature)),
            build_library(variant_library(module, signature, variant, tool), compiler)};
}

} // namespace pest
