#include "control.hpp"

#include <algorithm>
#include <cmath>

namespace control {
namespace {

const char* tested_function() { return settings.form == Settings::program ? nullptr : "call"; }

// Asks the module's own verify, giving it the replies as call.cpp reads them.
bool module_verifies(const Input& input, const Result& expected, const Result& given) {
    Result test;
    test.text = input.test;
    Input question;
    for (const Result* reply : {static_cast<const Result*>(&test), &expected, &given}) {
        const auto append = [&](auto value) {
            question.request.append(reinterpret_cast<const char*>(&value), sizeof value);
        };
        append(reply->is_real      ? std::uint64_t{0}
               : reply->number < 0 ? static_cast<std::int64_t>(reply->number)
                                   : static_cast<std::uint64_t>(reply->number));
        append(static_cast<double>(reply->number));
        for (const std::string* text : {&reply->text, &reply->output}) {
            append(text->size());
            question.request.append(*text) += '\0';
        }
    }
    const Result answer = run(verify_program, "verify", question, settings.seconds);
    return answer.failure.empty() && answer.number != 0;
}

} // namespace

Result oracle(const Input& input) {
    Result result = run(oracle_program, tested_function(), input, settings.seconds);
    if (result.failure.empty() && settings.own_verify && !module_verifies(input, result, result))
        result.failure = "invalid";
    return result;
}

Result bug(const Input& input, const Result& expected) {
    return run(bug_program, tested_function(), input, std::max(1.0, settings.slowdown * expected.seconds));
}

bool verify(const Input& input, const Result& expected, const Result& given) {
    if (settings.own_verify)
        return module_verifies(input, expected, given);
    if (expected.text != given.text || expected.output != given.output || expected.is_null != given.is_null)
        return false;
    if (expected.number == given.number || (std::isnan(expected.number) && std::isnan(given.number)))
        return true;
    const long double error = std::fabs(expected.number - given.number);
    return (expected.is_real || given.is_real) && std::isfinite(error) &&
           error <= settings.absolute + settings.relative * std::fabs(expected.number);
}

} // namespace control
