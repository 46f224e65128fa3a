// A loan, some of its options, and events in order of date. About one test in ten is then damaged.
#include <pest/inputs.hpp>

namespace model {

void add_padded(std::string& test, std::int64_t number, std::size_t width) {
    const std::string digits = std::to_string(number);
    test.append(digits.size() < width ? width - digits.size() : 0, '0').append(digits);
}

void add_decimals(pest::Choices& choose, std::string& test, int most) {
    const std::int64_t places = choose.integer(0, most);
    if (places > 0)
        test += '.';
    for (int place = 0; place < places; ++place)
        test += static_cast<char>('0' + choose.integer(0, 9));
}

void add_amount(pest::Choices& choose, std::string& test, std::int64_t most) {
    test.append(" ").append(std::to_string(choose.integer(1, most)));
    add_decimals(choose, test, 2);
}

void add_percent(pest::Choices& choose, std::string& test) {
    const std::int64_t most = choose.one_in(10) ? 100 : 15;
    test.append(" ").append(std::to_string(choose.integer(0, most)));
    add_decimals(choose, test, 3);
}

// Months are counted from January of the year 0.
int last_day(std::int64_t month) {
    const std::int64_t year = month / 12;
    const std::int64_t index = month % 12;
    if (index == 1)
        return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
    return index == 3 || index == 5 || index == 8 || index == 10 ? 30 : 31;
}

void add_date(std::string& test, std::int64_t month, std::int64_t day) {
    add_padded(test += ' ', month / 12, 4);
    add_padded(test += '-', month % 12 + 1, 2);
    add_padded(test += '-', day, 2);
}

void add_options(pest::Choices& choose, std::string& test, const char* next, std::int64_t size,
                 std::int64_t instalments) {
    if (choose.one_in(2))
        test.append(next).append("method ").append(choose.pick({"annuity", "linear", "bullet"}));
    if (!choose.one_in(4))
        test.append(next).append("basis ").append(
            choose.pick({"30/360", "30e/360", "act/360", "act/365", "act/act"}));
    if (choose.one_in(2))
        test.append(next).append("round ").append(choose.pick({"nearest", "even", "down", "up"}));
    if (choose.one_in(2))
        test.append(next).append("roll ").append(choose.pick({"none", "following", "preceding", "modified"}));
    if (choose.one_in(4))
        test.append(next).append("grace ").append(std::to_string(choose.integer(0, instalments - 1)));
    if (choose.one_in(3)) {
        add_percent(choose, test.append(next).append("penalty"));
        if (choose.one_in(4))
            test += " 0";
        else
            add_amount(choose, test, size / 4);
    }
}

// Replaces, inserts or removes a character, or repeats a part of the test.
void damage(pest::Choices& choose, std::string& test) {
    const std::size_t place = choose.index(test.size());
    const char character = choose.pick({'0', '1', '2', '3', '9', '.', '-', ' ', ';', '\t', '\r', 'x'});
    switch (choose.index(5)) {
    case 0:
        test[place] = character;
        break;
    case 1:
        test.insert(place, 1, character);
        break;
    case 2:
        test.erase(place, 1);
        break;
    case 3:
        test.erase(0, test.find(';', place));
        break;
    default:
        test += test.substr(test.rfind(';', place) + 1).insert(0, ";");
    }
}

} // namespace model

std::string make_test(pest::Choices& choose) {
    const char* next = choose.pick({"; ", "\n"});
    const std::int64_t size = choose.pick({100, 10'000, 1'000'000, 999'999'999});
    const std::int64_t months = choose.pick({1, 1, 3, 6, 12});
    const std::int64_t instalments = choose.integer(1, choose.one_in(50) ? 620 / months : 8);
    std::int64_t month = choose.one_in(4) ? choose.integer(1900 * 12, 2200 * 12 - 1)
                                          : choose.integer(2000 * 12, 2040 * 12 - 1);
    const int last = model::last_day(month);
    std::int64_t day = choose.integer(choose.one_in(4) ? 28 : 1, last);

    std::string test = "loan";
    model::add_amount(choose, test, size);
    model::add_percent(choose, test);
    model::add_date(test, month, day);
    test.append(" ").append(std::to_string(instalments)).append(" ").append(std::to_string(months));
    model::add_options(choose, test, next, size, instalments);

    const std::int64_t events = choose.integer(0, choose.one_in(40) ? 14 : 3);
    for (int event = 0; event < events; ++event) {
        const std::int64_t earliest = event == 0 ? day + 1 : day;
        const std::int64_t skip =
            choose.integer(earliest > model::last_day(month) ? 1 : 0, 1 + instalments * months / events);
        month += skip;
        day = choose.integer(skip == 0 ? earliest : 1, model::last_day(month));
        const bool is_rate = choose.one_in(3);
        model::add_date(test.append(next).append(is_rate ? "rate" : "prepay"), month, day);
        if (is_rate) {
            model::add_percent(choose, test);
        } else {
            model::add_amount(choose, test, size / 4);
            test += choose.pick({" term", " payment"});
        }
    }
    if (choose.one_in(10))
        model::damage(choose, test);
    if (choose.one_in(500))
        test.append(choose.integer(0, 2100), ' ');
    return test;
}
