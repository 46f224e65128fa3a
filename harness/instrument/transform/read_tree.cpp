// Turns Clang's syntax tree into ours. Whatever is not recognised becomes Kind::other.
#include "instrument/library.hpp"
#include "instrument/transform/tree.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <map>

namespace pest::transform {
namespace {
using namespace clang;

transform::Type type_of(QualType type) {
    using enum transform::Type;
    if (type.isNull() || type->isDependentType())
        return other;
    if (type->isBooleanType())
        return boolean;
    if (type->isScopedEnumeralType())
        return scoped_enum;
    if (type->isIntegerType())
        return type->isSignedIntegerType() ? signed_integer : unsigned_integer;
    return type->isRealFloatingType() ? real : other;
}

bool is_among(StringRef name, std::initializer_list<StringRef> names) {
    return llvm::is_contained(names, name);
}

bool is_standard(QualType type, std::initializer_list<StringRef> names) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record != nullptr && record->isInStdNamespace() && is_among(record->getName(), names);
}

bool is_printable(const Expr* value) {
    return value->getType()->isArithmeticType() || isa<StringLiteral>(value->IgnoreParenImpCasts());
}

bool writes_to_cout(const Expr* expression) {
    if (const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParenImpCasts()))
        return name->getDecl()->getQualifiedNameAsString() == "std::cout";
    const auto* call = dyn_cast<CXXOperatorCallExpr>(expression->IgnoreParenImpCasts());
    return call != nullptr && call->getOperator() == OO_LessLess && is_printable(call->getArg(1)) &&
           call->getDirectCallee() != nullptr &&
           call->getDirectCallee()->getEnclosingNamespaceContext()->isStdNamespace() &&
           writes_to_cout(call->getArg(0));
}

Library library_effect(const CallExpr& call, const FunctionDecl& callee) {
    const std::string name = callee.getNameAsString();
    if (writes_to_cout(&call) ||
        (is_among(name, {"printf", "puts", "putchar"}) && llvm::all_of(call.arguments(), is_printable)))
        return Library::prints;
    if (callee.hasAttr<ConstAttr>() ||
        (name == "abs" && llvm::all_of(call.arguments(), is_printable) && !isa<CXXMethodDecl>(callee)))
        return Library::computes;
    if (callee.hasAttr<PureAttr>() ||
        (instrument::is_pure_builtin(callee) && !instrument::sets_errno(callee)))
        return Library::reads;
    if (!instrument::is_standard_query(callee) ||
        instrument::calls_back(callee, [](const FunctionDecl*) { return true; }))
        return Library::unknown;
    const auto* method = dyn_cast<CXXMethodDecl>(&callee);
    const bool of_sequence =
        method != nullptr && is_standard(method->getFunctionObjectParameterType(),
                                         {"basic_string", "basic_string_view", "vector", "array"});
    if (of_sequence && is_among(name, {"size", "length", "empty"}))
        return Library::measures;
    return of_sequence && is_among(name, {"operator[]", "at"}) ? Library::element : Library::reads;
}

Kind cast_kind(const CastExpr& cast) {
    switch (cast.getCastKind()) {
    case CK_LValueToRValue:
        return cast.getSubExpr()->getType().isVolatileQualified() ? Kind::other : Kind::load;
    case CK_ArrayToPointerDecay:
        return Kind::decay;
    case CK_Dynamic:
    case CK_AtomicToNonAtomic:
    case CK_LValueToRValueBitCast:
        return Kind::other;
    default:
        return isa<ImplicitCastExpr>(cast) ? Kind::wrapper : Kind::cast;
    }
}

Kind kind_of(const Stmt& s) {
    if (const auto* cast = dyn_cast<CastExpr>(&s))
        return cast_kind(*cast);
    if (const auto* binary = dyn_cast<BinaryOperator>(&s))
        return binary->isPtrMemOp()       ? Kind::other
               : binary->isAssignmentOp() ? Kind::assignment
                                          : Kind::binary;
    if (const auto* unary = dyn_cast<UnaryOperator>(&s))
        return unary->isIncrementDecrementOp()      ? Kind::assignment
               : unary->getOpcode() == UO_Extension ? Kind::wrapper
                                                    : Kind::unary;
    if (const auto* branch = dyn_cast<IfStmt>(&s))
        return branch->isConstexpr() || branch->isConsteval() ? Kind::other : Kind::if_else;
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(&s))
        return size->getTypeOfArgument()->isVariablyModifiedType() ? Kind::other : Kind::constant;
    if (const auto* made = dyn_cast<CXXConstructExpr>(&s))
        return made->getConstructor()->isTrivial() || is_standard(made->getType(), {"basic_string_view"})
                   ? Kind::call
                   : Kind::other;
    const std::pair<bool, Kind> kinds[] = {
        {isa<CompoundStmt>(s), Kind::block},
        {isa<DeclStmt>(s), Kind::declaration},
        {isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(s), Kind::loop},
        {isa<SwitchStmt>(s), Kind::selection},
        {isa<SwitchCase, LabelStmt>(s), Kind::label},
        {isa<ReturnStmt>(s), Kind::return_from},
        {isa<BreakStmt>(s), Kind::break_out},
        {isa<ContinueStmt>(s), Kind::continue_loop},
        {isa<GotoStmt, IndirectGotoStmt>(s), Kind::go_to},
        {isa<CXXTryStmt, CXXCatchStmt>(s), Kind::try_block},
        {isa<NullStmt>(s), Kind::empty},
        {isa<DeclRefExpr>(s), Kind::name},
        {isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral, CXXBoolLiteralExpr,
             CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, PredefinedExpr>(s),
         Kind::constant},
        {isa<CXXThisExpr>(s), Kind::self},
        {isa<ParenExpr, FullExpr, MaterializeTemporaryExpr>(s), Kind::wrapper},
        {isa<CXXRewrittenBinaryOperator>(s), Kind::cast}, // a != b holds a !(a == b) that nobody wrote
        {isa<InitListExpr>(s), Kind::list},
        {isa<ConditionalOperator>(s), Kind::choice},
        {isa<CallExpr>(s), Kind::call},
        {isa<MemberExpr>(s), Kind::member},
        {isa<ArraySubscriptExpr>(s), Kind::subscript},
        {isa<CXXThrowExpr>(s), Kind::raise}};
    for (const auto& [matches, kind] : kinds)
        if (matches)
            return kind;
    return Kind::other;
}

class TreeReader {
  public:
    TreeReader(ASTContext& context, std::string entry, bool shared)
        : context_(context), sources_(context.getSourceManager()), entry_(std::move(entry)), shared_(shared) {
        tree.source = sources_.getBufferData(sources_.getMainFileID());
    }

    Tree tree;

    void read_declaration(const Decl& declaration) {
        if (sources_.isInSystemHeader(declaration.getLocation()) || declaration.isImplicit())
            return;
        if (const auto* pattern = dyn_cast<TemplateDecl>(&declaration)) {
            if (pattern->getTemplatedDecl() != nullptr)
                read_declaration(*pattern->getTemplatedDecl());
        } else if (const auto* befriended = dyn_cast<FriendDecl>(&declaration)) {
            if (befriended->getFriendDecl() != nullptr)
                read_declaration(*befriended->getFriendDecl());
        } else if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
            read_function(*function);
        } else if (const auto* variable = dyn_cast<VarDecl>(&declaration)) {
            read_hidden(variable->getInit());
        } else if (const auto* field = dyn_cast<FieldDecl>(&declaration)) {
            read_hidden(field->getInClassInitializer());
        } else if (const auto* scope = dyn_cast<DeclContext>(&declaration)) {
            for (const Decl* inner : scope->decls())
                read_declaration(*inner);
        }
    }

  private:
    ASTContext& context_;
    SourceManager& sources_;
    std::string entry_;
    bool shared_;
    std::map<const Decl*, Variable*> variables_;
    std::map<const Decl*, Function*> functions_;

    bool is_ours(SourceLocation place) const {
        return sources_.isWrittenInMainFile(sources_.getFileLoc(place));
    }

    std::pair<unsigned, unsigned> position(SourceLocation place) const {
        place = sources_.getFileLoc(place);
        return {sources_.getSpellingLineNumber(place), sources_.getSpellingColumnNumber(place)};
    }

    void close(SourceLocation place, const char* why) {
        if (is_ours(place))
            tree.closed.push_back({position(place).first, position(place).second, why});
    }

    Function* function_for(const FunctionDecl& declaration) {
        Function*& function = functions_[declaration.getCanonicalDecl()];
        if (function == nullptr)
            function = &tree.functions.emplace_back(Function{.name = declaration.getNameAsString(),
                                                             .result = type_of(declaration.getReturnType())});
        return function;
    }

    bool starts_as_truth_value(const VarDecl& declaration) const {
        const Expr* first = declaration.getAnyInitializer();
        Expr::EvalResult result;
        return first == nullptr || (!first->isValueDependent() && first->EvaluateAsInt(result, context_) &&
                                    result.Val.getInt().ule(1));
    }

    Variable* variable_for(const VarDecl& declaration) {
        Variable*& variable = variables_[declaration.getCanonicalDecl()];
        if (variable != nullptr)
            return variable;
        const QualType type = declaration.getType();
        const auto* owner = dyn_cast_or_null<FunctionDecl>(declaration.getParentFunctionOrMethod());
        const bool global = declaration.isFileVarDecl() || declaration.hasExternalStorage();
        const bool elsewhere = !llvm::all_of(declaration.redecls(), [&](const VarDecl* one) {
            return is_ours(one->getLocation());
        }) || declaration.hasDefinition() == VarDecl::DeclarationOnly;
        const bool plain = !type->isDependentType() && !type.isDestructedType() &&
                           !type->isVariablyModifiedType() && !declaration.hasAttr<CleanupAttr>() &&
                           !isa<DecompositionDecl>(declaration);
        return variable = &tree.variables.emplace_back(Variable{
                   .name = declaration.getNameAsString(),
                   .owner = owner != nullptr && !global ? function_for(*owner) : nullptr,
                   .type = type_of(type),
                   .line = position(declaration.getLocation()).first,
                   .column = position(declaration.getLocation()).second,
                   .lasting = declaration.hasGlobalStorage(),
                   .in_main_file = is_ours(declaration.getLocation()),
                   .parameter = isa<ParmVarDecl>(declaration) || declaration.isExceptionVariable(),
                   .constant = type.isConstant(context_),
                   .starts_above_one = global && !starts_as_truth_value(declaration),
                   .plain = plain,
                   .escapes = !plain || type->isReferenceType() || type.isVolatileQualified() ||
                              (global && (shared_ || elsewhere || declaration.isStaticDataMember()))});
    }

    // Code that is not analysed still tells which variables and functions it uses.
    void read_hidden(const Stmt* code) {
        if (code != nullptr)
            read(*code, &tree.nodes.emplace_back());
    }

    void read_function(const FunctionDecl& declaration) {
        for (const ParmVarDecl* parameter : declaration.parameters())
            if (!parameter->hasUninstantiatedDefaultArg() && !parameter->hasUnparsedDefaultArg())
                read_hidden(parameter->getInit());
        const Stmt* body = declaration.doesThisDeclarationHaveABody() ? declaration.getBody() : nullptr;
        if (body == nullptr || declaration.isDefaulted())
            return;
        const std::string name = "::" + declaration.getQualifiedNameAsString();
        const bool entry =
            !declaration.isCXXInstanceMember() && (name == entry_ || name.ends_with("::" + entry_));
        tree.defines_entry = tree.defines_entry || entry;
        if (const auto* constructor = dyn_cast<CXXConstructorDecl>(&declaration))
            for (const CXXCtorInitializer* initialiser : constructor->inits())
                read_hidden(initialiser->getInit());
        if (declaration.isTemplated() || !isa<CompoundStmt>(body) || !is_ours(body->getBeginLoc())) {
            close(declaration.getLocation(), declaration.isTemplated()
                                                 ? "a template's types are not known"
                                                 : "the function's body is not a plain block");
            return read_hidden(body);
        }
        Function& function = *function_for(declaration);
        function.body = read(*body, nullptr);
        function.entry = entry;
        const QualType result = declaration.getReturnType();
        function.returns_number = result->isBuiltinType() && result->isArithmeticType() &&
                                  declaration.getDeclaredReturnType()->getContainedAutoType() == nullptr;
        function.editable = !declaration.isConstexpr() && !body->getBeginLoc().isMacroID();
        if (!function.editable)
            close(declaration.getLocation(), declaration.isConstexpr() ? "a constexpr function must stay one"
                                                                       : "a macro writes the function");
        const StringRef text =
            tree.source.substr(function.body->begin, function.body->end - function.body->begin);
        function.names_types = text.contains("decltype") || text.contains("typeof");
    }

    void locate(Node& node, const Stmt& code) const {
        std::tie(node.line, node.column) = position(code.getBeginLoc());
        const CharSourceRange range = Lexer::makeFileCharRange(
            CharSourceRange::getTokenRange(code.getSourceRange()), sources_, context_.getLangOpts());
        if (range.isInvalid() || !sources_.isWrittenInMainFile(range.getBegin()))
            return;
        node.begin = sources_.getFileOffset(range.getBegin());
        node.end = sources_.getFileOffset(range.getEnd());
        node.text = tree.source.substr(node.begin, node.end - node.begin);
        node.spelled = true;
        for (std::size_t at = node.text.find('\n'); at != std::string_view::npos;
             at = node.text.find('\n', at + 1))
            node.spelled = node.spelled && !StringRef(node.text.substr(at)).ltrim().starts_with("#");
        // A macro may use its argument twice, or as text.
        const auto outermost = sources_.getExpansionRange(code.getSourceRange());
        node.editable = outermost.getBegin() == range.getBegin() &&
                        Lexer::getLocForEndOfToken(outermost.getEnd(), 0, sources_, context_.getLangOpts()) ==
                            range.getEnd();
    }

    // Clang leaves most statements' semicolons out of their ranges.
    void add_semicolon(Node& node) const {
        if (!node.editable || node.kind == Kind::block || node.kind == Kind::declaration ||
            node.kind == Kind::empty || node.kind == Kind::try_block)
            return;
        const Node* last = node.otherwise != nullptr ? node.otherwise : node.op == "do" ? nullptr : node.body;
        if (last != nullptr && last->editable) {
            node.end = last->end;
            return;
        }
        Token token;
        const SourceLocation after = sources_.getComposedLoc(sources_.getMainFileID(), node.end);
        node.editable = !Lexer::getRawToken(after, token, sources_, context_.getLangOpts(), true);
        for (; node.editable && token.is(tok::comment);)
            node.editable =
                !Lexer::getRawToken(token.getEndLoc(), token, sources_, context_.getLangOpts(), true);
        node.editable = node.editable && token.is(tok::semi);
        if (node.editable)
            node.end = sources_.getFileOffset(token.getEndLoc());
    }

    void describe_call(Node& node, const CallExpr& call) {
        const FunctionDecl* callee = call.getDirectCallee();
        const auto* method = dyn_cast_or_null<CXXMethodDecl>(callee);
        if (callee == nullptr || (method != nullptr && method->isVirtual()))
            return;
        node.op = callee->getNameAsString();
        node.callee = function_for(*callee);
        node.callee->referenced = true;
        if (callee->isNoReturn())
            node.library = Library::ends;
        else if (sources_.isInSystemHeader(callee->getLocation()) ||
                 (callee->getBuiltinID() != 0 && !callee->hasBody()))
            node.library = library_effect(call, *callee);
    }

    void describe(Node& node, const Expr& expression) {
        const QualType type = expression.getType();
        node.type = type_of(type);
        node.is_place = expression.isGLValue();
        if (expression.isInstantiationDependent() || type.isNull())
            return;
        if (node.type != transform::Type::other)
            node.bits = context_.getTypeSize(type);
        if (Expr::EvalResult result; node.type != transform::Type::other && expression.isPRValue() &&
                                     expression.EvaluateAsInt(result, context_))
            node.value = result.Val.getInt().tryExtValue();
        if (const auto* binary = dyn_cast<BinaryOperator>(&expression)) {
            node.op = binary->getOpcodeStr();
        } else if (const auto* unary = dyn_cast<UnaryOperator>(&expression)) {
            node.op = UnaryOperator::getOpcodeStr(unary->getOpcode());
        } else if (const auto* cast = dyn_cast<CastExpr>(&expression)) {
            node.op = cast->getCastKind() == CK_ToVoid               ? "discard"
                      : cast->getCastKind() == CK_FloatingToIntegral ? "truncate"
                                                                     : "";
        } else if (const auto* member = dyn_cast<MemberExpr>(&expression)) {
            // A reference or a static member lies outside its object.
            const auto* field = dyn_cast<FieldDecl>(member->getMemberDecl());
            node.op = member->isArrow()                                          ? "->"
                      : field != nullptr && !field->getType()->isReferenceType() ? "."
                                                                                 : "::";
        } else if (const auto* element = dyn_cast<ArraySubscriptExpr>(&expression)) {
            if (const auto* array =
                    context_.getAsConstantArrayType(element->getLHS()->IgnoreParenImpCasts()->getType()))
                node.extent = array->getSize().getSExtValue();
        } else if (const auto* call = dyn_cast<CallExpr>(&expression)) {
            describe_call(node, *call);
        } else if (const auto* made = dyn_cast<CXXConstructExpr>(&expression)) {
            node.library = made->getConstructor()->isTrivial() ? Library::measures : Library::reads;
        }
    }

    void name_declaration(Node& node, const ValueDecl* named) {
        if (const auto* variable = dyn_cast<VarDecl>(named))
            node.variable = variable_for(*variable);
        else if (const auto* function = dyn_cast<FunctionDecl>(named))
            function_for(*function)->referenced = true;
        else if (!isa<EnumConstantDecl>(named))
            node.kind = Kind::other;
    }

    void read_variables(Node& node, const DeclStmt& statement) {
        for (const Decl* declaration : statement.decls()) {
            Node& child = *node.children.emplace_back(&tree.nodes.emplace_back(Node{.parent = &node}));
            const auto* variable = dyn_cast<VarDecl>(declaration);
            if (variable == nullptr) {
                read_declaration(*declaration);
                continue;
            }
            child.kind = Kind::variable;
            child.variable = variable_for(*variable);
            if (variable->getInit() != nullptr)
                read(*variable->getInit(), &child);
        }
        for (const Stmt* size : statement.children())
            if (size != nullptr && llvm::any_of(statement.decls(), [](const Decl* one) {
                    const auto* value = dyn_cast<ValueDecl>(one);
                    return value == nullptr || value->getType()->isVariablyModifiedType();
                }))
                read_hidden(size);
    }

    static Node** role_of(Node& node, const Stmt& code, const Stmt* child) {
        const auto among = [&](const Stmt* condition, const Stmt* body, const Stmt* step = nullptr) {
            return child == condition ? &node.condition
                   : child == body    ? &node.body
                   : child == step    ? &node.step
                                      : &node.init;
        };
        if (const auto* branch = dyn_cast<IfStmt>(&code))
            return child == branch->getElse() ? &node.otherwise : among(branch->getCond(), branch->getThen());
        if (const auto* loop = dyn_cast<ForStmt>(&code))
            return among(loop->getCond(), loop->getBody(), loop->getInc());
        if (const auto* loop = dyn_cast<CXXForRangeStmt>(&code))
            return among(loop->getCond(), loop->getBody(), loop->getInc());
        if (const auto* loop = dyn_cast<WhileStmt>(&code))
            return among(loop->getCond(), loop->getBody());
        if (const auto* loop = dyn_cast<DoStmt>(&code))
            return among(loop->getCond(), loop->getBody());
        if (const auto* selection = dyn_cast<SwitchStmt>(&code))
            return among(selection->getCond(), selection->getBody());
        if (const auto* label = dyn_cast<SwitchCase>(&code))
            return among(nullptr, label->getSubStmt());
        return isa<LabelStmt>(code) ? &node.body : nullptr;
    }

    Node* read(const Stmt& code, Node* parent, Node** role = nullptr) {
        Node& node = tree.nodes.emplace_back(Node{.kind = kind_of(code), .parent = parent});
        if (parent != nullptr)
            parent->children.push_back(&node);
        if (role != nullptr)
            *role = &node;
        locate(node, code);
        if (const auto* expression = dyn_cast<Expr>(&code))
            describe(node, *expression);
        if (node.kind == Kind::loop)
            node.op = isa<ForStmt>(code)     ? "for"
                      : isa<DoStmt>(code)    ? "do"
                      : isa<WhileStmt>(code) ? "while"
                                             : "range";
        if (const auto* name = dyn_cast<DeclRefExpr>(&code))
            name_declaration(node, name->getDecl());
        if (isa<LambdaExpr>(code))
            close(code.getBeginLoc(), "a lambda is not analysed");

        if (const auto* declarations = dyn_cast<DeclStmt>(&code))
            read_variables(node, *declarations);
        else
            for (const Stmt* child : code.children())
                if (child != nullptr)
                    read(*child, &node, role_of(node, code, child));
        if (is_statement(node))
            add_semicolon(node);
        return &node;
    }
};

} // namespace

Tree read_tree(clang::ASTContext& context, const std::string& entry, bool shared) {
    TreeReader reader(context, entry, shared);
    for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls())
        reader.read_declaration(*declaration);
    find_escapes(reader.tree);
    return std::move(reader.tree);
}

} // namespace pest::transform
