// The edits that transformations make to one file, and what they have to say about it.
#pragma once

#include "instrument/transform/effects.hpp"

namespace pest::transform {

struct Note {
    std::string transformation;
    bool changed = false;
    Remark remark;
};

struct EditedText {
    std::string text;
    std::vector<std::pair<std::size_t, std::size_t>> changes; // offsets and lengths in `text`
};

class Rewrite {
  public:
    explicit Rewrite(const Tree& tree) : tree(tree) {}

    const Tree& tree;
    EffectFinder effects;
    // The variable that records how each flag, or each function's result, came by its value.
    std::map<const Variable*, std::string> variable_trails;
    std::map<const Function*, std::string> result_trails;

    std::string transformation; // the one at work
    std::vector<Note> notes;
    void changed(const Node& node, std::string what);
    void left(const Node& node, std::string why);

    // A name like `wanted` that the file does not use.
    std::string fresh_name(const std::string& wanted);

    // Each needs an editable node. Code is whole statements; braces are added where they are needed.
    void insert_before(const Node& statement, const std::string& code);
    void insert_at_start(const Function& function, const std::string& code);
    void declare_globally(const std::string& code);
    void surround(const Node& expression, std::string before, std::string after);
    void replace(const Node& node, std::string code);
    void remove(const Node& statement);

    // With `keep_lines`, what is removed leaves blanks, so that a later pass reports the user's own places.
    EditedText apply(bool keep_lines) const;

  private:
    struct Edit {
        std::size_t begin = 0;
        std::size_t end = 0;
        std::string text;
        std::int64_t order = 0; // among edits at one place
        bool operator<(const Edit& other) const {
            return std::pair(begin, order) < std::pair(other.begin, other.order);
        }
    };
    std::vector<Edit> edits_;
    std::set<const Node*> braced_;
    std::set<std::string> names_;
    std::string globals_;
};

// Definitions of the __pest_ helpers that `code` uses.
std::string helpers_for(std::string_view code);

} // namespace pest::transform
