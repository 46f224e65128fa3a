// A project whose files share a small stock of procedure names, so that they refer to each other. A few
// projects are large, and one in twelve is damaged.
#include <pest/inputs.hpp>
#include <string_view>
#include <vector>

namespace {

struct Draft {
    std::string text;
    std::vector<std::string> stock;
    const char* line_end = "\n";
};

// Its last character or two are its number, which keeps it apart from the others.
std::string draw_name(pest::Choices& choose, std::size_t number) {
    constexpr std::string_view characters = "abcmxyzABMZ_019.";
    std::string name(1, characters[choose.index(12)]);
    if (choose.one_in(8))
        for (auto extra = choose.integer(1, 9); extra > 0; --extra)
            name += characters[choose.index(characters.size())];
    return name + std::to_string(number);
}

void end_line(pest::Choices& choose, Draft& draft) {
    if (choose.one_in(20))
        draft.text += choose.pick({" ", "\t", " # note", "#main", "\n", "\n# a # b"});
    draft.text += draft.line_end;
}

// Names from the stock. A name whose bit is set in `taken` is passed over, since a file defines each only
// once.
void add_names(pest::Choices& choose, Draft& draft, const char* keyword, std::uint64_t& taken) {
    bool started = false;
    do {
        const std::size_t number = choose.index(draft.stock.size());
        if ((taken >> number & 1) != 0)
            continue;
        taken |= std::uint64_t{1} << number;
        draft.text.append(started ? "" : keyword).append(" ").append(draft.stock[number]);
        started = true;
    } while (choose.one_in(3));
    if (started)
        end_line(choose, draft);
}

void add_object(pest::Choices& choose, Draft& draft, std::size_t number, bool is_main) {
    draft.text.append("object ").append(draw_name(choose, number));
    end_line(choose, draft);
    if (is_main) {
        draft.text += "\tmain";
        end_line(choose, draft);
    }
    if (choose.one_in(2)) {
        const std::int64_t size =
            choose.one_in(10) ? choose.integer(0, 1'000'000'000) : choose.integer(0, 100);
        draft.text.append(choose.one_in(20) ? "size 0" : "size ").append(std::to_string(size));
        end_line(choose, draft);
    }
    std::uint64_t defined = 0;
    for (auto lines = choose.integer(0, 4); lines > 0; --lines) {
        std::uint64_t referred = 0;
        if (choose.one_in(2))
            add_names(choose, draft, choose.pick({"defines", "defines", "defines", "weak", "private"}),
                      defined);
        else
            add_names(choose, draft, choose.pick({"calls", "calls", "calls", "optional", "system"}),
                      referred);
    }
}

void damage_project(pest::Choices& choose, Draft& draft) {
    std::string& text = draft.text;
    const std::size_t at = choose.index(text.size() + 1);
    const std::size_t line = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    switch (choose.index(4)) {
    case 0:
        text.erase(at, choose.integer(1, 8));
        break;
    case 1:
        text.insert(at, 1, static_cast<char>(choose.integer(0, 255)));
        break;
    case 2:
        text.insert(at, choose.integer(1, 20), choose.pick({'x', '0', '9', ' '}));
        break;
    default:
        text.insert(line, text.substr(line, text.find('\n', line) + 1 - line));
    }
}

} // namespace

std::string make_test(pest::Choices& choose) {
    Draft draft;
    if (choose.one_in(10))
        draft.line_end = "\r\n";
    const bool large = choose.one_in(100);
    const std::size_t procedures = choose.integer(1, large ? 50 : 8);
    for (std::size_t number = 0; number < procedures; ++number)
        draft.stock.push_back(draw_name(choose, number));
    if (choose.one_in(4)) {
        std::uint64_t listed = 0;
        add_names(choose, draft, "system", listed);
    }
    const std::size_t objects = choose.integer(1, large ? 42 : 6);
    const std::size_t main = choose.index(objects);
    for (std::size_t number = 0; number < objects; ++number)
        add_object(choose, draft, number, number == main ? !choose.one_in(20) : choose.one_in(8));
    if (choose.one_in(8))
        draft.text.pop_back();
    if (choose.one_in(12))
        damage_project(choose, draft);
    return draft.text;
}
