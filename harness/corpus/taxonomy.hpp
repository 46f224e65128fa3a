// Ways to classify faults: Beizer's, which names the variants, and any other given as a TOML file.
#pragma once

#include "corpus/module.hpp"

namespace pest {

struct FaultClass {
    std::string code; // empty for a fault that the taxonomy does not classify
    std::string title;
    std::vector<std::string> members; // Beizer classes, variants or module/variant that the file puts here
};

struct Taxonomy {
    std::string name; // its file's, which is also its key in variants.toml
    std::string title;
    std::vector<FaultClass> classes; // in the file's order

    const FaultClass* find(std::string_view code) const; // however the code is written
    std::string
    title_of(std::string_view code) const; // "unclassified" for no code, "unknown class" for a bad one
    std::size_t rank_of(std::string_view code) const; // for sorting; no code comes last
};

Taxonomy load_taxonomy(const std::string& name_or_file = "beizer");
std::vector<std::string> built_in_taxonomies();

// The variant's code in a taxonomy; empty if it has none.
std::string class_of(const Taxonomy& taxonomy, const Module& module, const Variant& variant);

// 3222.1 and 32xx become 32221 and 32; any code but Beizer's stays as it is.
std::string plain_code(std::string_view code);

// Whether `code` is `subtree` or below it: 3141 is within 31, and checking/missing within checking.
bool within_class(std::string_view code, std::string_view subtree);

// Keeps the variants within any of these classes, or all if there is none. An unknown class is an Error.
void select_classes(Module& module, const Taxonomy& taxonomy, const std::vector<std::string>& subtrees);

} // namespace pest
