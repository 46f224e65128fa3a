"""A second reading of spec.md, on Python's decimals, fractions and calendar.

Reads a test a line, in hexadecimal, and prints each answer followed by a NUL.
"""

import calendar
import decimal
import re
import sys
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction

COUNT = r"([0-9]{1,9})"
AMOUNT = r"([0-9]{1,9}(?:\.[0-9]{1,2})?)"
PERCENT = r"([0-9]{1,9}(?:\.[0-9]{1,3})?)"
DATE = r"((?:19|20|21)[0-9]{2}-[0-9]{2}-[0-9]{2})"
FORMS = {
    "loan": [AMOUNT, PERCENT, DATE, COUNT, COUNT],
    "method": ["annuity|linear|bullet"],
    "basis": ["30/360|30e/360|act/360|act/365|act/act"],
    "round": ["nearest|even|down|up"],
    "roll": ["none|following|preceding|modified"],
    "grace": [COUNT],
    "penalty": [PERCENT, AMOUNT],
    "rate": [DATE, PERCENT],
    "prepay": [DATE, AMOUNT, "term|payment"],
}
ROUNDING = {
    "nearest": decimal.ROUND_HALF_UP,
    "even": decimal.ROUND_HALF_EVEN,
    "down": decimal.ROUND_DOWN,
    "up": decimal.ROUND_UP,
}
DAY = timedelta(1)
ZERO = Decimal(0)
Terms = dict[str, list[str]]
Event = tuple[date, Decimal, str]


def month_end(day: date) -> bool:
    return (day + DAY).day == 1


def easter(year: int) -> date:
    """By epacts, as the Gregorian reform defines it."""
    golden, century = year % 19 + 1, year // 100 + 1
    epact = (11 * golden + 20 + (8 * century + 5) // 25 - 5 - (3 * century // 4 - 12)) % 30
    epact += epact == 24 or (epact == 25 and golden > 11)
    moon = date(year, 3, 21) + DAY * ((23 - epact) % 30)
    return moon + DAY * (7 - moon.isoweekday() % 7)


def rolled(day: date, roll: str) -> date:
    moved = day
    while roll != "none" and (
        moved.weekday() > calendar.FRIDAY
        or (moved.month, moved.day) in [(1, 1), (5, 1), (12, 25), (12, 26)]
        or (moved - easter(moved.year)).days in (-2, 1)
    ):
        moved += -DAY if roll == "preceding" else DAY
    return rolled(day, "preceding") if roll == "modified" and moved.month != day.month else moved


def year_fraction(basis: str, a: date, b: date) -> Fraction:
    def in_years(day: date) -> Fraction:
        return day.year + Fraction(day.timetuple().tm_yday - 1, 365 + calendar.isleap(day.year))

    if basis == "act/act":
        return in_years(b) - in_years(a)
    if basis.startswith("act"):
        return Fraction((b - a).days, int(basis[4:]))
    february = basis == "30/360" and a.month == 2 and month_end(a)
    d1 = 30 if february else min(a.day, 30)
    d2 = 30 if february and b.month == 2 and month_end(b) else b.day
    if d1 == 30 or basis == "30e/360":
        d2 = min(d2, 30)
    return b.year - a.year + Fraction(b.month - a.month, 12) + Fraction(d2 - d1, 360)


def schedule(terms: Terms, events: list[Event]) -> str:
    defaults = {"method": "annuity", "basis": "30/360", "round": "nearest", "roll": "none", "grace": "0"}
    method, basis, rounding, roll, grace = (terms.get(key, [value])[0] for key, value in defaults.items())
    penalty, allowance = map(Decimal, terms.get("penalty", ["0", "0"]))
    balance, rate = map(Decimal, terms["loan"][:2])
    today = date.fromisoformat(terms["loan"][2])
    count, months = map(int, terms["loan"][3:])

    def cents(exact: Fraction) -> Decimal:
        return (Decimal(exact.numerator) / exact.denominator).quantize(Decimal("0.01"), ROUNDING[rounding])

    def new_level(paid: int) -> Decimal:
        growth = 1 + Fraction(rate) * months / 1200 if method == "annuity" else Fraction(1)
        values = [10**12]
        for _ in range(max(paid, int(grace)), count):
            values.append(values[-1] // growth)
        return cents(Fraction(balance) * 10**12 / sum(values[1:]))

    timeline = list(events)
    for k in range(1, count + 1):
        year, month = divmod(today.year * 12 + today.month - 1 + k * months, 12)
        day = min(31 if month_end(today) else today.day, calendar.monthrange(year, month + 1)[1])
        timeline.append((rolled(date(year, month + 1, day), roll), ZERO, "due"))
    rows: list[tuple[date, str, Decimal, Decimal, Decimal]] = []
    level, earned, paid = new_level(0), Fraction(0), 0
    for when, value, kind in sorted(timeline, key=lambda entry: entry[0]):
        earned += Fraction(balance * rate / 100) * year_fraction(basis, today, when)
        today = when
        if kind == "rate":
            rate = value
        elif kind == "due":
            interest, earned, paid = cents(earned), Fraction(0), paid + 1
            wanted = {"annuity": level - interest, "linear": level, "bullet": ZERO}[method]
            part = balance if paid == count else min(balance, max(ZERO, wanted)) * (paid > int(grace))
            balance -= part
            rows.append((when, "due", part, interest, balance))
        else:
            part = min(value, balance)
            balance -= part
            before = sum(row[2] for row in rows if row[1] == "prepay" and row[0].year == when.year)
            charged = max(ZERO, before + part - allowance) - max(ZERO, before - allowance)
            rows.append((when, "prepay", part, cents(Fraction(charged * penalty / 100)), balance))
            if not balance:
                rows.append((when, "close", ZERO, cents(earned), ZERO))
        if not balance:
            break
        if kind == "payment" or (kind, method) == ("rate", "annuity"):
            level = new_level(paid)
    fees = sum(row[3] for row in rows if row[1] == "prepay")
    charges = sum(row[3] for row in rows)
    total = f"total {charges - fees:.2f} {fees:.2f} {charges + sum(row[2] for row in rows):.2f}"
    return "".join("{} {} {:.2f} {:.2f} {:.2f}\n".format(*row) for row in rows) + total


def is_valid(key: str, values: list[str], terms: Terms) -> bool:
    try:
        for form, value in zip(FORMS[key], values, strict=True):
            if not re.fullmatch(form, value) or (form == PERCENT and Decimal(value) > 100):
                return False
            if form == DATE:
                date.fromisoformat(value)
            if form == AMOUNT and key != "penalty" and not Decimal(value):
                return False
    except ValueError:
        return False
    if key == "loan":
        count, months = map(int, values[3:])
        return 1 <= count <= 480 and months in (1, 3, 6, 12) and count * months <= 600
    return key != "grace" or int(values[0]) < int(terms["loan"][3])


def answer(test: str) -> str:
    if len(test) > 2000:
        return "error: too long"
    terms: Terms = {}
    events: list[Event] = []
    statements = (re.findall("[^ \t\r]+", text) for text in re.split("[;\n]", test))
    for number, (key, *values) in enumerate(filter(None, statements), 1):
        error = f"error: statement {number}: "
        if key not in FORMS:
            return error + "unknown"
        if number == 1 and key != "loan":
            return error + "misplaced"
        if key in terms:
            return error + "repeated"
        if not is_valid(key, values, terms):
            return error + "invalid"
        if key not in ("rate", "prepay"):
            terms[key] = values
            continue
        when = date.fromisoformat(values[0])
        if values[0] <= terms["loan"][2] or any(when < event[0] for event in events):
            return error + "order"
        if len(events) == 12:
            return error + "too many"
        events.append((when, Decimal(values[1]), key if key == "rate" else values[2]))
    return schedule(terms, events) if terms else "error: no loan"


if __name__ == "__main__":
    decimal.getcontext().prec = 60
    for line in sys.stdin:
        print(answer(bytes.fromhex(line).decode("latin-1")), end="\0")
