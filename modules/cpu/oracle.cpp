// An assembler and a simulator for a small 8-bit machine. See spec.md.
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Byte = std::uint8_t;
using Memory = std::array<Byte, 256>;

constexpr std::size_t max_input = 4000;
constexpr std::size_t max_name = 8;
constexpr int memory_size = 256;
constexpr int stack_size = 16;
constexpr int max_steps = 300;

// clang-format off
enum class Op {
    hlt, clc, sec, ret, pushf, popf, daa,
    push, out, pop, inc, dec, neg, shl, rol, shr, sar, ror,
    st, xchg, mov, add, adc, sub, sbc, cmp, bit_and, bit_or, bit_xor, mul, div, rem,
    jmp, call, loop, jz, jnz, jc, jnc, jl, jge, jle, jg
};

constexpr std::array<std::string_view, 43> mnemonics = {
    "hlt", "clc", "sec", "ret", "pushf", "popf", "daa",
    "push", "out", "pop", "inc", "dec", "neg", "shl", "rol", "shr", "sar", "ror",
    "st", "xchg", "mov", "add", "adc", "sub", "sbc", "cmp", "and", "or", "xor", "mul", "div", "rem",
    "jmp", "call", "loop", "jz", "jnz", "jc", "jnc", "jl", "jge", "jle", "jg"
};
// clang-format on

enum Mode { in_register, immediate, direct, indexed };

bool has_operand(Op op) { return op >= Op::push && op <= Op::rem; }
bool has_register(Op op) { return op >= Op::st && op <= Op::rem; }
bool writes_operand(Op op) { return op >= Op::pop && op <= Op::xchg; }
bool has_target(Op op) { return op >= Op::jmp; }
bool is_relative(Op op) { return op >= Op::loop; }

int signed_value(Byte byte) { return byte >= 128 ? byte - 256 : byte; }
bool fits_signed(int value) { return value >= -128 && value <= 127; }

// Tokens

bool is_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) { return is_letter(c) || is_digit(c) || c == '_' || c == '-'; }

std::string_view take_token(std::string_view& text) {
    while (!text.empty() && (text.front() == ' ' || text.front() == '\t' || text.front() == '\r'))
        text.remove_prefix(1);
    std::size_t length = 0;
    while (length < text.size() && is_word_part(text[length]))
        ++length;
    const std::string_view token = text.substr(0, length == 0 ? 1 : length);
    text.remove_prefix(token.size());
    return token;
}

// 0 to 3, or -1.
int register_number(std::string_view token) {
    return token.size() == 1 && token[0] >= 'a' && token[0] <= 'd' ? token[0] - 'a' : -1;
}

bool is_name(std::string_view token) {
    return !token.empty() && token.size() <= max_name && is_letter(token[0]) &&
           token.find('-') == token.npos && register_number(token) < 0;
}

// The value of up to `most` digits, or -1.
int digits_value(std::string_view digits, int base, std::size_t most) {
    if (digits.empty() || digits.size() > most)
        return -1;
    int value = 0;
    for (const char c : digits) {
        const int digit = is_digit(c) ? c - '0' : is_letter(c) ? c - 'a' + 10 : base;
        if (digit >= base)
            return -1;
        value = value * base + digit;
    }
    return value;
}

// 0 to 255, or -1.
int number_value(std::string_view token) {
    if (token.starts_with("0x"))
        return digits_value(token.substr(2), 16, 2);
    if (token.starts_with('-')) {
        const int magnitude = digits_value(token.substr(1), 10, 3);
        return magnitude < 0 || magnitude > 128 ? -1 : (256 - magnitude) % 256;
    }
    const int value = digits_value(token, 10, 3);
    return value > 255 ? -1 : value;
}

// The assembler

struct Label {
    std::string_view name;
    int address = 0;
};

// A byte that is filled in once every label is known.
struct Fixup {
    std::string_view token;
    int address = 0;
    bool relative = false;
    int statement = 0;
};

struct Assembler {
    Memory memory{};
    int address = 0;
    int statement = 0;
    std::vector<Label> labels;
    std::vector<Fixup> fixups;
    std::string_view rest; // of the statement

    // Takes the next token if it is `wanted`.
    bool accept(std::string_view wanted) {
        std::string_view ahead = rest;
        if (take_token(ahead) != wanted)
            return false;
        rest = ahead;
        return true;
    }

    void emit(int byte) {
        if (address < memory_size)
            memory[address] = static_cast<Byte>(byte);
        ++address;
    }

    bool emit_value(std::string_view token, bool relative) {
        fixups.push_back({token, address, relative, statement});
        emit(0);
        return is_name(token) || number_value(token) >= 0;
    }

    int find_label(std::string_view name) const {
        for (const Label& label : labels)
            if (label.name == name)
                return label.address;
        return -1;
    }

    bool operand(Op op, int first_register) {
        const bool in_memory = accept("[");
        const std::string_view token = take_token(rest);
        const int named = register_number(token);
        const Mode mode = in_memory ? (named < 0 ? direct : indexed) : (named < 0 ? immediate : in_register);
        emit(16 * mode + 4 * first_register + (named < 0 ? 0 : named));
        switch (mode) {
        case in_register:
            return true;
        case immediate:
            return !writes_operand(op) && emit_value(token, false);
        case direct:
            return emit_value(token, false) && accept("]");
        default:
            return emit_value(accept("+") ? take_token(rest) : "0", false) && accept("]");
        }
    }

    bool instruction(std::string_view mnemonic) {
        std::size_t opcode = 0;
        while (opcode < mnemonics.size() && mnemonics[opcode] != mnemonic)
            ++opcode;
        if (opcode == mnemonics.size())
            return false;
        const auto op = static_cast<Op>(opcode);
        emit(static_cast<int>(opcode));
        if (has_target(op))
            return emit_value(take_token(rest), is_relative(op));
        if (!has_register(op))
            return !has_operand(op) || operand(op, 0);
        const int first_register = register_number(take_token(rest));
        return first_register >= 0 && accept(",") && operand(op, first_register);
    }

    bool data() {
        do {
            if (!emit_value(take_token(rest), false))
                return false;
        } while (accept(","));
        return true;
    }

    bool origin() {
        const int wanted = number_value(take_token(rest));
        if (wanted < address)
            return false;
        address = wanted;
        return true;
    }

    // Returns the statement's fault, or nothing.
    std::string_view translate(std::string_view text) {
        ++statement;
        rest = text;
        std::string_view word = take_token(rest);
        if (is_name(word) && accept(":")) {
            if (find_label(word) >= 0)
                return "duplicate";
            labels.push_back({word, address % memory_size});
            word = take_token(rest);
        }
        if (word.empty())
            return "";
        const bool understood = word == "db" ? data() : word == "org" ? origin() : instruction(word);
        if (!understood || !take_token(rest).empty())
            return "syntax";
        return address > memory_size ? "too big" : "";
    }

    std::string_view resolve() {
        for (const Fixup& fixup : fixups) {
            statement = fixup.statement;
            int value = is_name(fixup.token) ? find_label(fixup.token) : number_value(fixup.token);
            if (value < 0)
                return "undefined";
            if (fixup.relative) {
                value -= fixup.address + 1;
                if (!fits_signed(value))
                    return "too far";
            }
            memory[fixup.address] = static_cast<Byte>(value);
        }
        return "";
    }

    std::string_view assemble(std::string_view source) {
        for (std::size_t begin = 0, end = 0; begin < source.size(); begin = ++end) {
            while (end < source.size() && source[end] != ';' && source[end] != '\n')
                ++end;
            const std::string_view fault = translate(source.substr(begin, end - begin));
            if (!fault.empty())
                return fault;
        }
        return resolve();
    }
};

// The source in lower case, with its comments blanked out.
std::string normalised(std::string_view input) {
    std::string source(input);
    bool in_comment = false;
    for (char& c : source) {
        in_comment = c == '#' || (in_comment && c != '\n');
        if (in_comment)
            c = ' ';
        else if (c >= 'A' && c <= 'Z')
            c = static_cast<char>(c - 'A' + 'a');
    }
    return source;
}

// The simulator

void append_number(std::string& text, std::string_view before, int number) {
    text += before;
    if (number >= 100)
        text += static_cast<char>('0' + number / 100);
    if (number >= 10)
        text += static_cast<char>('0' + number / 10 % 10);
    text += static_cast<char>('0' + number % 10);
}

struct Machine {
    Memory memory{};
    std::array<Byte, 4> registers{};
    Byte counter = 0;
    int depth = 0;
    bool zero = false;
    bool negative = false;
    bool carry = false;
    bool overflow = false;
    std::string output;
    std::string_view ending; // empty while it runs

    Byte fetch() { return memory[counter++]; }

    bool push(Byte byte) {
        if (depth == stack_size) {
            ending = "overflow";
            return false;
        }
        memory[memory_size - ++depth] = byte;
        return true;
    }

    bool pop(Byte& byte) {
        if (depth == 0) {
            ending = "underflow";
            return false;
        }
        byte = memory[memory_size - depth--];
        return true;
    }

    // Cuts a value to a byte, and sets Z and N from it.
    Byte result(int value) {
        const auto byte = static_cast<Byte>(value);
        zero = byte == 0;
        negative = byte >= 128;
        return byte;
    }

    Byte add(Byte left, Byte right, int carry_in) {
        const int sum = left + right + carry_in;
        carry = sum > 255;
        overflow = !fits_signed(signed_value(left) + signed_value(right) + carry_in);
        return result(sum);
    }

    Byte subtract(Byte left, Byte right, int borrow) {
        const int difference = left - right - borrow;
        carry = difference < 0;
        overflow = !fits_signed(signed_value(left) - signed_value(right) - borrow);
        return result(difference);
    }

    Byte logical(int value) {
        carry = overflow = false;
        return result(value);
    }

    Byte multiply(Byte left, Byte right) {
        const int product = left * right;
        carry = product > 255;
        overflow = !fits_signed(signed_value(left) * signed_value(right));
        return result(product);
    }

    void divide(Op op, Byte& target, Byte right) {
        if (right == 0) {
            ending = "divide";
            return;
        }
        const int dividend = signed_value(target);
        const int divisor = signed_value(right);
        const int value = op == Op::div ? dividend / divisor : dividend % divisor;
        overflow = value == 128;
        target = result(value);
    }

    Byte count(Byte byte, int change) {
        overflow = !fits_signed(signed_value(byte) + change);
        return result(byte + change);
    }

    Byte shift_left(Byte byte, bool entering) {
        carry = byte >= 128;
        return result(byte * 2 + (entering ? 1 : 0));
    }

    Byte shift_right(Byte byte, bool entering) {
        carry = byte % 2 == 1;
        return result(byte / 2 + (entering ? 128 : 0));
    }

    void decimal_adjust(Byte& a) {
        const int low = a % 16 > 9 ? 0x06 : 0;
        carry = carry || a > 0x99;
        a = result(a + low + (carry ? 0x60 : 0));
    }

    void pop_flags() {
        Byte bits = 0;
        if (!pop(bits))
            return;
        zero = (bits & 8) != 0;
        negative = (bits & 4) != 0;
        carry = (bits & 2) != 0;
        overflow = (bits & 1) != 0;
    }

    void run_plain(Op op) {
        if (op == Op::hlt)
            ending = "halt";
        else if (op == Op::clc || op == Op::sec)
            carry = op == Op::sec;
        else if (op == Op::ret)
            pop(counter);
        else if (op == Op::pushf)
            push(static_cast<Byte>(8 * zero + 4 * negative + 2 * carry + overflow));
        else if (op == Op::popf)
            pop_flags();
        else
            decimal_adjust(registers[0]);
    }

    void run_unary(Op op, Byte& operand) {
        if (op == Op::push)
            push(operand);
        else if (op == Op::out)
            append_number(output, " ", operand);
        else if (op == Op::pop)
            pop(operand);
        else if (op == Op::inc || op == Op::dec)
            operand = count(operand, op == Op::inc ? 1 : -1);
        else if (op == Op::neg)
            operand = subtract(0, operand, 0);
        else if (op == Op::shl || op == Op::rol)
            operand = shift_left(operand, op == Op::rol && carry);
        else
            operand = shift_right(operand, op == Op::sar ? operand >= 128 : op == Op::ror && carry);
    }

    void run_binary(Op op, Byte& target, Byte& operand) {
        const Byte left = target;
        const Byte right = operand;
        switch (op) {
        case Op::st:
            operand = left;
            break;
        case Op::xchg:
            operand = left;
            target = right;
            break;
        case Op::mov:
            target = right;
            break;
        case Op::add:
        case Op::adc:
            target = add(left, right, op == Op::adc && carry);
            break;
        case Op::sub:
        case Op::sbc:
            target = subtract(left, right, op == Op::sbc && carry);
            break;
        case Op::cmp:
            subtract(left, right, 0);
            break;
        case Op::bit_and:
            target = logical(left & right);
            break;
        case Op::bit_or:
            target = logical(left | right);
            break;
        case Op::bit_xor:
            target = logical(left ^ right);
            break;
        case Op::mul:
            target = multiply(left, right);
            break;
        default:
            divide(op, target, right);
        }
    }

    void run_with_operand(Op op) {
        const Byte fields = fetch();
        const int mode = fields / 16 % 4;
        Byte& named = registers[fields % 4];
        Byte value = mode == in_register ? 0 : fetch();
        const int address = mode == indexed ? (named + value) % memory_size : value;
        Byte& operand = mode == in_register ? named : mode == immediate ? value : memory[address];
        if (mode == immediate && writes_operand(op))
            ending = "illegal";
        else if (has_register(op))
            run_binary(op, registers[fields / 4 % 4], operand);
        else
            run_unary(op, operand);
    }

    bool holds(Op op) const {
        const bool less = negative != overflow;
        if (op == Op::jz || op == Op::jnz)
            return zero == (op == Op::jz);
        if (op == Op::jc || op == Op::jnc)
            return carry == (op == Op::jc);
        if (op == Op::jl || op == Op::jge)
            return less == (op == Op::jl);
        return (zero || less) == (op == Op::jle);
    }

    void run_jump(Op op) {
        const Byte value = fetch();
        if (op == Op::call && !push(counter))
            return;
        if (!is_relative(op))
            counter = value;
        else if (op == Op::loop ? --registers[2] != 0 : holds(op))
            counter = static_cast<Byte>(counter + signed_value(value));
    }

    void step() {
        const Byte opcode = fetch();
        const auto op = static_cast<Op>(opcode);
        if (opcode >= mnemonics.size())
            ending = "illegal";
        else if (has_target(op))
            run_jump(op);
        else if (has_operand(op))
            run_with_operand(op);
        else
            run_plain(op);
    }
};

void describe(std::string& text, const Machine& machine, const Memory& program) {
    append_number(text, ": a=", machine.registers[0]);
    append_number(text, " b=", machine.registers[1]);
    append_number(text, " c=", machine.registers[2]);
    append_number(text, " d=", machine.registers[3]);
    text += " flags=";
    text += machine.zero ? 'Z' : '-';
    text += machine.negative ? 'N' : '-';
    text += machine.carry ? 'C' : '-';
    text += machine.overflow ? 'V' : '-';
    append_number(text, " depth=", machine.depth);
    if (!machine.output.empty())
        text.append(" out").append(machine.output);
    std::string_view heading = " mem ";
    for (int address = 0; address < memory_size; ++address) {
        if (machine.memory[address] == program[address])
            continue;
        append_number(text, heading, address);
        append_number(text, "=", machine.memory[address]);
        heading = " ";
    }
}

std::string simulate(const Memory& program) {
    Machine machine;
    machine.memory = program;
    int steps = 0;
    int last = 0;
    for (; machine.ending.empty() && steps < max_steps; ++steps) {
        last = machine.counter;
        machine.step();
    }
    std::string text(machine.ending.empty() ? "timeout" : machine.ending);
    append_number(text, " at ", last);
    append_number(text, " after ", steps);
    describe(text, machine, program);
    return text;
}

} // namespace

std::string oracle(std::string_view input) {
    if (input.size() > max_input)
        return "error: too long";
    const std::string source = normalised(input);
    Assembler assembler;
    const std::string_view fault = assembler.assemble(source);
    if (!fault.empty())
        return ("error: statement " + std::to_string(assembler.statement)).append(": ").append(fault);
    return simulate(assembler.memory);
}
