#include "edit_draws.hpp"

#include "../greybox/edits.hpp"
#include "chance.hpp"
#include "numerals.hpp"

#include <algorithm>

namespace pest::hunt {
namespace {

std::size_t some_draw(const ScriptEditor& editor) {
    const std::size_t size = editor.script.size();
    if (editor.last.spot.size != 0 && editor.last.spot.begin < size && percent(25, editor.random))
        return editor.last.spot.begin;
    return size > 16 && percent(20, editor.random) ? size - any_size(size, editor.random)
                                                   : editor.random.index(size);
}

// The next, going round, that suits; else the one at `from`.
template <class Suits> std::size_t next_draw(const Draws& script, std::size_t from, Suits suits) {
    for (std::size_t i = 0; i < script.size(); ++i) {
        const std::size_t at = from + i < script.size() ? from + i : from + i - script.size();
        if (suits(script[at]))
            return at;
    }
    return from;
}

std::size_t some_quantity(const ScriptEditor& editor) {
    return next_draw(editor.script, some_draw(editor), [](const Draw& draw) { return draw.choice.ordered; });
}

bool allows(const Draw& draw, Wide value) { return value >= draw.choice.low && value <= draw.choice.high; }

void set_draw(ScriptEditor& editor, std::size_t at, Wide value) {
    Draw& draw = editor.script[at];
    const Wide old = draw.value;
    draw.value = static_cast<std::int64_t>(std::clamp<Wide>(value, draw.choice.low, draw.choice.high));
    editor.last = {{at, 1}, static_cast<long double>(draw.value - old), editor.last.before};
}

Wide new_quantity(const Draw& draw, ScriptEditor& editor) {
    Random& random = editor.random;
    const Choice& choice = draw.choice;
    const Wide old = draw.value;
    const Wide other = editor.script[some_quantity(editor)].value;
    switch (random.index(14)) {
    case 0:
        return random.integer(choice.low, choice.high);
    case 1:
    case 2:
        return old + any_sign(random);
    case 3:
    case 4:
    case 5:
        return old + any_sign(random) * Wide{any_size(span_of(choice), random)};
    case 6:
    case 7:
        return greybox::edge_value(choice, random);
    case 8:
        return (percent(75, random) ? other : -other) + nudge(random);
    case 9: {
        const Wide third = editor.script[some_quantity(editor)].value;
        return percent(70, random) ? other + any_sign(random) * third
                                   : other * static_cast<Wide>(any_size(15, random));
    }
    case 10: { // a multiple of something that the program may divide by
        const Wide unit = percent(50, random)   ? editor.dictionary.limits.pick(random)
                          : percent(50, random) ? 100
                                                : Wide{1} << any_size(31, random);
        return (unit == 0 ? old : old / unit * unit) + nudge(random);
    }
    case 11:
        return any_sign(random) * Wide{any_size(span_of(choice), random)};
    default:
        const Wide constant = Wide{editor.dictionary.numbers.pick(random)} + nudge(random);
        return allows(draw, constant)
                   ? constant
                   : value_at_rank(choice, any_size(rank_of(choice, draw.value) + 1, random) - 1);
    }
}

void change_draw(ScriptEditor& editor) {
    const std::size_t at = some_draw(editor);
    const Draw& draw = editor.script[at];
    Random& random = editor.random;
    if (percent(15, random)) { // the same name, number or kind as another item has
        const std::size_t other_item =
            next_draw(editor.script, random.index(editor.script.size()), [&](const Draw& other) {
                return other.choice.site == draw.choice.site && other.value != draw.value;
            });
        set_draw(editor, at, editor.script[other_item].value);
    } else if (draw.choice.ordered) {
        set_draw(editor, at, new_quantity(draw, editor));
    } else { // one_in is true for the last alternative
        const bool last = draw.value != draw.choice.high && percent(30, random);
        set_draw(editor, at, last ? draw.choice.high : random.integer(draw.choice.low, draw.choice.high));
    }
}

// Two quantities that move with or against each other keep a sum or a difference as it was.
void move_another(ScriptEditor& editor) {
    const Wide step = nearest_whole(editor.last.step);
    const std::size_t first = editor.last.spot.begin;
    if (const std::size_t at = editor.random.index(editor.script.size());
        at != first && editor.script[at].choice.ordered) {
        set_draw(editor, at, editor.script[at].value + any_sign(editor.random) * step);
        editor.last.step = 0;
    }
}

// A list's length is usually the last quantity drawn before its first item.
void change_list(ScriptEditor& editor) {
    Draws& script = editor.script;
    const std::size_t before = script.size();
    const Draws old = script;
    if (before >= greybox::longest_script || percent(33, editor.random))
        greybox::drop_item(script, editor.random);
    else
        greybox::graft_item(script, editor.donor.empty() || percent(50, editor.random) ? old : editor.donor,
                            editor.random);
    editor.last = {};
    const auto changed =
        std::mismatch(old.begin(), old.end(), script.begin(), script.end(),
                      [](const Draw& one, const Draw& other) {
                          return one.choice.site == other.choice.site && one.value == other.value;
                      })
            .first -
        old.begin();
    const auto asked_once = [&](const Draw& draw) {
        return std::count_if(old.begin(), old.end(),
                             [&](const Draw& other) { return other.choice.site == draw.choice.site; }) == 1;
    };
    for (auto at = changed - 1; script.size() != before && at >= 0 && changed - at < 256; --at) {
        if (script[at].choice.ordered && span_of(script[at].choice) < 1000 &&
            (percent(10, editor.random) || asked_once(script[at]))) {
            script[at].value =
                greybox::moved(script[at].choice, script[at].value, script.size() > before ? 1 : -1);
            return;
        }
    }
}

} // namespace

void edit_script(ScriptEditor& editor) {
    Draws& script = editor.script;
    const bool has_lists = script.size() > 16;
    if (has_lists && percent(25, editor.random))
        return change_list(editor);
    change_draw(editor);
    if (percent(12, editor.random)) {
        move_another(editor);
    } else if (percent(10, editor.random)) { // every item alike, or in a short test every quantity
        const Draw like = script[editor.last.spot.begin];
        for (Draw& draw : script)
            if (draw.choice.site == like.choice.site ||
                (!has_lists && draw.choice.ordered && percent(70, editor.random)))
                draw.value = like.value;
        editor.last.step = 0;
    }
}

void aim_script(ScriptEditor& editor, const Aim& aim) {
    Draws& script = editor.script;
    Random& random = editor.random;
    const std::size_t spot = editor.last.spot.begin;
    if (const long double step = editor.last.step_to_close(aim);
        step != 0 && spot < script.size() && percent(60, random))
        return set_draw(editor, spot, script[spot].value + nearest_whole(step) + nudge(random));

    const int from = aim.constant || percent(50, random) ? 0 : 1;
    const long double old = aim.value(from);
    const long double with = aim.value(1 - from) + (aim.real         ? 0
                                                    : aim.gap() == 0 ? any_sign(random)
                                                                     : nudge(random));
    const std::size_t same = next_draw(script, some_draw(editor), [&](const Draw& draw) {
        return draw.value == old && allows(draw, nearest_whole(with));
    });
    if (script[same].value == old && percent(70, random)) {
        set_draw(editor, same, nearest_whole(with));
    } else {
        const std::size_t at = some_quantity(editor);
        const long double value = script[at].value;
        const std::size_t guess = random.index(8);
        long double slope = 1;
        if (guess < (aim.real ? 6 : 2) && value != 0) // the operand is in proportion to it, or to its square
            slope = old / value * (guess % 2 + 1);
        else if (guess < 4)
            slope = guess == 2 ? script[some_quantity(editor)].value : any_size(1023, random);
        const long double step = slope == 0 ? 1 : (with - old) / slope;
        set_draw(editor, at, script[at].value + nearest_whole(percent(70, random) ? step : -step));
    }
    if (percent(25, random))
        move_another(editor);
}

} // namespace pest::hunt
