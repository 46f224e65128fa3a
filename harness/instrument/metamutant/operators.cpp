// The mutation operators. Each mutant keeps the type of what it replaces, so that the rest of the
// expression means what it did, and is given the parentheses that keep the tree's shape.
#include "instrument/metamutant/operators.hpp"

#include "instrument/metamutant/island.hpp"

#include <bit>
#include <charconv>
#include <cmath>

namespace pest::instrument {

using namespace clang;
using tables::Bits;
using tables::Kind;
using tables::Node;
using tables::Op;

namespace {

constexpr std::size_t max_other_variables = 6;
constexpr std::ptrdiff_t nearby_enumerators = 2; // on each side

// How tightly the expression's outermost operator binds.
int level_of(const Expr* expression) {
    expression = expression->IgnoreImplicitAsWritten();
    if (const auto* binary = dyn_cast<BinaryOperator>(expression)) {
        const BinaryForm* form = binary_form(binary->getOpcodeStr());
        return form ? form->level : loosest;
    }
    if (const auto* call = dyn_cast<CXXOperatorCallExpr>(expression); call && call->isInfixBinaryOp())
        return loosest;
    return isa<AbstractConditionalOperator, CXXRewrittenBinaryOperator>(expression) ? loosest : unary_level;
}

std::string grouped(const std::string& text, bool needed) { return needed ? "(" + text + ")" : text; }

std::string character_text(std::int64_t value) {
    if (value == 0)
        return "'\\0'";
    if (value < ' ' || value > '~')
        return "";
    return std::string(value == '\'' || value == '\\' ? "'\\" : "'") + static_cast<char>(value) + "'";
}

class Mutator {
  public:
    Mutator(Surroundings around, Translation& made) : around_(around), source_(around.source), made_(made) {}

    void mutate(std::size_t index);

  private:
    void add(MutationOperator kind, const char* fault_class, Bytes bytes, std::string replacement, Node node,
             const std::string& variable = "");
    bool suits(const BinaryForm& form, const Expr* left, const Expr* right) const;
    Node with(Op op) const;
    void replace_operator(const BinaryOperator* binary);
    void replace_assignment(const Expr* assignment);
    void replace_sign(const UnaryOperator* sign);
    void insert_unary();
    void replace_variable(const Readable& variable);
    void replace_enumerator(const DeclRefExpr* name);
    void replace_integer(Bits bits);
    void replace_real(double real);
    void replace_by_constant(Bits bits, const std::string& text);

    Surroundings around_;
    const Source& source_;
    Translation& made_;
    std::size_t index_ = 0;
    Node node_;
    Origin origin_;
    Bytes bytes_;
};

void Mutator::add(MutationOperator kind, const char* fault_class, Bytes bytes, std::string replacement,
                  Node node, const std::string& variable) {
    // A space keeps the new text from fusing with its neighbour: a-+b must not become a++b.
    const auto fuses = [](char left, char right) {
        const auto word = [](char c) {
            return std::isalnum(static_cast<unsigned char>(c)) || c == '_' || c == '\'';
        };
        const auto sign = [](char c) {
            return std::string_view("+-*/%&|^<>=").find(c) != std::string_view::npos;
        };
        return (word(left) && word(right)) || (sign(left) && sign(right)) ||
               ((left == 'e' || left == 'E') && (right == '+' || right == '-'));
    };
    const std::string_view text = source_.text();
    if (bytes.begin > 0 && fuses(text[bytes.begin - 1], replacement.front()))
        replacement.insert(0, " ");
    if (bytes.end < text.size() && fuses(replacement.back(), text[bytes.end]))
        replacement += ' ';
    made_.island.mutations.push_back(
        {kind, fault_class, bytes, std::move(replacement), {node, index_}, variable});
}

bool Mutator::suits(const BinaryForm& form, const Expr* left, const Expr* right) const {
    if (form.family == Family::logical)
        return true;
    if (form.family == Family::arithmetic && node_.type.kind == Kind::pointer)
        return form.level == prec::Additive;
    if (form.family == Family::arithmetic)
        return node_.op != Op::difference && (form.op != Op::remainder || node_.type.kind != Kind::floating);
    // Pointers that were only compared for equality may have no order.
    const bool unordered = left->getType()->isPointerType() || right->getType()->isPointerType();
    return !unordered || form.level == prec::Equality || (node_.op != Op::equal && node_.op != Op::not_equal);
}

Node Mutator::with(Op op) const {
    Node node = node_;
    const bool steps = node_.op == Op::advance || node_.op == Op::retreat;
    node.op = steps && op == Op::add ? Op::advance : steps && op == Op::subtract ? Op::retreat : op;
    return node;
}

void Mutator::replace_operator(const BinaryOperator* binary) {
    const BinaryForm& old = *binary_form(binary->getOpcodeStr());
    const Bytes token = *source_.token(binary->getOperatorLoc());
    const Bytes left = *source_.bytes(binary->getLHS());
    const Bytes right = *source_.bytes(binary->getRHS());
    const auto gap = [&](std::size_t begin, std::size_t end) {
        return begin == end ? " " : source_.text({begin, end});
    };
    const auto [kind, fault_class] =
        old.family == Family::arithmetic ? std::pair(MutationOperator::arithmetic, "32221")
        : old.family == Family::relational
            ? std::pair(MutationOperator::relational, made_.island.truth ? "3128" : "3224")
        : old.family == Family::logical
            ? std::pair(MutationOperator::logical, made_.island.truth ? "3128" : "3224")
            : std::pair(MutationOperator::bitwise, "3224");
    for (const BinaryForm& form : binary_forms) {
        if (form.family != old.family || &form == &old || !suits(form, binary->getLHS(), binary->getRHS()))
            continue;
        const bool moves = form.level != old.level;
        const bool group_left = moves && level_of(binary->getLHS()) < form.level;
        const bool group_right = moves && level_of(binary->getRHS()) <= form.level;
        const bool group_all = form.level < old.level && form.level < origin_.binding;
        if (!group_left && !group_right && !group_all) {
            add(kind, fault_class, token, std::string(form.text), with(form.op));
            continue;
        }
        const std::string text = grouped(source_.text(left), group_left) + gap(left.end, token.begin) +
                                 std::string(form.text) + gap(token.end, right.begin) +
                                 grouped(source_.text(right), group_right);
        add(kind, fault_class, bytes_, grouped(text, group_all), with(form.op));
    }
}

void Mutator::replace_assignment(const Expr* assignment) {
    const Bytes token = *source_.token(assignment->getExprLoc());
    const auto* compound = dyn_cast<CompoundAssignOperator>(assignment);
    if (!compound) {
        const bool up = cast<UnaryOperator>(assignment)->isIncrementOp();
        if (!assignment->getType()->isBooleanType())
            add(MutationOperator::assignment, "32221", token, up ? "--" : "++",
                with(up ? Op::subtract : Op::add));
        return;
    }
    const BinaryForm& old = *binary_form(compound->getOpcodeStr().drop_back());
    for (const BinaryForm& form : binary_forms)
        if (form.family == old.family && &form != &old && suits(form, compound->getLHS(), compound->getLHS()))
            add(MutationOperator::assignment, "32221", token, std::string(form.text) + "=", with(form.op));
    // A plain assignment converts once, which for some floating types is not the same as twice.
    const bool same_type = source_.scalar(compound->getType()) == node_.type;
    if (old.family != Family::shift &&
        (node_.type.kind == Kind::floating ? same_type : node_.type.kind != Kind::pointer))
        add(MutationOperator::assignment, "32221", token, "=", with(Op::second));
}

void Mutator::replace_sign(const UnaryOperator* sign) {
    if (sign->getOpcode() == UO_Minus || sign->getOpcode() == UO_Not)
        add(MutationOperator::unary, sign->getOpcode() == UO_Minus ? "32223" : "3224",
            *source_.token(sign->getOperatorLoc()), "+", with(Op::copy));
}

void Mutator::insert_unary() {
    const Expr* expression = origin_.expression;
    const auto insert = [&](Op op, const char* sign, const char* fault_class) {
        Node node = node_;
        node.then = op;
        const std::string text = source_.text(bytes_);
        const bool fuses = op == Op::negate && text.starts_with('-'); // as in ---a
        add(MutationOperator::unary, fault_class, bytes_,
            sign + grouped(text, fuses || level_of(expression) < unary_level), node);
    };
    // Negating == or != would repeat the replacement of that operator.
    const bool truth = origin_.tested || expression->getType()->isBooleanType();
    if (truth && node_.op != Op::constant && node_.op != Op::equal && node_.op != Op::not_equal)
        insert(Op::logical_not, "!", made_.island.truth ? "3128" : "3224");
    // A narrower operand would change its type.
    const bool number = expression->getType()->isBuiltinType() && node_.type.bits >= 32 &&
                        !source_.context().isPromotableIntegerType(expression->getType());
    if (truth || !number || !expression->isGLValue() || expression->refersToBitField() ||
        node_.op == Op::choose)
        return;
    insert(Op::negate, "-", "32223");
    if (node_.type.kind != Kind::floating)
        insert(Op::complement, "~", "3224");
}

void Mutator::replace_variable(const Readable& variable) {
    std::size_t added = 0;
    for (const Readable& other : around_.scope.visible()) {
        if (other.text == variable.text ||
            !source_.context().hasSameUnqualifiedType(other.type, variable.type) ||
            (made_.effects && !around_.scope.steady(other, made_.root)))
            continue;
        add(MutationOperator::variable, "4281", bytes_, other.text, with(Op::variable), other.text);
        if (++added == max_other_variables)
            break;
    }
}

void Mutator::replace_by_constant(Bits bits, const std::string& text) {
    Node node = with(Op::constant);
    node.value = bits;
    add(MutationOperator::constant, "4234", bytes_, text, node);
}

void Mutator::replace_enumerator(const DeclRefExpr* name) {
    const auto* own = cast<EnumConstantDecl>(name->getDecl());
    const auto* enumeration = cast<EnumDecl>(own->getDeclContext());
    const std::vector<const EnumConstantDecl*> all(enumeration->enumerator_begin(),
                                                   enumeration->enumerator_end());
    const std::ptrdiff_t place = llvm::find(all, own) - all.begin();
    const auto count = static_cast<std::ptrdiff_t>(all.size());
    const std::string qualifier = source_.text({bytes_.begin, source_.token(name->getLocation())->begin});
    std::set<const EnumConstantDecl*> used;
    for (std::ptrdiff_t step = -nearby_enumerators; step <= nearby_enumerators; ++step) {
        const EnumConstantDecl* other = all[((place + step) % count + count) % count];
        const bool hidden = llvm::any_of(around_.scope.declared, [&](const NamedDecl* local) {
            return local != other && local->getDeclName() == other->getDeclName();
        });
        if (!llvm::APSInt::isSameValue(other->getInitVal(), own->getInitVal()) && !hidden &&
            source_.context().hasSameType(other->getType(), own->getType()) && used.insert(other).second)
            replace_by_constant(other->getInitVal().extOrTrunc(64).getZExtValue(),
                                qualifier + other->getNameAsString());
    }
}

void Mutator::replace_integer(Bits bits) {
    const std::string type = source_.spelling(origin_.expression->getType());
    if (node_.type.kind == Kind::boolean) {
        replace_by_constant(bits ^ 1U, source_.cplusplus() ? (bits != 0 ? "false" : "true")
                                       : bits != 0         ? "0"
                                                           : "1");
        return;
    }
    const std::map<std::string, std::string> suffixes{{"int", ""},         {"unsigned int", "u"},
                                                      {"long", "L"},       {"unsigned long", "UL"},
                                                      {"long long", "LL"}, {"unsigned long long", "ULL"}};
    const auto suffix = suffixes.find(type);
    const bool character = isa<CharacterLiteral>(origin_.expression) && (type == "char" || type == "int");
    const bool is_signed = node_.type.kind == Kind::signed_integer;
    const __int128 old = is_signed ? __int128{static_cast<std::int64_t>(bits)} : __int128{bits};
    const __int128 limit = __int128{1} << (node_.type.bits - (is_signed ? 1 : 0));
    for (const __int128 value :
         std::set<__int128>{0, character ? 0 : 1, character ? 0 : -1, old - 1, old + 1}) {
        if (value == old || value >= limit || value <= (is_signed ? -limit : -1))
            continue;
        std::string text =
            (value < 0 ? "-" : "") + std::to_string(static_cast<Bits>(value < 0 ? -value : value));
        if (const std::string letter = character ? character_text(static_cast<std::int64_t>(value)) : "";
            !letter.empty())
            text = letter;
        else
            text = suffix != suffixes.end() ? text + suffix->second : "(" + type + ")" + text;
        replace_by_constant(static_cast<Bits>(value), text);
    }
}

void Mutator::replace_real(double real) {
    if (!std::isfinite(real))
        return;
    const bool single = node_.type.bits == 32;
    const auto rounded = [&](double value) { return single ? static_cast<float>(value) : value; };
    for (const double value : std::set<double>{0, 1, -1, rounded(real - 1), rounded(real + 1)}) {
        if (value == real)
            continue;
        std::array<char, 32> digits{};
        std::string text(digits.data(),
                         single ? std::to_chars(digits.begin(), digits.end(), static_cast<float>(value)).ptr
                                : std::to_chars(digits.begin(), digits.end(), value).ptr);
        if (text.find_first_of(".e") == text.npos)
            text += ".0";
        replace_by_constant(std::bit_cast<Bits>(value), single ? text + "f" : text);
    }
}

void Mutator::mutate(std::size_t index) {
    index_ = index;
    node_ = made_.island.nodes[index];
    origin_ = made_.origins[index];
    const Expr* expression = origin_.expression;
    if (!expression)
        return;
    bytes_ = *source_.bytes(expression);
    if (const auto* literal = dyn_cast<StringLiteral>(expression)) {
        if (literal->isOrdinary() && literal->getLength() > 0)
            add(MutationOperator::constant, "3226", bytes_, "\"\"", node_, "\"\"");
        return;
    }
    const bool atom = node_.op == Op::constant || node_.op == Op::variable || node_.op == Op::leaf;
    if (!atom && assigned_by(expression)) {
        replace_assignment(expression);
        return;
    }
    if (const auto* binary = dyn_cast<BinaryOperator>(expression); binary && !atom)
        replace_operator(binary);
    if (const auto* sign = dyn_cast<UnaryOperator>(expression); sign && !atom)
        replace_sign(sign);
    insert_unary();
    if (!atom)
        return;

    if (const auto variable = readable(source_, expression); variable && !expression->refersToBitField())
        replace_variable(*variable);
    const auto* name = dyn_cast<DeclRefExpr>(expression);
    const auto bits = constant_value(source_, expression);
    if (name && isa<EnumConstantDecl>(name->getDecl()) && source_.token(name->getBeginLoc()) &&
        source_.token(name->getLocation()))
        replace_enumerator(name);
    else if (bits && node_.type.kind == Kind::floating)
        replace_real(std::bit_cast<double>(*bits));
    else if (bits && expression->getType()->isBuiltinType())
        replace_integer(*bits);
}

} // namespace

void add_mutations(Surroundings around, Translation& translation) {
    Mutator mutator(around, translation);
    for (std::size_t index = 0; index < translation.island.nodes.size(); ++index)
        mutator.mutate(index);
    sort_stably(translation.island.mutations, [](const Mutation& each) { return each.bytes.begin; });
}

} // namespace pest::instrument
