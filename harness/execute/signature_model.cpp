#include "execute/signature_model.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <functional>
#include <pest/program_test.hpp>

namespace pest {
namespace {

// Appends one parameter's value to a test.
using FieldModel = std::function<void(Choices&, std::string&)>;

template <class Number> void append_field(std::string& test, Number number) {
    std::array<char, 32> digits;
    test.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

struct WholeRange {
    __int128 low;
    __int128 high;
};

WholeRange range_of_type(const ValueType& type) {
    if (type.kind == ValueType::Kind::boolean)
        return {0, 1};
    const __int128 count = __int128{1} << std::min(type.bits, 64);
    return type.kind == ValueType::Kind::signed_integer ? WholeRange{-count / 2, count / 2 - 1}
                                                        : WholeRange{0, count - 1};
}

void append_whole(Choices& choose, std::uint32_t site, WholeRange range, std::string& test) {
    // Choices are signed, so the upper half of a 64-bit unsigned range is reached by a shift.
    const __int128 shift = std::max<__int128>(0, range.high - INT64_MAX);
    const __int128 value = shift + choose.draw({static_cast<std::int64_t>(range.low - shift),
                                                static_cast<std::int64_t>(range.high - shift), site});
    if (value < 0)
        append_field(test, static_cast<std::int64_t>(value));
    else
        append_field(test, static_cast<std::uint64_t>(value));
}

// On a grid of 2^40 steps that holds both ends, and zero if it lies between them.
void append_real(Choices& choose, std::uint32_t site, double low, double high, int bits, std::string& test) {
    constexpr std::int64_t steps = std::int64_t{1} << 40U;
    const double origin = std::clamp(0.0, low, high);
    std::int64_t below = 0;
    if (low < origin)
        below = high > origin ? std::clamp<std::int64_t>(std::llround(steps / (1 - high / low)), 1, steps - 1)
                              : steps;
    const std::int64_t above = high > origin ? steps - below : 0;
    const auto step = static_cast<double>(choose.draw({-below, above, site}));
    const double value = step == 0  ? origin
                         : step < 0 ? std::lerp(origin, low, -step / static_cast<double>(below))
                                    : std::lerp(origin, high, step / static_cast<double>(above));
    if (bits == 32)
        append_field(test, static_cast<float>(value));
    else
        append_field(test, value);
}

FieldModel ranged_field(const ValueType& type, const Range& range, std::uint32_t site) {
    const std::string written = fmt::format("domain {}={}..{}", range.parameter, range.low, range.high);
    const auto in_order = [&](auto low, auto high) {
        if (low > high)
            fail("{}: the range is empty; put its lower end first", written);
    };
    if (type.kind == ValueType::Kind::floating) {
        const auto bound = [&](const std::string& text) {
            const std::optional<double> value = parse_number<double>(text);
            if (!value || !(std::abs(*value) <= (type.bits == 32 ? FLT_MAX : DBL_MAX)))
                fail("{}: \"{}\" is not a finite {}", written, text, type.spelling);
            return *value;
        };
        const double low = bound(range.low);
        const double high = bound(range.high);
        in_order(low, high);
        return [=, bits = type.bits](Choices& choose, std::string& test) {
            append_real(choose, site, low, high, bits, test);
        };
    }
    const WholeRange whole = range_of_type(type);
    const auto bound = [&](const std::string& text) {
        std::optional<__int128> value = parse_number<std::int64_t>(text);
        if (!value)
            value = parse_number<std::uint64_t>(text);
        if (!value || *value < whole.low || *value > whole.high)
            fail("{}: {} has type {}, so each end must be a whole number from {} to {}", written,
                 range.parameter, type.spelling, whole.low, whole.high);
        return *value;
    };
    const WholeRange bounds{bound(range.low), bound(range.high)};
    in_order(bounds.low, bounds.high);
    return [=](Choices& choose, std::string& test) { append_whole(choose, site, bounds, test); };
}

// Uniform values of a wide type would nearly all be huge, and never equal, so a scale is chosen first.
FieldModel free_field(const ValueType& type, std::uint32_t site) {
    static constexpr std::array<double, 16> scales{10,  10,  10,  10,  10,  10,  100, 100,
                                                   100, 100, 1e3, 1e3, 1e3, 1e4, 1e5, 1e30};
    if (!type.enumerators.empty())
        return [site, all = type.enumerators](Choices& choose, std::string& test) {
            append_field(test, all[choose.draw({0, std::ssize(all) - 1, site, false})].value);
        };
    if (type.kind == ValueType::Kind::floating)
        return [site, bits = type.bits](Choices& choose, std::string& test) {
            const double scale = scales[choose.draw({0, scales.size() - 1, site + 1, false})];
            if (choose.draw({0, 2, site + 2, false}) == 0)
                append_whole(choose, site + 3, {-10, 10}, test);
            else
                append_real(choose, site, -scale, scale, bits, test);
        };
    const WholeRange whole = range_of_type(type);
    if (type.bits <= 8 || type.kind == ValueType::Kind::boolean)
        return [=](Choices& choose, std::string& test) { append_whole(choose, site, whole, test); };
    return [=](Choices& choose, std::string& test) {
        const auto scale =
            static_cast<__int128>(scales[choose.draw({0, scales.size() - 1, site + 1, false})]);
        append_whole(choose, site, {std::max(whole.low, -scale), std::min(whole.high, scale)}, test);
    };
}

struct FieldsModel final : InputModel {
    std::vector<FieldModel> fields;
    bool has_ranges = false;

    bool exact() const override { return has_ranges; }

    std::string make_test(Choices& choose) const override {
        std::string test;
        for (const FieldModel& field : fields) {
            if (!test.empty())
                test += ' ';
            field(choose, test);
        }
        return test;
    }
};

void append_token(Choices& choose, std::string& text, bool nul_allowed) {
    constexpr std::string_view signs = "+-*/=<>()[]{}.,:;!?&|^%$#@_~'\"\\`";
    switch (choose.index(8)) {
    case 0:
    case 1:
    case 2:
        return append_field(text, choose.one_in(4) ? choose.integer(-1000, 1000) : choose.integer(0, 10));
    case 3:
    case 4:
        for (std::int64_t letters = choose.integer(1, 6); letters > 0; --letters) {
            const char first = choose.one_in(8) ? 'A' : 'a';
            text += static_cast<char>(first + choose.index(26));
        }
        return;
    case 5:
    case 6:
        text += signs[choose.index(signs.size())];
        return;
    default:
        text += static_cast<char>(choose.integer(nul_allowed ? 0 : 1, 255));
    }
}

std::string free_text(Choices& choose, bool nul_allowed) {
    std::string text;
    const std::int64_t tokens = choose.integer(0, choose.one_in(4) ? 40 : 6);
    const bool spaced = !choose.one_in(3);
    for (std::int64_t token = 0; token < tokens; ++token) {
        if (token > 0 && spaced)
            text += choose.one_in(8) ? choose.pick({'\n', '\t', ','}) : ' ';
        append_token(choose, text, nul_allowed);
    }
    return text;
}

struct TextModel final : InputModel {
    Signature::Form form;
    explicit TextModel(Signature::Form form) : form(form) {}

    std::string make_test(Choices& choose) const override {
        if (form != Signature::Form::program)
            return free_text(choose, form != Signature::Form::c_string);
        ProgramTest test;
        test.arguments.resize(choose.integer(0, 4));
        for (std::string& argument : test.arguments)
            append_token(choose, argument, false);
        test.input = free_text(choose, true);
        return pack(test);
    }
};

} // namespace

std::unique_ptr<InputModel> signature_model(const Signature& signature, const std::vector<Range>& domain) {
    const auto& parameters = signature.parameters;
    if (signature.form == Signature::Form::program ||
        !std::all_of(parameters.begin(), parameters.end(), takes_a_field)) {
        if (!domain.empty())
            fail("domain {}: ranges need a function whose parameters are all numbers; describe other tests "
                 "in inputs.cpp, or use a strategy such as tuples:count=3,min=0,max=9",
                 domain.front().parameter);
        return std::make_unique<TextModel>(signature.form);
    }

    std::vector<const Range*> ranges(parameters.size());
    for (const Range& range : domain) {
        std::string names;
        std::size_t at = 0;
        for (; at < parameters.size() && parameters[at].name != range.parameter; ++at)
            names += (at == 0 ? "" : ", ") + parameters[at].name;
        if (at == parameters.size())
            fail("domain {0}: there is no parameter \"{0}\"; the function takes ({1})", range.parameter,
                 names);
        ranges[at] = &range;
    }
    auto model = std::make_unique<FieldsModel>();
    model->has_ranges = !domain.empty();
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        const auto site = static_cast<std::uint32_t>(at + 1) << 8U;
        const ValueType& type = parameters[at].type;
        model->fields.push_back(ranges[at] != nullptr ? ranged_field(type, *ranges[at], site)
                                                      : free_field(type, site));
    }
    return model;
}

} // namespace pest
