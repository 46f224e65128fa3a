// Creates and stocks a few items, gives commands that mostly suit their kinds, and then looks at the result.
#include <pest/inputs.hpp>

#include <array>
#include <string>
#include <string_view>

namespace model {
namespace {

using pest::Choices;

constexpr std::array<std::string_view, 10> names{"a", "b",    "c",        "ab", "tea",
                                                 "z", "milk", "zucchini", "d",  "e"};
enum Kind { plain, bulk, fresh, chilled, kit };
constexpr std::array<std::string_view, 5> kinds{"plain", "bulk", "fresh", "chilled", "kit"};

struct Script {
    std::string text;
    char separator = ';';
    std::size_t items = 0;
    std::array<Kind, names.size()> kind{};
    std::array<int, names.size()> pack{};

    void start(std::string_view verb) {
        if (!text.empty())
            text += separator;
        text += verb;
    }
    void word(std::string_view next) { text.append(" ").append(next); }
    void number(int value) { word(std::to_string(value)); }
};

int up_to(Choices& choose, int usual) {
    return choose.one_in(32) ? choose.integer(1, choose.pick({120, 9999})) : choose.integer(1, usual);
}
int money(Choices& choose) { return choose.integer(0, choose.pick({9, 999, 9999})); }

int units(Choices& choose, const Script& script, std::size_t item, int usual) {
    const int count = up_to(choose, usual);
    const int packed = count * script.pack[item];
    return packed > 9999 || choose.one_in(8) ? count : packed;
}

void receive(Choices& choose, Script& script, std::size_t item) {
    script.start("receive");
    script.word(names[item]);
    script.number(units(choose, script, item, script.kind[item] == bulk ? 10 : 30));
    script.number(money(choose));
}

void create(Choices& choose, Script& script) {
    const std::size_t item = script.items;
    const auto kind = static_cast<Kind>(choose.index(item == 0 ? 4 : 5));
    script.start("new");
    script.word(names[choose.one_in(32) ? choose.index(item + 1) : item]);
    script.word(kinds[kind]);
    script.number(money(choose));
    script.kind[item] = kind;
    script.pack[item] = kind == bulk ? up_to(choose, 6) : 1;
    if (kind == bulk)
        script.number(script.pack[item]);
    if (kind == fresh || kind == chilled)
        script.number(up_to(choose, 6));
    if (kind == chilled)
        script.number(up_to(choose, 8));
    for (int part = 0; kind == kit && part < 2; ++part)
        script.word(names[choose.index(item)]);
    ++script.items;
    if (kind != kit && !choose.one_in(8))
        receive(choose, script, item);
}

std::string_view verb_for(Choices& choose, Kind kind) {
    const Kind suits = choose.one_in(16) ? static_cast<Kind>(choose.index(5)) : kind;
    if (suits == plain || !choose.one_in(2))
        return choose.pick<std::string_view>({"sell", "sell", "receive", "receive", "reserve", "reserve",
                                              "release", "collect", "scrap", "show"});
    if (suits == bulk)
        return choose.pick<std::string_view>({"sell", "repack"});
    if (suits == kit)
        return choose.pick<std::string_view>({"assemble", "assemble", "split"});
    return suits == chilled && choose.one_in(2) ? "outage"
                                                : choose.pick<std::string_view>({"wait", "wait", "relabel"});
}

void command(Choices& choose, Script& script) {
    const std::size_t item = choose.index(script.items);
    const std::string_view verb = verb_for(choose, script.kind[item]);
    if (verb == "receive")
        return receive(choose, script, item);
    script.start(verb);
    if (verb == "wait" || verb == "outage")
        return script.number(up_to(choose, 3));
    script.word(names[item]);
    if (verb == "repack" || verb == "relabel")
        script.number(up_to(choose, 6));
    else if (verb != "show")
        script.number(units(choose, script, item, choose.pick({3, 6, 15})));
}

void damage(Choices& choose, std::string& text) {
    constexpr std::string_view letters = "0019azZ-; \t\r\n";
    const std::size_t at = choose.integer(0, static_cast<int>(text.size()) - 1);
    const std::size_t removed = choose.index(2);
    const std::size_t added = choose.index(2);
    text.replace(at, removed, added, letters[choose.index(letters.size())]);
}

} // namespace
} // namespace model

std::string make_test(pest::Choices& choose) {
    model::Script script;
    script.separator = choose.pick({';', '\n'});
    for (int left = choose.one_in(64) ? choose.integer(1, 10) : choose.integer(1, 3); left > 0; --left)
        model::create(choose, script);
    for (int left = choose.one_in(256) ? choose.integer(0, 210) : choose.integer(0, 10); left > 0; --left)
        model::command(choose, script);
    for (std::size_t item = 0; item < script.items; ++item) {
        if (choose.one_in(2)) {
            script.start("show");
            script.word(model::names[item]);
        }
    }
    if (choose.one_in(2))
        script.start("audit");
    if (choose.one_in(8))
        model::damage(choose, script.text);
    return script.text;
}
