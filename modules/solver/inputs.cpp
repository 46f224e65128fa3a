// A matrix of some size, shape and kind of number. About one test in ten is then damaged.
#include <pest/inputs.hpp>

namespace model {

enum class Shape { full, sparse, upper, lower, tridiagonal, dominant };
enum class Numbers { small, decimal, any };

void add_digits(pest::Choices& choose, std::string& text, std::int64_t most) {
    for (std::int64_t count = choose.integer(1, most); count > 0; --count)
        text += static_cast<char>('0' + choose.integer(0, 9));
}

void add_number(pest::Choices& choose, std::string& text, Numbers numbers) {
    if (numbers == Numbers::small) {
        text += std::to_string(choose.integer(-9, 9));
        return;
    }
    text += choose.pick({"", "-", "", "-", "+"});
    const std::int64_t most = numbers == Numbers::any && choose.one_in(8) ? 8 : 2;
    add_digits(choose, text, most);
    if (choose.one_in(2))
        add_digits(choose, text += '.', most);
    if (numbers == Numbers::decimal)
        return;
    if (choose.one_in(3)) {
        text += choose.pick({"e", "e-", "e+", "E", "E-"});
        text += std::to_string(choose.integer(0, choose.one_in(4) ? 31 : 6));
    }
    if (choose.one_in(4))
        text.append("/").append(
            std::to_string(choose.integer(1, choose.one_in(8) ? 999'999'999'999'999 : 12)));
}

bool is_zero(pest::Choices& choose, Shape shape, std::int64_t row, std::int64_t column) {
    switch (shape) {
    case Shape::full:
        return false;
    case Shape::sparse:
        return choose.one_in(2);
    case Shape::upper:
        return column < row;
    case Shape::lower:
        return column > row;
    default:
        return column < row - 1 || column > row + 1;
    }
}

// Replaces, inserts or removes a character, or drops the rows before it.
void damage(pest::Choices& choose, std::string& text) {
    const std::size_t place = choose.index(text.size());
    const char character = choose.pick({'0', '9', '.', '-', '+', 'e', '/', '=', ' ', '\t', '\r', ';', 'x'});
    const std::size_t how = choose.index(4);
    if (how == 0)
        text[place] = character;
    else if (how == 1)
        text.insert(place, 1, character);
    else if (how == 2)
        text.erase(place, 1);
    else
        text.erase(0, text.find_first_of(";\n", place));
}

} // namespace model

std::string make_test(pest::Choices& choose) {
    const char* next = choose.pick({"; ", "\n"});
    const std::int64_t size = choose.integer(1, choose.one_in(10) ? 11 : 4);
    const auto shape = static_cast<model::Shape>(choose.index(6));
    const auto numbers = static_cast<model::Numbers>(choose.index(3));
    const bool homogeneous = choose.one_in(20);
    const bool dependent = choose.one_in(8); // the last row's coefficients are the first's, or nearly
    std::string test;
    std::size_t first_length = 0;
    for (std::int64_t row = 0; row < size; ++row) {
        if (row > 0)
            test += next;
        if (dependent && row > 0 && row == size - 1) {
            test += test.substr(0, first_length - 1);
            if (numbers == model::Numbers::small && choose.one_in(2))
                test.append(".").append(choose.integer(0, 13), '0').append("1");
            test += ' ';
        } else {
            for (std::int64_t column = 0; column < size; ++column) {
                if (model::is_zero(choose, shape, row, column))
                    test += '0';
                else if (shape == model::Shape::dominant && column == row)
                    test += std::to_string(choose.integer(10, 300));
                else
                    model::add_number(choose, test, numbers);
                test += ' ';
            }
        }
        if (row == 0)
            first_length = test.size();
        test += "= ";
        if (homogeneous)
            test += '0';
        else
            model::add_number(choose, test, numbers);
    }
    if (choose.one_in(10))
        model::damage(choose, test);
    if (choose.one_in(500))
        test.append(choose.integer(0, 4200), ' ');
    return test;
}
