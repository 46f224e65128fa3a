#include "editor.hpp"

#include <algorithm>

namespace pest::hunt {

std::size_t Editor::place() const {
    const std::size_t size = text.size();
    if (last.spot.end() != 0 && percent(25))
        return std::min(last.spot.begin + random.index(last.spot.size + 1), size - 1);
    if (percent(size > 256 ? 50 : 15))
        return size > 256 && percent(40) ? any_size(size, random) - 1 : size - any_size(size, random);
    return random.index(size);
}

char Editor::separator() const {
    const auto has = [](std::string_view in, char byte) { return in.find(byte) != in.npos; };
    for (const char usual : {'\n', ';'})
        if (has(text, usual) && percent(70))
            return usual;
    for (const char usual : {'\n', ';'})
        if (!has(text, usual) && has(donor, usual) && percent(40))
            return usual;
    const auto mark = place_of(marks);
    return mark ? text[*mark] : '\n';
}

} // namespace pest::hunt
