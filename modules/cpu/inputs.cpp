// A program that loads some registers and then does anything. About one test in twelve is then damaged.
#include <pest/inputs.hpp>

namespace model {

struct Writer {
    pest::Choices& choose;
    std::string text;
    std::size_t labels = 0; // how many the program defines

    void add_label(std::size_t index) {
        text += std::initializer_list{"l", "next", "l_2", "Finished"}.begin()[index];
    }

    void add_register() { text += static_cast<char>('a' + choose.index(4)); }

    void add_number() {
        const std::size_t form = choose.index(6);
        if (form == 0) {
            text += std::to_string(choose.integer(0, 20));
        } else if (form == 1) {
            text += choose.pick({"0", "1", "127", "128", "255"});
        } else if (form == 2) {
            text += "0x";
            for (std::int64_t digits = choose.integer(1, 2); digits > 0; --digits)
                text += "0123456789abcdef"[choose.index(16)];
        } else {
            text += std::to_string(choose.integer(-128, 255));
        }
    }

    void add_value(bool prefer_label) {
        if (labels > 0 && choose.one_in(12) != prefer_label)
            add_label(choose.index(labels));
        else
            add_number();
    }

    void add_operand(bool written) {
        const std::size_t form = choose.index(written ? 5 : 8);
        if (form < 3)
            return add_register();
        if (form > 4)
            return add_value(false);
        text += '[';
        if (form == 3) {
            add_value(false);
        } else {
            add_register();
            if (choose.one_in(2)) {
                text += '+';
                add_value(false);
            }
        }
        text += ']';
    }

    void add_binary(const char* mnemonic, bool written) {
        text += mnemonic;
        add_register();
        text += ", ";
        add_operand(written);
    }

    void add_statement(std::int64_t& lowest_origin) {
        const std::size_t kind = choose.index(32);
        if (kind < 11) {
            add_binary(choose.pick({"mov ", "add ", "adc ", "sub ", "sbc ", "cmp ", "and ", "or ", "xor ",
                                    "mul ", "div ", "rem "}),
                       false);
        } else if (kind < 13) {
            add_binary(choose.pick({"st ", "xchg "}), true);
        } else if (kind < 19) {
            text += choose.pick({"inc ", "dec ", "neg ", "shl ", "rol ", "shr ", "sar ", "ror ", "pop "});
            add_operand(true);
        } else if (kind < 23) {
            text += choose.pick({"push ", "out "});
            add_operand(false);
        } else if (kind < 26) {
            text += choose.pick({"clc", "sec", "daa", "pushf", "popf", "ret", "hlt"});
        } else if (kind < 30) {
            text += choose.pick(
                {"jmp ", "call ", "loop ", "jz ", "jnz ", "jc ", "jnc ", "jl ", "jge ", "jle ", "jg "});
            add_value(true);
        } else if (kind == 30) {
            text += "db ";
            add_value(false);
            for (std::int64_t more = choose.integer(0, 2); more > 0; --more) {
                text += ", ";
                add_value(false);
            }
        } else if (choose.one_in(2)) {
            lowest_origin = choose.integer(lowest_origin < 255 ? lowest_origin : 255, 255);
            text.append("org ").append(std::to_string(lowest_origin));
        } else {
            text += choose.pick({"", "# a note\n", "# no; hlt\n"});
        }
    }

    // Replaces, inserts or removes a character, or repeats the end of the program.
    void damage() {
        const std::size_t place = choose.index(text.size());
        const char character =
            choose.pick({'0', '9', 'a', 'Z', '_', '-', ',', ':', '[', ']', '+', ' ', '\t', '\r', ';', '#'});
        const std::size_t how = choose.index(4);
        if (how == 0)
            text[place] = character;
        else if (how == 1)
            text.insert(place, 1, character);
        else if (how == 2)
            text.erase(place, 1);
        else
            text += text.substr(text.rfind(';', place) + 1);
    }
};

} // namespace model

std::string make_test(pest::Choices& choose) {
    model::Writer writer = {choose, ""};
    std::string& text = writer.text;
    const char* next = choose.pick({"; ", "\n"});
    const std::int64_t loads = choose.integer(0, 4);
    for (int index = 0; index < loads; ++index) {
        text.append("mov ").append(1, static_cast<char>('a' + index)).append(", ");
        writer.add_number();
        text += next;
    }
    const std::int64_t statements = choose.integer(1, choose.one_in(50) ? 100 : 12);
    writer.labels = choose.integer(0, statements < 4 ? statements : 4);
    std::size_t defined = 0;
    std::int64_t lowest_origin = 3 * loads;
    for (std::int64_t left = statements; left > 0; --left, lowest_origin += 3) {
        if (choose.index(left) < writer.labels - defined) {
            writer.add_label(defined++);
            text += ": ";
        }
        writer.add_statement(lowest_origin);
        text += next;
    }
    if (choose.one_in(20))
        for (char& c : text)
            c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    if (choose.one_in(12))
        writer.damage();
    if (choose.one_in(500))
        text.append(choose.integer(0, 4200), ' ');
    return text;
}
