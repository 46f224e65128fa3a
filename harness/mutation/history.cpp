// The file is a list of records, each with its size and hash before it: the state of the code, then verdicts.
#include "mutation/history.hpp"

#include "base/hash.hpp"
#include "instrument/metamutant/wire.hpp"
#include "mutation/unit.hpp"

#include <algorithm>

namespace pest {
namespace {

struct CodeState {
    std::uint64_t outside_functions = 0;
    std::array<std::uint64_t, project_area::visit_slots> functions{};
};

CodeState state_of_code(const Workspace& workspace, const ProjectMetamutant& metamutant) {
    CodeState state;
    std::vector<std::map<std::size_t, std::size_t>> bodies(metamutant.sources.size());
    for (std::size_t number = 0; number < metamutant.functions.size(); ++number) {
        const SourceFunction& function = metamutant.functions[number];
        if (!metamutant.notes_visits[number])
            continue;
        const SourceFile& source = metamutant.sources[function.span.file];
        std::uint64_t& slot = state.functions[visit_slot(source.path, function)];
        slot =
            Hash()
                .add(slot)
                .add(std::string_view(source.text).substr(function.body, function.span.end - function.body))
                .number();
        bodies[function.span.file][function.body] = function.span.end;
    }
    std::map<std::string, std::string> hashes = workspace.source_hashes();
    for (std::size_t file = 0; file < bodies.size(); ++file) {
        const std::string_view text = metamutant.sources[file].text;
        Hash rest;
        std::size_t at = 0;
        for (const auto& [begin, end] : bodies[file])
            if (begin >= at) {
                rest.add(text.substr(at, begin - at));
                at = end;
            }
        hashes[metamutant.sources[file].path] = rest.add(text.substr(at)).hex();
    }
    Hash all = Hash().add(workspace.generation());
    for (const auto& [path, hash] : hashes)
        all.add(path).add(hash);
    state.outside_functions = all.number();
    return state;
}

template <class... Fields> std::string record_of(Fields&... fields) {
    wire::Writer body;
    (wire::transfer(body, fields), ...);
    std::array<std::uint64_t, 2> head{body.bytes.size(), Hash().add(body.bytes).number()};
    wire::Writer record;
    wire::transfer(record, head);
    return record.bytes + body.bytes;
}

// False at the end, or at a record that was cut short or damaged.
template <class... Fields> bool take_record(std::string_view& bytes, Fields&... fields) {
    std::array<std::uint64_t, 2> head{};
    if (bytes.size() < sizeof head)
        return false;
    wire::Reader reader{bytes};
    wire::transfer(reader, head);
    if (head[0] > reader.bytes.size() || Hash().add(reader.bytes.substr(0, head[0])).number() != head[1])
        return false;
    (wire::transfer(reader, fields), ...);
    bytes = reader.bytes;
    return true;
}

auto fields_of(std::string& id, PastVerdict& past) {
    return std::tie(id, past.killers, past.verdicts, past.candidates, past.complete, past.by_clock,
                    past.holds, past.visits);
}

std::string verdict_record(std::string id, PastVerdict& past) {
    return std::apply([](auto&... fields) { return record_of(fields...); }, fields_of(id, past));
}

} // namespace

History::History(const Workspace& workspace, const ProjectMetamutant& metamutant) {
    const fs::path file = workspace.folder() / "history-1";
    CodeState now = state_of_code(workspace, metamutant);
    const std::string stored = fs::exists(file) ? read_file(file) : "";
    std::string_view bytes = stored;
    if (CodeState before; take_record(bytes, before)) {
        Visits changed;
        for (std::size_t slot = 0; slot < changed.size(); ++slot)
            changed[slot] = before.functions[slot] != now.functions[slot];
        std::string id;
        const auto take = [&](auto&... fields) { return take_record(bytes, fields...); };
        for (PastVerdict past; std::apply(take, fields_of(id, past));) {
            past.holds = past.holds && before.outside_functions == now.outside_functions &&
                         (past.visits & changed).none();
            past_[id] = past;
        }
    }
    std::string kept = record_of(now);
    for (const Mutant& mutant : metamutant.mutants)
        if (const auto past = past_.find(mutant.id); past != past_.end())
            kept += verdict_record(mutant.id, past->second);
    write_file(file, kept);
    log_.open(file, std::ios::binary | std::ios::app);
}

const PastVerdict* History::find(const std::string& mutant_id) const {
    const auto found = past_.find(mutant_id);
    return found == past_.end() ? nullptr : &found->second;
}

void History::add(std::string mutant_id, PastVerdict verdict) {
    const std::string record = verdict_record(std::move(mutant_id), verdict);
    const std::lock_guard lock(mutex_);
    log_ << record << std::flush;
}

} // namespace pest
