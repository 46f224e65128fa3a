// Finds the leftmost, longest matches of a POSIX extended regular expression. The pattern is parsed into a
// tree and compiled for a machine that follows all its paths at once (Thompson's method), so it never
// backtracks.
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr std::size_t longest_pattern = 100;
constexpr std::size_t longest_text = 200;
constexpr int greatest_count = 255;
constexpr int greatest_weight = 1000;
constexpr int unbounded = -1;
constexpr std::size_t absent = std::string_view::npos;

struct Flags {
    bool ignore_case = false;
    bool lines = false;
    bool not_begin = false;
    bool not_end = false;
    bool global = false;
};

// ---- Sets of bytes

class ByteSet {
  public:
    bool has(unsigned char byte) const { return (words_[byte / 64] >> (byte % 64) & 1) != 0; }
    void add(unsigned char byte) { words_[byte / 64] |= std::uint64_t{1} << (byte % 64); }

    void add_range(unsigned char first, unsigned char last) {
        for (int byte = first; byte <= last; ++byte)
            add(byte);
    }

    void add_other_cases() {
        for (int letter = 0; letter < 26; ++letter) {
            if (has('a' + letter) || has('A' + letter)) {
                add('a' + letter);
                add('A' + letter);
            }
        }
    }

    void invert() {
        for (std::uint64_t& word : words_)
            word = ~word;
    }

  private:
    std::array<std::uint64_t, 4> words_{};
};

struct NamedClass {
    std::string_view name;
    std::string_view ranges; // the first and last byte of each
};
constexpr std::array<NamedClass, 12> named_classes{{
    {"alpha", "AZaz"},
    {"digit", "09"},
    {"alnum", "09AZaz"},
    {"upper", "AZ"},
    {"lower", "az"},
    {"xdigit", "09AFaf"},
    {"space", "\t\r  "},
    {"blank", "\t\t  "},
    {"cntrl", {"\0\x1f\x7f\x7f", 4}},
    {"print", " ~"},
    {"graph", "!~"},
    {"punct", "!/:@[`{~"},
}};

// ---- Parsing

enum class Kind { empty, bytes, line_begin, line_end, sequence, choice, repeat };

struct Bounds {
    int least, most;
};

struct Node {
    Kind kind = Kind::empty;
    int left = 0; // the parts, as indices into the tree
    int right = 0;
    Bounds bounds{};
    ByteSet bytes{};
};

// A node comes after its parts.
using Tree = std::vector<Node>;

// Recursive descent. Each rule returns the index of the node that it made.
class Parser {
  public:
    Parser(std::string_view pattern, Flags flags, Tree& tree) : rest_(pattern), flags_(flags), tree_(tree) {}

    int whole_pattern() {
        const int root = alternatives();
        return rest_.empty() ? root : fail("parenthesis");
    }

    const char* error() const { return error_; }

  private:
    // Keeps the first fault, and drops the rest of the pattern so that every rule ends.
    int fail(const char* fault) {
        if (error_ == nullptr)
            error_ = fault;
        rest_ = {};
        return 0;
    }

    bool next_in(std::string_view bytes) const { return !rest_.empty() && bytes.find(rest_[0]) != absent; }

    unsigned char take() {
        const unsigned char byte = rest_[0];
        rest_.remove_prefix(1);
        return byte;
    }

    bool accept(char byte) {
        const bool found = !rest_.empty() && rest_[0] == byte;
        if (found)
            take();
        return found;
    }

    int make(const Node& node) {
        tree_.push_back(node);
        return static_cast<int>(tree_.size()) - 1;
    }

    int make_bytes(ByteSet bytes, bool negated) {
        if (flags_.ignore_case)
            bytes.add_other_cases();
        if (negated && flags_.lines)
            bytes.add('\n');
        if (negated)
            bytes.invert();
        return make({.kind = Kind::bytes, .bytes = bytes});
    }

    int alternatives() {
        int node = branch();
        while (accept('|'))
            node = make({Kind::choice, node, branch()});
        return node;
    }

    bool at_branch_end() const { return rest_.empty() || next_in("|)"); }

    int branch() {
        if (at_branch_end())
            return make({Kind::empty});
        int node = piece();
        while (!at_branch_end())
            node = make({Kind::sequence, node, piece()});
        return node;
    }

    int piece() {
        if (accept('^'))
            return make({Kind::line_begin});
        if (accept('$'))
            return make({Kind::line_end});
        int node = atom();
        while (next_in("*+?{"))
            node = make({.kind = Kind::repeat, .left = node, .bounds = repeat()});
        return node;
    }

    int atom() {
        if (next_in("*+?{"))
            return fail("nothing to repeat");
        if (accept('(')) {
            const int inside = alternatives();
            return accept(')') ? inside : fail("parenthesis");
        }
        if (accept('['))
            return bracket();
        if (accept('.'))
            return make_bytes({}, true);
        if (accept('\\') && !next_in("^$.[]()|*+?{}\\"))
            return fail("escape");
        ByteSet literal;
        literal.add(take());
        return make_bytes(literal, false);
    }

    Bounds repeat() {
        switch (take()) {
        case '*':
            return {0, unbounded};
        case '+':
            return {1, unbounded};
        case '?':
            return {0, 1};
        default:
            return interval();
        }
    }

    Bounds interval() {
        const int least = count();
        int most = least;
        if (accept(','))
            most = next_in("}") ? unbounded : count();
        if (!accept('}') || (most != unbounded && most < least))
            fail("interval");
        return {least, most};
    }

    int count() {
        constexpr std::string_view digits = "0123456789";
        if (!next_in(digits))
            return fail("interval");
        int value = 0;
        while (next_in(digits)) {
            value = value * 10 + (take() - '0');
            if (value > greatest_count)
                return fail("interval");
        }
        return value;
    }

    int bracket() {
        const bool negated = accept('^');
        ByteSet bytes;
        do {
            if (rest_.empty())
                return fail("bracket");
            if (rest_.starts_with("[:"))
                add_class(bytes);
            else
                add_range(bytes);
        } while (!accept(']'));
        return make_bytes(bytes, negated);
    }

    void add_class(ByteSet& bytes) {
        const std::size_t end = rest_.find(":]", 2);
        for (const NamedClass& named : named_classes) {
            if (end != absent && named.name == rest_.substr(2, end - 2)) {
                for (std::size_t i = 0; i < named.ranges.size(); i += 2)
                    bytes.add_range(named.ranges[i], named.ranges[i + 1]);
                rest_.remove_prefix(end + 2);
                return;
            }
        }
        fail("class");
    }

    // A lone byte is a range of one.
    void add_range(ByteSet& bytes) {
        const unsigned char first = take();
        unsigned char last = first;
        if (rest_.size() >= 2 && rest_[1] != ']' && accept('-'))
            last = take();
        if (last < first)
            fail("range");
        bytes.add_range(first, last);
    }

    std::string_view rest_;
    Flags flags_;
    Tree& tree_;
    const char* error_ = nullptr;
};

// Nested counts multiply, so a short pattern can ask for a vast program.
bool too_complex(const Tree& tree) {
    std::vector<int> weights;
    weights.reserve(tree.size());
    for (const Node& node : tree) {
        int weight = node.kind == Kind::empty ? 0 : 1;
        if (node.kind == Kind::sequence)
            weight = weights[node.left] + weights[node.right];
        if (node.kind == Kind::choice)
            weight = weights[node.left] + weights[node.right] + 1;
        if (node.kind == Kind::repeat) {
            const int copies = node.bounds.most == unbounded ? node.bounds.least + 1 : node.bounds.most;
            weight = (weights[node.left] + 1) * copies;
        }
        if (weight > greatest_weight)
            return true;
        weights.push_back(weight);
    }
    return false;
}

// ---- Compiling

// A path goes on to the next instruction, except that `jump` sends it to the target and `fork` sends it both
// ways.
enum class Op { consume, line_begin, line_end, fork, jump, accept };

struct Instruction {
    Op op;
    int target = 0;
    const ByteSet* bytes = nullptr;
};

using Program = std::vector<Instruction>;

int next_address(const Program& program) { return static_cast<int>(program.size()); }

int emit(Program& program, Instruction instruction) {
    program.push_back(instruction);
    return next_address(program) - 1;
}

void aim_here(Program& program, int address) { program[address].target = next_address(program); }

void compile(const Tree& tree, int index, Program& program);

void compile_repeat(const Tree& tree, const Node& node, Program& program) {
    for (int copy = 0; copy < node.bounds.least; ++copy)
        compile(tree, node.left, program);
    if (node.bounds.most == unbounded) {
        const int loop = emit(program, {Op::fork});
        compile(tree, node.left, program);
        emit(program, {Op::jump, loop});
        aim_here(program, loop);
    }
    for (int copy = node.bounds.least; copy < node.bounds.most; ++copy) {
        const int skip = emit(program, {Op::fork});
        compile(tree, node.left, program);
        aim_here(program, skip);
    }
}

void compile_choice(const Tree& tree, const Node& node, Program& program) {
    const int to_right = emit(program, {Op::fork});
    compile(tree, node.left, program);
    const int to_end = emit(program, {Op::jump});
    aim_here(program, to_right);
    compile(tree, node.right, program);
    aim_here(program, to_end);
}

void compile(const Tree& tree, int index, Program& program) {
    const Node& node = tree[index];
    switch (node.kind) {
    case Kind::empty:
        break;
    case Kind::bytes:
        emit(program, {Op::consume, 0, &node.bytes});
        break;
    case Kind::line_begin:
        emit(program, {Op::line_begin});
        break;
    case Kind::line_end:
        emit(program, {Op::line_end});
        break;
    case Kind::sequence:
        compile(tree, node.left, program);
        compile(tree, node.right, program);
        break;
    case Kind::choice:
        compile_choice(tree, node, program);
        break;
    case Kind::repeat:
        compile_repeat(tree, node, program);
        break;
    }
}

// ---- Matching

struct Match {
    int start, end;
};

// A path through the program, and where in the text it began.
struct Thread {
    int address, start;
};

class Matcher {
  public:
    Matcher(const Program& program, std::string_view text, Flags flags)
        : program_(program), text_(text), length_(static_cast<int>(text.size())), flags_(flags) {}

    std::optional<Match> search(int from) {
        best_.reset();
        waiting_.clear();
        visited_at_.assign(program_.size(), -1);
        for (int at = from; at <= length_; ++at) {
            if (!best_)
                follow({0, at}, at);
            if (at == length_ || (best_ && waiting_.empty()))
                break;
            step(at);
        }
        return best_;
    }

  private:
    bool begins_line(int at) const {
        return at == 0 ? !flags_.not_begin : flags_.lines && text_[at - 1] == '\n';
    }
    bool ends_line(int at) const {
        return at == length_ ? !flags_.not_end : flags_.lines && text_[at] == '\n';
    }

    void record(Match match) {
        if (!best_ || match.start < best_->start || (match.start == best_->start && match.end > best_->end))
            best_ = match;
    }

    // Runs a thread until it needs a byte. Threads run in order of their start, so of two that meet at one
    // instruction, the one that goes on is the leftmost.
    void follow(Thread thread, int at) {
        if (visited_at_[thread.address] == at)
            return;
        visited_at_[thread.address] = at;
        const Instruction& instruction = program_[thread.address];
        const Thread next{thread.address + 1, thread.start};
        switch (instruction.op) {
        case Op::consume:
            waiting_.push_back(thread);
            break;
        case Op::line_begin:
            if (begins_line(at))
                follow(next, at);
            break;
        case Op::line_end:
            if (ends_line(at))
                follow(next, at);
            break;
        case Op::fork:
            follow(next, at);
            [[fallthrough]];
        case Op::jump:
            follow({instruction.target, thread.start}, at);
            break;
        case Op::accept:
            record({thread.start, at});
            break;
        }
    }

    // Offers one byte of the text to every waiting thread.
    void step(int at) {
        running_.swap(waiting_);
        waiting_.clear();
        for (const Thread thread : running_) {
            if (best_ && thread.start > best_->start)
                break;
            if (program_[thread.address].bytes->has(text_[at]))
                follow({thread.address + 1, thread.start}, at + 1);
        }
    }

    const Program& program_;
    std::string_view text_;
    int length_;
    Flags flags_;
    std::vector<Thread> running_;
    std::vector<Thread> waiting_;
    std::vector<int> visited_at_; // for each instruction, the last offset at which a thread ran it
    std::optional<Match> best_;
};

std::string list_matches(const Program& program, std::string_view text, Flags flags) {
    Matcher matcher(program, text, flags);
    std::string out;
    int from = 0;
    int previous_end = -1;
    while (const std::optional<Match> match = matcher.search(from)) {
        const bool empty = match->start == match->end;
        if (!empty || match->start != previous_end) {
            out.append("(").append(std::to_string(match->start));
            out.append(",").append(std::to_string(match->end)).append(")");
        }
        if (!flags.global)
            break;
        previous_end = match->end;
        from = empty ? match->end + 1 : match->end;
    }
    return out.empty() ? "no match" : out;
}

bool read_flags(std::string_view letters, Flags& flags) {
    const std::array<bool*, 5> settings{&flags.ignore_case, &flags.lines, &flags.not_begin, &flags.not_end,
                                        &flags.global};
    for (const char letter : letters) {
        const std::size_t which = std::string_view("inbeg").find(letter);
        if (which == absent || *settings[which])
            return false;
        *settings[which] = true;
    }
    return true;
}

} // namespace

std::string oracle(std::string_view input) {
    const std::size_t flags_end = input.find('\n');
    const std::size_t pattern_end = flags_end == absent ? absent : input.find('\n', flags_end + 1);
    if (pattern_end == absent)
        return "error: lines";
    const std::string_view pattern = input.substr(flags_end + 1, pattern_end - flags_end - 1);
    const std::string_view text = input.substr(pattern_end + 1);
    Flags flags;
    if (!read_flags(input.substr(0, flags_end), flags))
        return "error: flags";
    if (pattern.size() > longest_pattern)
        return "error: pattern too long";
    if (text.size() > longest_text)
        return "error: text too long";

    Tree tree;
    tree.reserve(2 * pattern.size() + 1);
    Parser parser(pattern, flags, tree);
    const int root = parser.whole_pattern();
    if (parser.error() != nullptr)
        return std::string("error: ") + parser.error();
    if (too_complex(tree))
        return "error: too complex";

    Program program;
    program.reserve(2 * tree.size());
    compile(tree, root, program);
    emit(program, {Op::accept});
    return list_matches(program, text, flags);
}
