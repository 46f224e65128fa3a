#include "lab/slips.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace pest {
namespace {

struct OperatorSlips {
    std::string_view edits; // each is OLD:NEW
    std::string_view sentence;
};

constexpr std::array<OperatorSlips, 8> operator_slips{
    {{"<:<= <=:< >:>= >=:>", "A comparison is off by one, so try the values on each side of a boundary."},
     {"<:> >:< <=:>= >=:<= ==:!= !=:==", "A comparison is the wrong way round, so try both of its outcomes."},
     {"<=:== >=:== ==:<= ==:>=",
      "A comparison confuses being equal with being past a value, so go well past a boundary too."},
     {"&&:|| ||:&&", "A condition confuses \"and\" with \"or\", so make just one of its parts hold."},
     {"+:- -:+ +=:-= -=:+= ++:-- --:++", "Something is added where it should be taken away, or the reverse."},
     {"*:/ /:* /:% %:/ *:+ +:*", "A formula has a wrong operator, so avoid values such as 0, 1 and 2."},
     {"&:| |:& ^:| &=:|= |=:&= <<:>> >>:<<",
      "Bits are combined wrongly, so mix bits that are set and clear."},
     {"+=:= -=:= *=:= |=:=", "A running total is overwritten, so make several things count towards it."}}};

std::vector<std::string_view> words_of_code(std::string_view code) {
    return split_words(code, " \t\n_.,;()[]{}<>=!&|+-*/%?:~^");
}

// The hand slips to a name that is like the right one, or that stands in the same statement.
bool are_confusable(std::string_view right, std::string_view wrong, std::string_view statement) {
    constexpr std::size_t short_name = 2;
    const std::vector<std::string_view> own = words_of_code(right);
    const std::vector<std::string_view> other = words_of_code(wrong);
    const std::vector<std::string_view> nearby = words_of_code(statement);
    return (right.size() <= short_name && wrong.size() <= short_name) ||
           std::ranges::find_first_of(own, other) != own.end() || !std::ranges::search(nearby, other).empty();
}

std::optional<double> number_in_code(std::string_view literal) {
    std::string digits(literal.substr(0, literal.find_last_not_of("uUlLf") + 1));
    std::erase(digits, '\'');
    return literal.starts_with('\'') ? std::nullopt : parse_number<double>(digits);
}

std::string constant_slip(std::string_view right, std::string_view wrong) {
    const std::optional<double> old_number = number_in_code(right);
    const std::optional<double> new_number = number_in_code(wrong);
    // The neighbours of a named constant are its only replacements besides -1, 0 and 1.
    if (new_number && (old_number ? std::abs(*old_number - *new_number) == 1 : std::abs(*new_number) > 1))
        return "A count, a position or a limit is off by one, so try the first, the last and one beyond.";
    if (wrong == "true" || wrong == "false")
        return "A yes-or-no is the wrong way round in one case, so check what follows from each case.";
    const bool named = !wrong.empty() && (std::isalpha(static_cast<unsigned char>(wrong[0])) != 0);
    return named ? "One case is taken for another, so try each way of getting each kind of result." : "";
}

} // namespace

bool is_stray_sign(const Mutant& mutant) {
    const std::string_view wrong = trim(mutant.replacement);
    return mutant.kind == MutationOperator::unary && (wrong.starts_with('~') || wrong.starts_with('-'));
}

std::string slip_of(const Mutant& mutant, std::string_view statement) {
    const std::string_view right = trim(mutant.original);
    const std::string_view wrong = trim(mutant.replacement);
    switch (mutant.kind) {
    case MutationOperator::deletion:
        return "A step is forgotten, so follow each action with something that shows its whole effect.";
    case MutationOperator::variable:
        return are_confusable(right, wrong, statement) ? "One value is used in place of a similar one, so "
                                                         "make such values differ from each other."
                                                       : "";
    case MutationOperator::constant:
        return constant_slip(right, wrong);
    case MutationOperator::unary:
        return wrong.starts_with('!') ? "A condition is the wrong way round, so try both of its outcomes."
               : right == "-"         ? "A minus sign is missing, so try a case in which the sign matters."
                                      : "";
    default:
        const std::string edit = std::string(right) + ':' + std::string(wrong);
        for (const OperatorSlips& slips : operator_slips)
            if (std::ranges::count(split_words(slips.edits), edit) > 0)
                return std::string(slips.sentence);
        return {};
    }
}

} // namespace pest
