// Turns the plans of all instantiations into one listing. A template has one text, so only what suits
// every instantiation is kept.
#include "instrument/metamutant/plan.hpp"

#include <algorithm>
#include <map>

namespace pest::instrument {
namespace {

using Instances = std::vector<const LocationPlan*>;

bool same_shape(const IslandPlan& x, const IslandPlan& y) {
    const auto same_variable = [](const auto& a, const auto& b) { return a.text == b.text; };
    const auto same_leaf = [](const auto& a, const auto& b) {
        return a.bytes == b.bytes && a.prefix == b.prefix;
    };
    return x.bytes == y.bytes && x.main == y.main && x.target == y.target && x.discarded == y.discarded &&
           std::ranges::equal(x.variables, y.variables, same_variable) &&
           std::ranges::equal(x.leaves, y.leaves, same_leaf);
}

bool same_table(const IslandPlan& x, const IslandPlan& y) {
    return x.nodes == y.nodes && x.result == y.result && x.natural == y.natural &&
           std::ranges::equal(x.mutations, y.mutations, {}, &Mutation::patch, &Mutation::patch);
}

void keep_common_mutations(std::vector<IslandPlan>& instances) {
    std::vector<std::vector<Mutation>> kept(instances.size());
    for (const Mutation& mutation : instances.front().mutations) {
        std::vector<Mutation> matches;
        for (const IslandPlan& instance : instances) {
            const auto match = std::ranges::find_if(instance.mutations, [&](const Mutation& other) {
                return other.bytes == mutation.bytes && other.replacement == mutation.replacement;
            });
            if (match != instance.mutations.end())
                matches.push_back(*match);
        }
        if (matches.size() < instances.size())
            continue;
        if (std::ranges::any_of(matches, [](const Mutation& match) { return match.proof.empty(); }))
            matches.front().proof.clear();
        for (std::size_t i = 0; i < instances.size(); ++i)
            kept[i].push_back(matches[i]);
    }
    for (std::size_t i = 0; i < instances.size(); ++i)
        instances[i].mutations = std::move(kept[i]);
}

// Passes the island the variables that only its mutants read, as far as there is room.
void pass_replacement_variables(IslandPlan& island) {
    std::vector<Mutation> kept;
    for (Mutation& mutation : island.mutations) {
        if (!mutation.variable.empty()) {
            const auto slot = static_cast<std::size_t>(
                std::ranges::find(island.variables, mutation.variable, &VariablePlan::text) -
                island.variables.begin());
            if (slot == tables::max_variables)
                continue;
            if (slot == island.variables.size())
                island.variables.push_back(
                    {mutation.variable, mutation.patch.node.type.kind == tables::Kind::floating});
            mutation.patch.node.value = slot;
        }
        kept.push_back(std::move(mutation));
    }
    island.mutations = std::move(kept);
}

std::vector<std::string> operand_types(const IslandPlan& island) {
    std::vector<std::string> types;
    types.reserve(island.variables.size() + island.leaves.size());
    for (const VariablePlan& variable : island.variables)
        types.push_back(variable.type);
    for (const LeafPlan& leaf : island.leaves)
        types.push_back(leaf.type);
    return types;
}

std::vector<HookPart> instance_test(const IslandPlan& island) {
    std::vector<HookPart> test;
    const auto add = [&](const HookPart& operand, const std::string& type) {
        if (type.empty())
            return;
        const auto parts = type_test({operand}, type);
        test.insert(test.end(), parts.begin(), parts.end());
    };
    for (const VariablePlan& variable : island.variables)
        add({HookPart::Kind::text, variable.text}, variable.type);
    for (const LeafPlan& leaf : island.leaves)
        add({HookPart::Kind::verbatim, "", leaf.bytes.begin, leaf.bytes.end}, leaf.type);
    test.push_back({HookPart::Kind::text, "1"});
    return test;
}

// Empty if one text cannot serve them all, or their operands' types cannot tell them apart.
std::optional<IslandGroup> group_of(const IslandPlan& island, const Instances& plans) {
    std::vector<IslandPlan> all;
    for (const LocationPlan* plan : plans) {
        const auto match =
            std::ranges::find_if(plan->islands, [&](const auto& other) { return same_shape(island, other); });
        if (match == plan->islands.end())
            return std::nullopt;
        all.push_back(*match);
    }
    if (all.size() > 1)
        keep_common_mutations(all);
    // The most specific test comes first.
    sort_stably(all, [](const auto& each) { return std::ranges::count(operand_types(each), ""); });
    IslandGroup group;
    for (IslandPlan& instance : all) {
        pass_replacement_variables(instance);
        group.generic |= instance.spelling != island.spelling || instance.result != island.result;
        const auto same_types = std::ranges::find(group.instances, operand_types(instance), operand_types);
        if (same_types == group.instances.end())
            group.instances.push_back(instance);
        else if (!same_table(*same_types, instance))
            return std::nullopt;
    }
    if (std::ranges::all_of(all, [&](const auto& other) { return same_table(all.front(), other); }))
        group.instances.resize(1);
    if (island.unique && (group.generic || group.instances.size() > 1))
        return std::nullopt;
    for (const IslandPlan& instance : group.instances)
        group.tests.push_back(instance_test(instance));
    return group;
}

class ListingWriter {
  public:
    explicit ListingWriter(const FilePlan& file) : file_(file) { listing_.functions = file.functions; }

    void add(const Instances& plans);
    Listing finish();

  private:
    void add_mutant(const Mutation& mutation);
    void add_islands(const LocationPlan& plan, IslandGroup& group);
    void add_hook(Hook hook);
    std::string text(Bytes bytes) const {
        return std::string(file_.text.substr(bytes.begin, bytes.end - bytes.begin));
    }

    const FilePlan& file_;
    Listing listing_;
};

void ListingWriter::add_mutant(const Mutation& mutation) {
    Mutant mutant{"",
                  listing_.locations.size(),
                  mutation.kind,
                  mutation.fault_class,
                  file_.span(mutation.bytes),
                  text(mutation.bytes),
                  mutation.replacement,
                  mutation.proof};
    // Later lines keep their numbers, which __LINE__ would show.
    const auto lost =
        std::ranges::count(mutant.original, '\n') - std::ranges::count(mutant.replacement, '\n');
    mutant.replacement.append(std::max<std::ptrdiff_t>(lost, 0), '\n');
    listing_.mutants.push_back(std::move(mutant));
}

void ListingWriter::add_hook(Hook hook) {
    hook.location = listing_.locations.size();
    listing_.hooks.push_back(std::move(hook));
}

void ListingWriter::add_islands(const LocationPlan& plan, IslandGroup& group) {
    group.first = listing_.islands.size();
    for (const IslandPlan& instance : group.instances) {
        tables::Island island;
        for (std::size_t i = 0; i < instance.variables.size(); ++i)
            island.floating_variables |= std::uint64_t{instance.variables[i].floating} << i;
        island.location = listing_.locations.size();
        island.first_node = listing_.nodes.size();
        island.first_patch = listing_.patches.size();
        island.first_mutant = listing_.mutants.size();
        island.mutants = instance.mutations.size();
        island.stride = instance.stride;
        island.nodes = instance.nodes.size();
        island.variables = instance.variables.size();
        island.sampled = instance.main ? plan.variables.size() : 0;
        island.result = instance.result;
        island.returned = group.generic ? instance.natural : instance.result;
        island.main = instance.main;
        island.negated = instance.truth || instance.result.kind == tables::Kind::boolean;
        island.assigns = plan.kind == LocationKind::assignment || plan.kind == LocationKind::initialiser;
        listing_.islands.push_back(island);
        listing_.nodes.insert(listing_.nodes.end(), instance.nodes.begin(), instance.nodes.end());
        for (const Mutation& mutation : instance.mutations)
            listing_.patches.push_back(mutation.patch);
    }
    for (const Mutation& mutation : group.instances.front().mutations)
        add_mutant(mutation);
    for (Hook& hook : island_hooks(file_, plan, group))
        add_hook(std::move(hook));
}

void ListingWriter::add(const Instances& plans) {
    const LocationPlan& plan = *plans.front();
    Location location{file_.span(plan.bytes), plan.kind, Forcing::none, text(plan.bytes), plan.function};
    location.dead_store = std::ranges::all_of(plans, &LocationPlan::dead_store);
    location.first_mutant = listing_.mutants.size();
    location.sequel = plan.sequel;
    for (const LocationPlan* instance : plans)
        if (!instance->skipped.empty())
            location.skipped = instance->skipped;

    std::vector<IslandGroup> groups;
    bool erased = false; // an island carries out the deletion
    for (const IslandPlan& island : plan.islands) {
        auto group = group_of(island, plans);
        if (!group || (!island.main && group->instances.front().mutations.empty()))
            continue;
        groups.push_back(std::move(*group));
        if (island.main) {
            const bool truth = island.truth || island.result.kind == tables::Kind::boolean;
            location.forcing = truth ? Forcing::negation : Forcing::number;
            location.result = {plan.target, truth ? tables::Kind::boolean : island.result.kind};
            location.variables = plan.variables;
            erased = island.nodes.back().op == tables::Op::store;
        }
    }

    listing_.deletions.push_back(tables::no_mutant);
    if (plan.deletable && !erased) {
        listing_.deletions.back() = listing_.mutants.size();
        add_mutant({MutationOperator::deletion, deletion_class, plan.bytes, "(void)0"});
    } else if (plan.alternative) {
        listing_.deletions.back() = listing_.mutants.size();
        add_mutant(*plan.alternative);
    }
    if (!location.result) {
        location.forcing = plan.deletable ? Forcing::skip : Forcing::none;
        if (plan.anchor != Anchor::none)
            add_hook(anchor_hook(plan));
        else if (location.skipped.empty())
            location.skipped = plans.size() > 1 ? differing_shapes_reason : "no probe can stand here";
    }
    for (IslandGroup& group : groups)
        add_islands(plan, group);
    location.mutant_count = listing_.mutants.size() - location.first_mutant;
    listing_.locations.push_back(std::move(location));
}

Listing ListingWriter::finish() {
    // Insertions come first at their place, and declarations first among them.
    const auto rank = [](const Hook& hook) {
        const bool declares = hook.begin == hook.end && hook.on.size() == 1;
        return std::tuple(hook.begin, !declares, hook.begin != hook.end, ~hook.end);
    };
    sort_stably(listing_.hooks, rank);
    return std::move(listing_);
}

} // namespace

Listing make_listing(const FilePlan& file) {
    // Of two locations with the same text, the one that was found first is the outer.
    std::map<std::tuple<Bytes, LocationKind>, std::size_t> numbers;
    std::vector<Instances> locations;
    for (const LocationPlan& plan : file.locations) {
        const auto [entry, added] = numbers.try_emplace({plan.bytes, plan.kind}, locations.size());
        if (added)
            locations.emplace_back();
        locations[entry->second].push_back(&plan);
    }
    sort_stably(locations, [](const Instances& plans) {
        return std::pair(plans.front()->bytes.begin, ~plans.front()->bytes.end);
    });
    ListingWriter writer(file);
    for (const Instances& plans : locations)
        if (!std::ranges::all_of(plans, &LocationPlan::overloaded))
            writer.add(plans);
    return writer.finish();
}

} // namespace pest::instrument
