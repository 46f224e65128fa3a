// What the walk over the syntax tree decides for each location, once for each instantiation of a template.
#pragma once

#include "instrument/metamutant/listing.hpp"

#include <functional>
#include <map>
#include <string_view>

namespace pest::instrument {

struct Bytes {
    std::size_t begin = 0;
    std::size_t end = 0;
    auto operator<=>(const Bytes&) const = default;
};

struct Mutation {
    MutationOperator kind = MutationOperator::arithmetic;
    std::string fault_class;
    Bytes bytes;
    std::string replacement;
    tables::Patch patch;
    std::string variable; // what the patch reads, if it is a variable
    std::string proof;
};

struct VariablePlan {
    std::string text;
    bool floating = false;
    std::string type; // its spelling, if built-in types alone make it up
};

struct LeafPlan {
    Bytes bytes;
    std::string prefix; // a cast or an ampersand
    std::string type;
};

struct IslandPlan {
    Bytes bytes;
    std::vector<tables::Node> nodes;
    std::vector<VariablePlan> variables;
    std::vector<LeafPlan> leaves;
    std::vector<Mutation> mutations;
    tables::Type result;
    tables::Type natural; // before implicit conversions
    std::string spelling; // of the result's type; empty if only __typeof__ can name it
    std::uint32_t stride = 1;
    bool main = false;
    bool truth = false;  // it is a predicate
    bool unique = false; // it holds a lambda or statements, so its text must not be repeated
    std::string target;  // the variable that the compiled code assigns the result to
    bool discarded = false;
    bool postfix = false;
};

// How a location with no main island reports that it was reached.
enum class Anchor {
    none,
    expression, // wraps an expression whose value is unused
    statement,  // stands before a statement, as an `if` whose `else` that becomes
    declaration // is a statement of its own
};

struct LocationPlan {
    Bytes bytes;
    LocationKind kind = LocationKind::assignment;
    std::size_t function = 0;
    std::string target;
    std::vector<Scalar> variables;
    std::vector<IslandPlan> islands; // each before those inside it
    Anchor anchor = Anchor::none;
    std::size_t anchor_at = 0;
    bool deletable = false;
    bool dead_store = false;
    bool overloaded =
        false; // no location in this instantiation, but others may have a built-in operator here
    std::optional<Mutation> alternative; // the one mutant of an overloaded operator
    std::vector<HookPart> alternative_text;
    std::optional<std::size_t> body; // just inside the brace of the function, where variables can be declared
    std::string skipped;
    Sequel sequel;
};

struct FilePlan {
    std::string_view text;
    bool cplusplus = false;
    std::function<SourceSpan(Bytes)> span;
    std::vector<SourceFunction> functions;
    std::vector<LocationPlan> locations; // each before those inside it
    bool may_lack_tables = false; // as a project's code does in its build, so every island needs a guard
};

// std::stable_sort draws a warning from libstdc++ 12's own header.
template <class T, class Key> void sort_stably(std::vector<T>& items, Key key) {
    std::multimap<decltype(key(items.front())), T> sorted;
    for (T& item : items) {
        auto place = key(item);
        sorted.emplace(place, std::move(item));
    }
    items.clear();
    for (auto& entry : sorted)
        items.push_back(std::move(entry.second));
}

inline constexpr const char* deletion_class = "321";

// Merges the instantiations of each location and writes their hooks and tables.
Listing make_listing(const FilePlan& file);

// One island in each of its instantiations, which have one shape. `first` numbers the first one's table.
struct IslandGroup {
    std::vector<IslandPlan> instances;
    std::vector<std::vector<HookPart>> tests; // for each: is this the instantiation being compiled?
    bool generic = false;                     // their results differ in type
    std::size_t first = 0;
};

std::vector<Hook> island_hooks(const FilePlan& file, const LocationPlan& location, const IslandGroup& group);
Hook anchor_hook(const LocationPlan& location);
std::vector<HookPart> type_test(const std::vector<HookPart>& operand, const std::string& type);

} // namespace pest::instrument
