#include "compile/divergence.hpp"

#include "compile/elf_section.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

// The section .pest_flow holds 64-bit words: the number of blocks; for each block a hash (0 equals nothing),
// a count, and that many references to values and blocks; then for each definition the hashes of its name
// and its content, whether it is exported, and a reference to its first block or 0. A reference to block n
// is 2n + 1, and one to a value is even.
namespace pest {
namespace {

using Word = std::uint64_t;

std::vector<Word> flow_section(const fs::path& object) {
    const std::string bytes = read_file(object);
    const std::string_view section = elf_section(bytes, ".pest_flow");
    std::vector<Word> words(section.size() / sizeof(Word));
    section.copy(reinterpret_cast<char*>(words.data()), words.size() * sizeof(Word));
    return words;
}

struct Flow {
    struct Block {
        Word hash;
        std::span<const Word> references;
    };
    struct Definition {
        Word hash;
        bool exported;
        Word entry;
    };
    std::vector<Word> words;
    std::vector<Block> blocks;
    std::map<Word, Definition> definitions;
    bool usable;

    explicit Flow(const fs::path& object) : words(flow_section(object)), usable(!words.empty()) {
        std::size_t at = 1;
        for (; usable && blocks.size() < words.front(); at += 2 + words[at + 1])
            blocks.push_back({words[at], {words.data() + at + 2, words[at + 1]}});
        for (; usable && at < words.size(); at += 4)
            usable =
                definitions.emplace(words[at], Definition{words[at + 1], words[at + 2] != 0, words[at + 3]})
                    .second;
    }
};

// Pairs the oracle's values and blocks with the variant's, one to one, as they are met.
class FlowWalk {
  public:
    FlowWalk(const Flow& oracle, const Flow& variant) : oracle_(oracle), variant_(variant) {}

    bool pair(Word own, Word other) {
        if (const auto known = partners_.find(own); known != partners_.end())
            return known->second == other;
        if (own % 2 != other % 2 || !taken_.emplace(other, own).second)
            return false;
        partners_.emplace(own, other);
        if (own % 2 == 1)
            waiting_.push_back(own);
        return true;
    }

    void add_unmatched(std::size_t file, std::vector<BlockNumber>& found) {
        // Oldest first, so that a pairing made just past a change does not displace a sound one.
        for (std::size_t next = 0; next < waiting_.size();
             ++next) { // NOLINT(modernize-loop-convert): it grows
            const Word number = waiting_[next];
            const Flow::Block& own = oracle_.blocks[number / 2];
            const Flow::Block& other = variant_.blocks[partners_[number] / 2];
            const auto paired = [&](Word left, Word right) { return pair(left, right); };
            if (own.hash == 0 || own.hash != other.hash ||
                !std::ranges::equal(own.references, other.references, paired))
                found.push_back({file, number / 2});
        }
    }

  private:
    const Flow& oracle_;
    const Flow& variant_;
    std::unordered_map<Word, Word> partners_;
    std::unordered_map<Word, Word> taken_;
    std::vector<Word> waiting_;
};

bool add_divergence(const Flow& oracle, const Flow& variant, std::size_t file,
                    std::vector<BlockNumber>& found) {
    // Something new that is exported may stand in for a library's own.
    const auto is_new_export = [&](const auto& named) {
        return named.second.exported && !oracle.definitions.contains(named.first);
    };
    if (!oracle.usable || !variant.usable || std::ranges::any_of(variant.definitions, is_new_export))
        return false;
    FlowWalk walk(oracle, variant);
    for (const auto& [name, own] : oracle.definitions) {
        const auto other = variant.definitions.find(name);
        if (other == variant.definitions.end() ? own.exported
                                               : own.hash == 0 || own.hash != other->second.hash)
            return false;
        if (own.entry != 0 &&
            (other == variant.definitions.end() || !walk.pair(own.entry, other->second.entry)))
            found.push_back({file, own.entry / 2});
    }
    walk.add_unmatched(file, found);
    return true;
}

} // namespace

std::optional<std::vector<BlockNumber>> divergence(const Subject& oracle, const Subject& variant) {
    if (oracle.objects.empty() || oracle.objects.size() != variant.objects.size())
        return std::nullopt;
    std::vector<BlockNumber> found;
    for (std::size_t file = 0; file < oracle.objects.size(); ++file)
        if (oracle.objects[file] != variant.objects[file] &&
            !add_divergence(Flow(oracle.objects[file]), Flow(variant.objects[file]), file, found))
            return std::nullopt;
    return found;
}

} // namespace pest
