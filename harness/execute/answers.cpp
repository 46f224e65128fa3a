#include "execute/answers.hpp"

#include "base/text.hpp"
#include "compile/glue.hpp"
#include "suites/typography.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

namespace pest {
namespace {

std::string integer_text(const worker::Outcome& outcome, const ValueType& type) {
    const auto value = static_cast<std::int64_t>(outcome.bits);
    if (type.kind == ValueType::Kind::boolean && outcome.bits <= 1)
        return value != 0 ? "true" : "false";
    if (const auto named = std::ranges::find(type.enumerators, value, &Enumerator::value);
        named != type.enumerators.end())
        return named->name;
    return outcome.ending == __pest_negative ? std::to_string(value) : std::to_string(outcome.bits);
}

std::string real_text(double value, const ValueType& type) {
    const auto narrow = static_cast<float>(value);
    return type.bits == 32 && narrow == value ? fmt::format("{}", narrow) : fmt::format("{}", value);
}

std::string crash_text(std::uint64_t signal) {
    switch (signal) {
    case 0:
        return "an initialiser failed";
    case SIGSEGV:
    case SIGBUS:
        return "a bad memory access, or a stack overflow";
    case SIGILL:
        return "a trap: a bad index, division, shift or conversion, a null pointer, or no return";
    case SIGABRT:
        return "an abort: a failed assertion, an uncaught exception or a bad free";
    default:
        return fmt::format("signal {}", signal);
    }
}

bool is_expected_number(std::string_view expected, const worker::Outcome& outcome, const ValueType& type,
                        const Tolerance& tolerance) {
    const long double actual = worker::number_of(outcome.bits, outcome.ending);
    if (outcome.ending != __pest_real) {
        const std::optional<std::int64_t> named = named_value(expected, type);
        return named ? *named == static_cast<std::int64_t>(outcome.bits)
                     : parse_number<long double>(expected) == actual;
    }
    const std::optional<double> number = type.bits == 32
                                             ? std::optional<double>(parse_number<float>(expected))
                                             : parse_number<double>(expected);
    return number && worker::numbers_agree(actual, *number, tolerance.absolute, tolerance.relative);
}

} // namespace

std::string comparable(std::string_view text, bool ignore_case) {
    std::string plain = ignore_case ? lower_case(trim(text)) : std::string(trim(text));
    for (std::size_t at = plain.find("\r\n"); at != plain.npos; at = plain.find("\r\n", at))
        plain.erase(at, 1);
    return plain;
}

std::optional<std::int64_t> named_value(std::string_view typed, const ValueType& type) {
    const std::string text = without_typography(typed);
    std::string_view name = trim(text);
    if (const std::size_t scope = name.rfind("::"); scope != name.npos) // Kind::scalene
        name.remove_prefix(scope + 2);
    if (const auto exact = std::ranges::find(type.enumerators, name, &Enumerator::name);
        exact != type.enumerators.end())
        return exact->value;
    std::string plain = lower_case(name);
    std::ranges::replace_if(plain, [](char byte) { return byte == ' ' || byte == '-'; }, '_');
    if (type.kind == ValueType::Kind::boolean && (plain == "true" || plain == "false"))
        return plain == "true" ? 1 : 0;
    for (const Enumerator& enumerator : type.enumerators)
        if (lower_case(enumerator.name) == plain)
            return enumerator.value;
    return std::nullopt;
}

Answer answer_of(const worker::Outcome& outcome, const char* replies, const Signature& signature) {
    const char* const bytes = replies + outcome.bytes_at;
    Answer answer{.value = {bytes, outcome.text_size()},
                  .output = {bytes + outcome.text_size() + 1, outcome.output_size},
                  .steps = outcome.steps};
    switch (outcome.ending) {
    case __pest_natural:
    case __pest_negative:
        answer.value = integer_text(outcome, signature.result);
        break;
    case __pest_real:
        answer.value = real_text(std::bit_cast<double>(outcome.bits), signature.result);
        break;
    case __pest_null:
        answer.value = "null";
        break;
    case __pest_refused:
        answer.detail = "get_input refuses it";
        break;
    case __pest_exited:
        if (signature.form == Signature::Form::program)
            answer.value = std::to_string(outcome.bits);
        else
            answer.detail = fmt::format("ended the process with status {}", outcome.bits);
        break;
    case __pest_crashed:
        answer.detail = crash_text(outcome.bits);
        break;
    case __pest_hung:
        answer.detail =
            outcome.bits == worker::by_clock ? "stopped by the clock" : "more steps than the budget";
        break;
    case __pest_limited:
        answer.detail = "more heap or output than the limit";
        break;
    default:
        break;
    }
    return answer;
}

Answer in_variants_words(Answer answer, const Module& module, const Variant& variant,
                         const Signature& signature) {
    const auto number = parse_number<std::int64_t>(answer.value);
    if (!number || signature.result.enumerators.empty())
        return answer;
    const std::vector<Enumerator> own = result_enumerators(variant_program(module, variant));
    if (const auto named = std::ranges::find(own, *number, &Enumerator::value); named != own.end())
        answer.value = named->name;
    return answer;
}

bool is_expected(std::string_view expected, const worker::Outcome& outcome, const char* replies,
                 const Signature& signature, const Module& module) {
    if (worker::is_number(outcome.ending))
        return is_expected_number(without_typography(expected), outcome, signature.result, module.tolerance);
    const Answer answer = answer_of(outcome, replies, signature);
    const bool returns = outcome.ending == __pest_text || outcome.ending == __pest_null;
    const bool ignore_case = module.ignore_case || outcome.ending == __pest_null; // NULL is a name
    return comparable(expected, ignore_case) ==
           comparable(returns ? answer.value : answer.output, ignore_case);
}

} // namespace pest
