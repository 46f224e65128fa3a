// Loan schedules in exact cents. See spec.md.
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Cents = std::int64_t;
using Rate = std::int64_t; // thousandths of a percent
using Wide = __int128_t;

constexpr std::size_t max_input = 2000;
constexpr std::size_t max_events = 12;
constexpr int max_instalments = 480;
constexpr int max_months = 600;
constexpr Rate hundred_percent = 100'000;

enum class Method { annuity, linear, bullet };
enum class Basis { thirty_us, thirty_european, actual_360, actual_365, actual_actual };
enum class Rounding { nearest, even, down, up };
enum class Roll { none, following, preceding, modified };
enum class Change { cut_term, cut_payment, new_rate };

struct Date {
    int year = 0;
    int month = 0;
    int day = 0;
};

struct Event {
    Change change = Change::new_rate;
    Date date;
    std::int64_t value = 0; // an amount or a rate
};

struct Loan {
    Cents principal = 0;
    Rate rate = 0;
    Date start;
    int instalments = 0;
    int months = 0; // between instalments
    Method method = Method::annuity;
    Basis basis = Basis::thirty_us;
    Rounding rounding = Rounding::nearest;
    Roll roll = Roll::none;
    int grace = 0;
    Rate penalty = 0;
    Cents allowance = 0;
    std::vector<Event> events;
};

// The calendar

bool is_leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }

int days_in_month(int year, int month) {
    static constexpr std::array<int, 12> days = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return month == 2 && is_leap(year) ? 29 : days[month - 1];
}

bool is_month_end(Date date) { return date.day == days_in_month(date.year, date.month); }

// Days since 1 January of the year 1, which was a Monday.
int day_number(Date date) {
    static constexpr std::array<int, 12> before = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    const int years = date.year - 1;
    const int leap_days = years / 4 - years / 100 + years / 400;
    const int extra = date.month > 2 && is_leap(date.year) ? 1 : 0;
    return 365 * years + leap_days + before[date.month - 1] + extra + date.day - 1;
}

Date next_day(Date date) {
    if (!is_month_end(date))
        return {date.year, date.month, date.day + 1};
    return date.month == 12 ? Date{date.year + 1, 1, 1} : Date{date.year, date.month + 1, 1};
}

Date previous_day(Date date) {
    if (date.day > 1)
        return {date.year, date.month, date.day - 1};
    if (date.month == 1)
        return {date.year - 1, 12, 31};
    return {date.year, date.month - 1, days_in_month(date.year, date.month - 1)};
}

Date add_months(Date start, int months) {
    const int index = start.month - 1 + months;
    Date date = {start.year + index / 12, index % 12 + 1, start.day};
    const int last = days_in_month(date.year, date.month);
    if (date.day > last || is_month_end(start))
        date.day = last;
    return date;
}

// The day number of Easter Sunday, by Gauss's method.
int easter(int year) {
    const int century = year / 100;
    const int lunar = (15 + century - (13 + 8 * century) / 25 - century / 4) % 30;
    const int solar = (4 + century - century / 4) % 7;
    int full_moon = (19 * (year % 19) + lunar) % 30;
    if (full_moon == 29 || (full_moon == 28 && year % 19 > 10))
        --full_moon;
    const int to_sunday = (2 * (year % 4) + 4 * (year % 7) + 6 * full_moon + solar) % 7;
    return day_number({year, 3, 22}) + full_moon + to_sunday;
}

bool is_business_day(Date date) {
    const int number = day_number(date);
    if (number % 7 >= 5)
        return false;
    if (date.day == 1 && (date.month == 1 || date.month == 5))
        return false;
    if (date.month == 12 && (date.day == 25 || date.day == 26))
        return false;
    const int sunday = easter(date.year);
    return number != sunday - 2 && number != sunday + 1;
}

Date roll_forward(Date date) {
    while (!is_business_day(date))
        date = next_day(date);
    return date;
}

Date roll_back(Date date) {
    while (!is_business_day(date))
        date = previous_day(date);
    return date;
}

Date due_date(const Loan& loan, int instalment) {
    const Date date = add_months(loan.start, instalment * loan.months);
    if (loan.roll == Roll::none)
        return date;
    if (loan.roll == Roll::preceding)
        return roll_back(date);
    const Date later = roll_forward(date);
    return loan.roll == Roll::modified && later.month != date.month ? roll_back(date) : later;
}

// Day counts: a span is ticks(...) / ticks_per_year(...) of a year.

int thirty_day_count(Date from, Date to, bool european) {
    if (!european && from.month == 2 && is_month_end(from)) {
        if (to.month == 2 && is_month_end(to))
            to.day = 30;
        from.day = 30;
    }
    if (to.day == 31 && (european || from.day >= 30))
        to.day = 30;
    if (from.day == 31)
        from.day = 30;
    return 360 * (to.year - from.year) + 30 * (to.month - from.month) + to.day - from.day;
}

int actual_actual_ticks(Date from, Date to) {
    int sum = 0;
    for (int year = from.year; year <= to.year; ++year) {
        const int first = day_number(year == from.year ? from : Date{year, 1, 1});
        const int end = day_number(year == to.year ? to : Date{year + 1, 1, 1});
        sum += (end - first) * (is_leap(year) ? 365 : 366);
    }
    return sum;
}

int ticks(Basis basis, Date from, Date to) {
    if (basis == Basis::thirty_us || basis == Basis::thirty_european)
        return thirty_day_count(from, to, basis == Basis::thirty_european);
    if (basis == Basis::actual_actual)
        return actual_actual_ticks(from, to);
    return day_number(to) - day_number(from);
}

int ticks_per_year(Basis basis) {
    if (basis == Basis::actual_actual)
        return 365 * 366;
    return basis == Basis::actual_365 ? 365 : 360;
}

// Money

Cents divide(Wide numerator, Wide denominator, Rounding rounding) {
    const auto quotient = static_cast<Cents>(numerator / denominator);
    const Wide twice_rest = 2 * (numerator % denominator);
    bool raise = false;
    switch (rounding) {
    case Rounding::nearest:
        raise = twice_rest >= denominator;
        break;
    case Rounding::even:
        raise = twice_rest > denominator || (twice_rest == denominator && quotient % 2 == 1);
        break;
    case Rounding::up:
        raise = twice_rest > 0;
        break;
    case Rounding::down:
        break;
    }
    return raise ? quotient + 1 : quotient;
}

Cents smaller(Cents a, Cents b) { return a < b ? a : b; }

Cents annuity_payment(Cents balance, Rate rate, int months, int count, Rounding rounding) {
    constexpr std::int64_t scale = 1'000'000'000'000;
    constexpr std::int64_t one = 12 * hundred_percent;
    std::int64_t discount = scale;
    std::int64_t present_value = 0;
    for (int k = 0; k < count; ++k) {
        discount = discount * one / (one + rate * months);
        present_value += discount;
    }
    return divide(Wide{balance} * scale, present_value, rounding);
}

// The schedule

struct Account {
    Cents balance = 0;
    Rate rate = 0;
    Date today;
    int paid = 0; // instalments
    Cents level = 0;
    Wide accrued = 0; // the sum of balance x rate x ticks since interest was last paid
    int allowance_year = 0;
    Cents allowance_left = 0;
    Cents total_interest = 0;
    Cents total_fees = 0;
    std::string report;
};

// Appends `separator` and a number of at least `width` digits.
void write_number(std::string& report, char separator, std::int64_t number, int width) {
    std::array<char, 20> text{};
    std::size_t first = text.size();
    for (; number > 0 || width > 0; number /= 10, --width)
        text[--first] = static_cast<char>('0' + number % 10);
    text[--first] = separator;
    report.append(&text[first], text.size() - first);
}

void write_amounts(std::string& report, const std::array<Cents, 3>& amounts) {
    for (const Cents amount : amounts) {
        write_number(report, ' ', amount / 100, 1);
        write_number(report, '.', amount % 100, 2);
    }
}

void write_row(Account& account, std::string_view kind, Cents principal, Cents charge) {
    write_number(account.report, '\n', account.today.year, 4);
    write_number(account.report, '-', account.today.month, 2);
    write_number(account.report, '-', account.today.day, 2);
    account.report += ' ';
    account.report += kind;
    write_amounts(account.report, {principal, charge, account.balance});
}

void set_level(const Loan& loan, Account& account) {
    const int left = loan.instalments - (account.paid > loan.grace ? account.paid : loan.grace);
    if (loan.method == Method::annuity)
        account.level = annuity_payment(account.balance, account.rate, loan.months, left, loan.rounding);
    else if (loan.method == Method::linear)
        account.level = divide(account.balance, left, loan.rounding);
}

void accrue(const Loan& loan, Account& account, Date until) {
    account.accrued += Wide{account.balance} * account.rate * ticks(loan.basis, account.today, until);
    account.today = until;
}

Cents collect_interest(const Loan& loan, Account& account) {
    const Cents interest =
        divide(account.accrued, hundred_percent * ticks_per_year(loan.basis), loan.rounding);
    account.accrued = 0;
    account.total_interest += interest;
    return interest;
}

Cents collect_fee(const Loan& loan, Account& account, Cents amount) {
    if (account.today.year != account.allowance_year) {
        account.allowance_year = account.today.year;
        account.allowance_left = loan.allowance;
    }
    const Cents exempt = smaller(amount, account.allowance_left);
    account.allowance_left -= exempt;
    const Cents fee = divide(Wide{amount - exempt} * loan.penalty, hundred_percent, loan.rounding);
    account.total_fees += fee;
    return fee;
}

void apply(const Loan& loan, Account& account, const Event& event) {
    accrue(loan, account, event.date);
    if (event.change == Change::new_rate) {
        account.rate = event.value;
        if (loan.method == Method::annuity)
            set_level(loan, account);
        return;
    }
    const Cents amount = smaller(event.value, account.balance);
    account.balance -= amount;
    write_row(account, "prepay", amount, collect_fee(loan, account, amount));
    if (account.balance == 0)
        write_row(account, "close", 0, collect_interest(loan, account));
    else if (event.change == Change::cut_payment)
        set_level(loan, account);
}

void pay_instalment(const Loan& loan, Account& account, Date due) {
    accrue(loan, account, due);
    const Cents interest = collect_interest(loan, account);
    ++account.paid;
    Cents principal = loan.method == Method::annuity ? account.level - interest : account.level;
    if (account.paid <= loan.grace || principal < 0)
        principal = 0;
    if (account.paid == loan.instalments || principal > account.balance)
        principal = account.balance;
    account.balance -= principal;
    write_row(account, "due", principal, interest);
}

std::string schedule(const Loan& loan) {
    Account account;
    account.balance = loan.principal;
    account.rate = loan.rate;
    account.today = loan.start;
    set_level(loan, account);
    std::size_t next = 0;
    while (account.balance > 0) {
        const Date due = due_date(loan, account.paid + 1);
        if (next < loan.events.size() && day_number(loan.events[next].date) <= day_number(due))
            apply(loan, account, loan.events[next++]);
        else
            pay_instalment(loan, account, due);
    }
    const Cents total = loan.principal + account.total_interest + account.total_fees;
    account.report += "\ntotal";
    write_amounts(account.report, {account.total_interest, account.total_fees, total});
    return account.report.substr(1);
}

// Reading the terms

// The words of one statement, read from left to right. Any fault in them clears `valid`.
struct Reader {
    std::string_view rest;
    bool valid = true;

    void require(bool condition) { valid = valid && condition; }

    std::string_view word() {
        const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r'; };
        while (!rest.empty() && is_blank(rest.front()))
            rest.remove_prefix(1);
        std::size_t length = 0;
        while (length < rest.size() && !is_blank(rest[length]))
            ++length;
        const std::string_view text = rest.substr(0, length);
        rest.remove_prefix(length);
        return text;
    }

    int digits(std::string_view text) {
        require(!text.empty() && text.size() <= 9);
        int value = 0;
        for (const char c : text) {
            require(c >= '0' && c <= '9');
            if (!valid)
                return 0;
            value = value * 10 + (c - '0');
        }
        return value;
    }

    // A decimal number, in units of its last permitted place.
    std::int64_t decimal(std::size_t places) {
        const std::string_view text = word();
        const std::size_t point = text.find('.');
        const std::string_view fraction = point == text.npos ? "0" : text.substr(point + 1);
        require(fraction.size() <= places);
        std::int64_t whole = digits(text.substr(0, point));
        std::int64_t part = digits(fraction);
        for (std::size_t place = 0; place < places; ++place) {
            whole *= 10;
            if (place >= fraction.size())
                part *= 10;
        }
        return whole + part;
    }

    Cents amount() { return decimal(2); }

    Rate percent() {
        const Rate rate = decimal(3);
        require(rate <= hundred_percent);
        return rate;
    }

    Date date() {
        const std::string_view text = word();
        require(text.size() == 10 && text[4] == '-' && text[7] == '-');
        if (!valid)
            return {};
        const Date read = {digits(text.substr(0, 4)), digits(text.substr(5, 2)), digits(text.substr(8))};
        require(read.year >= 1900 && read.year <= 2199 && read.month >= 1 && read.month <= 12);
        require(valid && read.day >= 1 && read.day <= days_in_month(read.year, read.month));
        return read;
    }

    // The position of the next word among `options`.
    int choice(std::initializer_list<std::string_view> options) {
        const std::string_view text = word();
        int position = 0;
        for (const std::string_view option : options) {
            if (option == text)
                return position;
            ++position;
        }
        valid = false;
        return 0;
    }
};

enum class Keyword { loan, method, basis, round, roll, grace, penalty, rate, prepay };

void read_loan(Reader& reader, Loan& loan) {
    loan.principal = reader.amount();
    loan.rate = reader.percent();
    loan.start = reader.date();
    loan.instalments = reader.digits(reader.word());
    loan.months = reader.digits(reader.word());
    reader.require(loan.principal > 0 && loan.instalments >= 1 && loan.instalments <= max_instalments);
    reader.require(loan.months == 1 || loan.months == 3 || loan.months == 6 || loan.months == 12);
    reader.require(reader.valid && loan.instalments * loan.months <= max_months);
}

void read_values(Reader& reader, Keyword keyword, Loan& loan) {
    Event event;
    switch (keyword) {
    case Keyword::loan:
        read_loan(reader, loan);
        break;
    case Keyword::method:
        loan.method = static_cast<Method>(reader.choice({"annuity", "linear", "bullet"}));
        break;
    case Keyword::basis:
        loan.basis =
            static_cast<Basis>(reader.choice({"30/360", "30e/360", "act/360", "act/365", "act/act"}));
        break;
    case Keyword::round:
        loan.rounding = static_cast<Rounding>(reader.choice({"nearest", "even", "down", "up"}));
        break;
    case Keyword::roll:
        loan.roll = static_cast<Roll>(reader.choice({"none", "following", "preceding", "modified"}));
        break;
    case Keyword::grace:
        loan.grace = reader.digits(reader.word());
        reader.require(loan.grace < loan.instalments);
        break;
    case Keyword::penalty:
        loan.penalty = reader.percent();
        loan.allowance = reader.amount();
        break;
    case Keyword::rate:
        event.date = reader.date();
        event.value = reader.percent();
        loan.events.push_back(event);
        break;
    case Keyword::prepay:
        event.date = reader.date();
        event.value = reader.amount();
        event.change = static_cast<Change>(reader.choice({"term", "payment"}));
        reader.require(event.value > 0);
        loan.events.push_back(event);
        break;
    }
}

// Why the event that was read last cannot stand, or nothing.
std::string_view check_event(const Loan& loan) {
    const std::size_t count = loan.events.size();
    const int day = day_number(loan.events.back().date);
    if (day <= day_number(loan.start) || (count > 1 && day < day_number(loan.events[count - 2].date)))
        return "order";
    return count > max_events ? "too many" : "";
}

// Adds a statement to the loan. Returns why it cannot, or nothing.
std::string_view read_statement(Reader reader, Loan& loan, std::array<bool, 9>& seen) {
    const int position =
        reader.choice({"loan", "method", "basis", "round", "roll", "grace", "penalty", "rate", "prepay"});
    const auto keyword = static_cast<Keyword>(position);
    const bool is_event = keyword == Keyword::rate || keyword == Keyword::prepay;
    if (!reader.valid)
        return "unknown";
    if (!seen[0] && keyword != Keyword::loan)
        return "misplaced";
    if (seen[position] && !is_event)
        return "repeated";
    seen[position] = true;
    read_values(reader, keyword, loan);
    if (!reader.valid || !reader.word().empty())
        return "invalid";
    return is_event ? check_event(loan) : "";
}

} // namespace

std::string oracle(std::string_view input) {
    if (input.size() > max_input)
        return "error: too long";
    Loan loan;
    std::array<bool, 9> seen{};
    int number = 0;
    for (std::size_t begin = 0, end = 0; begin < input.size(); begin = ++end) {
        while (end < input.size() && input[end] != ';' && input[end] != '\n')
            ++end;
        const Reader reader = {input.substr(begin, end - begin)};
        if (Reader(reader).word().empty())
            continue;
        ++number;
        const std::string_view reason = read_statement(reader, loan, seen);
        if (!reason.empty())
            return ("error: statement " + std::to_string(number)).append(": ").append(reason);
    }
    return number == 0 ? "error: no loan" : schedule(loan);
}
