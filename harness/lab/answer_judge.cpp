#include "lab/answer_judge.hpp"

#include "base/text.hpp"
#include "compile/glue.hpp"
#include "corpus/c_tokens.hpp"
#include "execute/answers.hpp"
#include "execute/get_input.hpp"
#include "suites/typography.hpp"

namespace pest {
namespace {

constexpr std::string_view judge_source = R"(
#include <pest/control.hpp>
#include <string_view>
bool pest_judge_answer(std::string_view rest) {{
    const auto take = [&](auto& value) {{
        __builtin_memcpy(&value, rest.data(), sizeof value);
        rest.remove_prefix(sizeof value);
    }};
    const auto text = [&] {{
        unsigned size = 0;
        take(size);
        const std::string_view taken = rest.substr(0, size);
        rest.remove_prefix(size + 1);
        return taken;
    }};
    const std::string_view test = text();
    ::pest::Reply replies[2];
    for (::pest::Reply& reply : replies) {{
        take(reply.integer);
        take(reply.real);
        reply.text = text();
        reply.output = text();
    }}
    return ::verify(test, {}replies[1]);
}}
)";

bool append_reply(std::string_view typed, std::string_view output, const ValueType& type,
                  std::string& question) {
    using Kind = ValueType::Kind;
    const bool textual = type.kind == Kind::string || type.kind == Kind::characters;
    const std::string value = textual ? std::string(typed) : without_typography(typed);
    std::optional<std::int64_t> integer = 0;
    std::optional<double> real = 0;
    if (type.kind == Kind::floating) {
        real =
            type.bits == 32 ? std::optional<double>(parse_number<float>(value)) : parse_number<double>(value);
    } else if (!textual && type.kind != Kind::none) {
        integer = named_value(value, type);
        if (!integer)
            integer = value.starts_with('-')
                          ? parse_number<std::int64_t>(value)
                          : std::optional<std::int64_t>(parse_number<std::uint64_t>(value));
        real = parse_number<double>(value).value_or(static_cast<double>(integer.value_or(0)));
    }
    if (!integer || !real)
        return false;
    question.append(reinterpret_cast<const char*>(&*integer), sizeof *integer);
    question.append(reinterpret_cast<const char*>(&*real), sizeof *real);
    append_sized(textual ? value : "", question);
    append_sized(output, question);
    return true;
}

// A suite does not keep the white space at the end of an answer.
std::string ended_like(std::string_view answer, std::string_view model) {
    return std::string(trim(answer)).append(model.substr(model.find_last_not_of(white_space) + 1));
}

} // namespace

std::optional<Subject> build_answer_judge(const Module& module, const Signature& signature) {
    if (signature.verify_replies == 0)
        return std::nullopt;
    Module judge{.name = module.name, .folder = module.folder, .oracle = {{*module.control}}};
    if (!is_c(module.oracle.files[0])) { // control.cpp may name the oracle's types
        judge.oracle = module.oracle;
        SourceFile& file = judge.oracle.files[0];
        file.text = with_name_replaced(with_control(file, *module.control), "main", "pest_unused_main");
    }
    judge.oracle.function = "pest_judge_answer";
    judge.oracle.files[0].text +=
        fmt::format(judge_source, signature.verify_replies == 2 ? "replies[0], " : "");
    judge.oracle.files[0].flags.push_back(include_flag());
    return build_subject(judge, judge.oracle);
}

Signature answer_judge_signature() {
    return {Signature::Form::string,
            {{"rest", {ValueType::Kind::string}}},
            {ValueType::Kind::boolean, 8, "bool"}};
}

std::optional<std::string> question_for_judge(std::string_view test, const Answer& oracle,
                                              std::string_view expected, const TestForm& form) {
    const ValueType& type = form.signature.result;
    std::string question;
    append_sized(test, question);
    const bool formed =
        append_reply(oracle.value, oracle.output, type, question) &&
        (form.answers_by_printing()
             ? append_reply(oracle.value, ended_like(expected, oracle.output), type, question)
             : append_reply(ended_like(expected, oracle.value), oracle.output, type, question));
    return formed && question.size() <= max_test_bytes ? std::optional(question) : std::nullopt;
}

} // namespace pest
