#include "compile/marked_oracle.hpp"

#include "base/installation.hpp"
#include "compile/cache.hpp"
#include "compile/fork_server.hpp"

#include <algorithm>

namespace pest {
namespace {

// Marks set by the initialisers are part of the state that each cell starts from.
SourceFile marks_probe(std::size_t variants) {
    return {"marks.c", fmt::format(R"(#include <pest/probe.h>
        unsigned char __pest_marks[{0}];
        static unsigned char* record(void) {{ return __PEST_PROBE_AREA + __pest_cell.index * {0}ul; }}
        void __pest_probe_begin(void) {{ __builtin_memset(record(), 1, {0}); }}
        void __pest_probe_end(void) {{ __builtin_memcpy(record(), __pest_marks, {0}); }})",
                                   variants)};
}

// `objects` are one file's: the oracle's, then each variant's. The folder holds `object` and `followed`.
fs::path mark_file(const std::vector<fs::path>& objects) {
    const fs::path tool = tool_path("marks.so");
    const Hash key = key_of_objects({clang_path(), tool}, objects, {});
    return cached(key, [&](const fs::path& folder) {
        const fs::path bitcode = folder / "marked.bc";
        Launch weave{.words = {fs::canonical(clang_path()), bitcode}};
        weave.words.insert(weave.words.end(), objects.begin(), objects.end());
        const Finished woven = run_preloaded(weave, tool);
        Launch compile{
            .words = {fs::canonical(clang_path()), "-Qunused-arguments", bitcode, "-o", folder / "object"}};
        std::ranges::copy(code_flags(2), std::back_inserter(compile.words));
        // Marks only save time, so code that defeats the tool is simply run in full.
        const bool built = woven.status == 0 && run_preloaded(compile).status == 0;
        write_file(folder / "followed", built ? woven.output : std::string(objects.size() - 1, '0'));
        fs::remove(bitcode);
        return std::vector<fs::path>();
    });
}

} // namespace

MarkedOracle build_marked_oracle(const Module& module, const Subject& oracle,
                                 const std::vector<Subject>& variants) {
    MarkedOracle marked;
    for (const Subject& variant : variants)
        marked.followed.push_back(!oracle.objects.empty() && variant.objects.size() == oracle.objects.size());
    const auto any_followed = [&] { return std::ranges::count(marked.followed, true) != 0; };
    std::vector<fs::path> marked_objects;
    for (std::size_t file = 0; file < oracle.objects.size() && any_followed(); ++file) {
        std::vector<fs::path> objects{oracle.objects[file]};
        for (std::size_t variant = 0; variant < variants.size(); ++variant)
            objects.push_back((marked.followed[variant] ? variants[variant] : oracle).objects[file]);
        const fs::path folder = mark_file(objects);
        const std::string followed = read_file(folder / "followed");
        for (std::size_t variant = 0; variant < variants.size(); ++variant)
            marked.followed[variant] = marked.followed[variant] && followed.at(variant) == '1';
        marked_objects.push_back(folder / "object");
    }
    try {
        if (any_followed())
            marked.subject = link_with_probe(module.oracle, marked_objects, marks_probe(variants.size()));
    } catch (const CompileError&) {
        // The oracle may link only because of what the optimiser made of it, as with an inline function in C.
        marked.followed.assign(variants.size(), false);
    }
    return marked;
}

} // namespace pest
