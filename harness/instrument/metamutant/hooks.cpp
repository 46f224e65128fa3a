// The text that stands in for a location. The names in it are declared by mutation/metamutant_text.cpp.
#include "instrument/metamutant/plan.hpp"

namespace pest::instrument {
namespace {

using Parts = std::vector<HookPart>;
using PartKind = HookPart::Kind;

void append(Parts& parts, const std::string& text) { parts.push_back({PartKind::text, text}); }
void append(Parts& parts, const HookPart& part) { parts.push_back(part); }
void append(Parts& parts, const Parts& more) { parts.insert(parts.end(), more.begin(), more.end()); }

template <class... Pieces> Parts joined(const Pieces&... pieces) {
    Parts parts;
    (append(parts, pieces), ...);
    return parts;
}

HookPart source_of(Bytes bytes) { return {PartKind::source, "", bytes.begin, bytes.end}; }

// The island's type, for a cast.
Parts type_of(const FilePlan& file, const IslandGroup& group) {
    const IslandPlan& island = group.instances.front();
    if (!group.generic && !island.spelling.empty())
        return joined(island.spelling);
    const HookPart text{PartKind::verbatim, "", island.bytes.begin, island.bytes.end};
    return file.cplusplus ? joined("__decay(__typeof__(", text, "))")
                          : joined("__typeof__(((void)0,", text, "))");
}

Parts from_bits(const FilePlan& file, const IslandGroup& group, const Parts& bits) {
    const IslandPlan& island = group.instances.front();
    const Parts type = type_of(file, group);
    if (group.generic)
        return joined("__pest_as<", type, " >(", bits, ")");
    if (island.result.kind == tables::Kind::floating)
        return joined("(", type, ")__builtin_bit_cast(double,", bits, ")");
    return joined("(", type, ")(", bits, ")");
}

Parts enter_call(const IslandGroup& group) {
    Parts call = joined("__pest_enter(");
    for (std::size_t i = 0; i < group.instances.size(); ++i) {
        const HookPart number{PartKind::island, "", group.first + i};
        append(call,
               i + 1 < group.instances.size() ? joined(group.tests[i], "?", number, ":") : joined(number));
    }
    for (const VariablePlan& variable : group.instances.front().variables)
        append(call, "," + variable.text);
    return joined(call, ")");
}

// Offers each leaf in turn; the probes say which they want.
Parts evaluation(const IslandGroup& group, const std::string& frame) {
    const IslandPlan& island = group.instances.front();
    if (island.leaves.empty())
        return enter_call(group);
    Parts parts = joined("(" + frame + "=", enter_call(group));
    for (std::size_t i = 0; i < island.leaves.size(); ++i)
        append(parts, joined(",__pest_wanted==" + std::to_string(i) + "&&__pest_put(" + frame + "," +
                                 island.leaves[i].prefix + "(",
                             source_of(island.leaves[i].bytes), "))"));
    return joined(parts, ",__pest_evaluated)");
}

} // namespace

std::vector<Hook> island_hooks(const FilePlan& file, const LocationPlan& location, const IslandGroup& group) {
    const IslandPlan& island = group.instances.front();
    std::vector<Hook> hooks;
    const std::string frame = "__pest_frame" + std::to_string(group.first);
    Parts on = evaluation(group, frame);
    if (!island.leaves.empty()) {
        const std::string declaration = "unsigned long " + frame + "=0;";
        if (location.body)
            hooks.push_back({0, *location.body, *location.body, joined(declaration)});
        else
            on = joined("({" + declaration, on, ";})");
    }
    if (!island.discarded || !island.target.empty())
        on = from_bits(file, group, on);
    if (!island.target.empty())
        on = joined(island.target + "=", on);
    if (island.postfix && !island.discarded)
        on = joined(on, ",", from_bits(file, group, joined("__pest_previous")));

    const Parts cast = island.discarded ? joined("(void)") : joined("(", type_of(file, group), ")");
    const Parts off =
        joined(cast, island.truth && !file.cplusplus ? "!!(" : "(", source_of(island.bytes), ")");
    hooks.push_back({0, island.bytes.begin, island.bytes.end, joined(cast, "(", on, ")"),
                     island.unique && !file.may_lack_tables ? Parts() : off});
    return hooks;
}

Hook anchor_hook(const LocationPlan& location) {
    const Parts reach =
        joined(HookPart{PartKind::guard}, "&&__pest_reach(", HookPart{PartKind::location}, ")");
    const std::size_t at = location.anchor_at;
    if (location.alternative)
        return {0, location.bytes.begin, location.bytes.end,
                joined(reach, "?(", location.alternative_text, "):(", source_of(location.bytes), ")")};
    if (location.anchor == Anchor::expression)
        return {0, location.bytes.begin, location.bytes.end,
                joined(reach, "?(void)0:(void)(", source_of(location.bytes), ")")};
    if (location.anchor == Anchor::declaration)
        return {0, at, at, joined("(void)(", reach, ");")};
    return {0, at, at, joined(" if(", reach, location.deletable ? "" : ",0", "){}else ")};
}

std::vector<HookPart> type_test(const std::vector<HookPart>& operand, const std::string& type) {
    return joined("__is_same(__decay(__typeof__(", operand, "))," + type + ")&&");
}

} // namespace pest::instrument
