// A script that enters a few lines, edits them and shows the result. Texts and patterns share a small
// alphabet, so that they often match; no letter of it is a command, in this editor or in ed.
#include <pest/inputs.hpp>
#include <string_view>

namespace {

void add_characters(pest::Choices& choose, std::string& script, std::string_view alphabet,
                    std::int64_t count) {
    for (; count > 0; --count)
        script += alphabet[choose.index(alphabet.size())];
}

void add_text_lines(pest::Choices& choose, std::string& script, std::int64_t count) {
    for (; count > 0; --count) {
        if (choose.one_in(16)) {
            script += choose.pick({"", "..", ".b"});
        } else {
            add_characters(choose, script, "boB", 1);
            const std::int64_t length = choose.integer(0, choose.one_in(50) ? 81 : 5);
            add_characters(choose, script, "bbbbbboooooB .&/^$", length);
        }
        script += '\n';
    }
    script += ".\n";
}

void add_pattern(pest::Choices& choose, std::string& script) {
    if (choose.one_in(6))
        script += '^';
    add_characters(choose, script, "bbbbbooooo...B^$", choose.pick({1, 1, 1, 1, 2, 2, 3, 0}));
    if (choose.one_in(6))
        script += '$';
}

void add_mark(pest::Choices& choose, std::string& script) {
    script += static_cast<char>(choose.one_in(8) ? choose.integer('a', 'z') : 'a');
}

void add_address(pest::Choices& choose, std::string& script) {
    const char form = choose.pick({'1', '1', '1', '1', '.', '$', '$', '/', '?', '\'', '+', '-'});
    if (form == '1')
        script += std::to_string(choose.one_in(8) ? choose.integer(0, 12) : choose.integer(1, 3));
    else
        script += form;
    if (form == '\'')
        add_mark(choose, script);
    if (form == '/' || form == '?') {
        add_pattern(choose, script);
        script += form;
    }
    while (choose.one_in(8)) {
        script += choose.pick({'-', '+'});
        if (choose.one_in(2))
            script += std::to_string(choose.integer(0, choose.one_in(30) ? 999'999 : 3));
    }
}

void add_range(pest::Choices& choose, std::string& script) {
    // A is any address.
    for (const char* form = choose.pick(
             {"", "", "", "A", "A", "A", ",", ",", "A,A", "A;A", "A,$", ",A", "A,", ";", ";A", "A;"});
         *form != 0; ++form) {
        if (*form == 'A')
            add_address(choose, script);
        else
            script += *form;
    }
}

void add_substitution(pest::Choices& choose, std::string& script) {
    script += '/';
    add_pattern(choose, script);
    script += '/';
    for (auto pieces = choose.integer(0, 3); pieces > 0; --pieces)
        script += choose.pick({"b", "o", "B", "X", "X", "&", "&", "\\&", "\\/", "\\\\"});
    if (choose.one_in(12))
        return;
    script += choose.pick({"/", "/", "/g", "/g", "/1", "/2", "/3"});
    if (choose.one_in(50) && script.back() == '/')
        script += std::to_string(choose.integer(0, 20));
    script += choose.pick({"", "", "", "p", "n"});
}

// A letter and its arguments.
void add_action(pest::Choices& choose, std::string& script, char letter) {
    script += letter;
    if (letter == 'm' || letter == 't') {
        if (choose.one_in(5))
            script += choose.pick({"0", "0", ""});
        else
            add_address(choose, script);
    }
    if (letter == 'm' || letter == 't' || letter == 'd' || letter == 'j')
        script += choose.pick({"", "", "", "", "p", "n"});
    if (letter == 's')
        add_substitution(choose, script);
    if (letter == 'k')
        add_mark(choose, script);
    if (letter == 'g' || letter == 'v') {
        script += '/';
        add_pattern(choose, script);
        script += '/';
        if (!choose.one_in(10))
            add_action(choose, script, choose.pick({'p', 'n', 'd', 'm', 't', 's', 's'}));
    }
}

void add_command(pest::Choices& choose, std::string& script) {
    constexpr std::string_view letters = "pn= aicdjmmttssskkgvuu";
    const char letter = letters[choose.index(letters.size())];
    const bool takes_text = letter == 'a' || letter == 'i' || letter == 'c';
    // Text after a failed command is read as commands, so these more often get an address that is sure to
    // exist.
    if (takes_text && !choose.one_in(3))
        script += choose.pick({"", "1", "$", "1,$"});
    else if (letter != 'u')
        add_range(choose, script);
    if (letter != ' ')
        add_action(choose, script, letter);
    if (choose.one_in(100))
        script += choose.pick({"o", "B", "&"});
    script += '\n';
    if (takes_text)
        add_text_lines(choose, script, choose.integer(0, 2));
}

} // namespace

std::string make_test(pest::Choices& choose) {
    std::string script;
    if (!choose.one_in(30)) {
        script += "a\n";
        add_text_lines(choose, script, choose.integer(1, choose.one_in(200) ? 101 : 7));
    }
    for (auto commands = choose.integer(1, 10); commands > 0; --commands)
        add_command(choose, script);
    script += ".=\n,n";
    if (!choose.one_in(8))
        script += '\n';
    return script;
}
