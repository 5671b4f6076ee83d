#include "writers/opencl/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"

namespace cu2cl::writers {
namespace {

using ir::Expr;
using ir::Op;
using Kind = Expr::Kind;

enum Precedence {
    Comma,
    Assignment,
    Choice,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Order,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix
};

struct Text {
    std::string text;
    Precedence precedence = Postfix;
};

struct Operator {
    const char* symbol;
    Precedence precedence;
};

const Operator& operator_for(Op op) {
    static const std::map<Op, Operator> operators{{Op::None, {"", Assignment}},
                                                  {Op::Plus, {"+", Prefix}},
                                                  {Op::Negate, {"-", Prefix}},
                                                  {Op::Not, {"!", Prefix}},
                                                  {Op::Complement, {"~", Prefix}},
                                                  {Op::PreIncrement, {"++", Prefix}},
                                                  {Op::PreDecrement, {"--", Prefix}},
                                                  {Op::PostIncrement, {"++", Postfix}},
                                                  {Op::PostDecrement, {"--", Postfix}},
                                                  {Op::Multiply, {"*", Product}},
                                                  {Op::Divide, {"/", Product}},
                                                  {Op::Remainder, {"%", Product}},
                                                  {Op::Add, {"+", Sum}},
                                                  {Op::Subtract, {"-", Sum}},
                                                  {Op::ShiftLeft, {"<<", Shift}},
                                                  {Op::ShiftRight, {">>", Shift}},
                                                  {Op::Less, {"<", Order}},
                                                  {Op::Greater, {">", Order}},
                                                  {Op::LessEqual, {"<=", Order}},
                                                  {Op::GreaterEqual, {">=", Order}},
                                                  {Op::Equal, {"==", Equality}},
                                                  {Op::NotEqual, {"!=", Equality}},
                                                  {Op::BitAnd, {"&", BitAnd}},
                                                  {Op::BitXor, {"^", BitXor}},
                                                  {Op::BitOr, {"|", BitOr}},
                                                  {Op::And, {"&&", And}},
                                                  {Op::Or, {"||", Or}},
                                                  {Op::Comma, {",", Comma}}};
    return operators.at(op);
}

std::string qualifiers(const ir::Type& type, ir::Space home) {
    std::string out;
    if (home == ir::Space::Any) {
        out = "CU2CL_ANY ";
    } else if (home != ir::Space::Private && home != ir::Space::Unknown) {
        out = fmt::format("__{} ", ir::name_of(home));
    }
    if (type.is_const && home != ir::Space::Constant) out += "const ";
    if (type.is_volatile) out += "volatile ";
    if (type.is_restrict) out += "restrict ";
    return out;
}

Text text_of(const Expr& expr);

std::string at_least(Precedence needed, const Expr& expr) {
    Text inner = text_of(expr);
    return inner.precedence < needed ? "(" + inner.text + ")" : std::move(inner.text);
}

std::string list_of(const std::vector<Expr>& operands, std::string (*spell_one)(const Expr&)) {
    std::vector<std::string> items;
    items.reserve(operands.size());
    for (const Expr& operand : operands) items.push_back(spell_one(operand));
    return join(items, ", ");
}

/// Where commas already set it apart, the user's parentheses round it stay only if they were written.
std::string spell_argument(const Expr& expr) { return at_least(Assignment, expr); }

Text prefixed(const std::string& symbol, const Expr& operand) {
    const std::string inner = at_least(Prefix, operand);
    const bool would_merge =
        symbol.back() == inner.front() && std::string_view("+-&").find(inner.front()) != std::string_view::npos;
    return {would_merge ? symbol + "(" + inner + ")" : symbol + inner, Prefix};
}

Text binary(const Expr& expr) {
    const Operator& info = operator_for(expr.op);
    // Compilers warn of these mixtures, and readers stumble over them.
    const auto operand = [&](const Expr& side, Precedence needed) {
        Text inner = text_of(side);
        const bool mixes_bits = info.precedence >= BitOr && info.precedence <= BitAnd &&
                                inner.precedence != info.precedence && inner.precedence < Product;
        const bool is_unclear = mixes_bits || (info.precedence == Or && inner.precedence == And) ||
                                (info.precedence == Shift && inner.precedence == Sum);
        return inner.precedence < needed || is_unclear ? "(" + inner.text + ")" : std::move(inner.text);
    };
    return {fmt::format("{}{}{} {}", operand(expr[0], info.precedence), expr.op == Op::Comma ? "" : " ", info.symbol,
                        operand(expr[1], static_cast<Precedence>(info.precedence + 1))),
            info.precedence};
}

Precedence precedence_of_pattern(std::string_view pattern) {
    int depth = 0;
    for (const char c : pattern) {
        depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
        if (c == ' ' && depth == 0) return Assignment;
    }
    return pattern.front() == '(' || pattern.front() == '*' ? Prefix : Postfix;
}

Text builtin(const Expr& call) {
    const std::string pattern = builtins::pattern_for(call);
    std::string out;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '$' && pattern[i] != '@') {
            out += pattern[i];
            continue;
        }
        // `$*`, in the rows of inline PTX, is all of them.
        if (pattern[++i] == '*') {
            for (const Expr& argument : call.operands)
                out += (out.ends_with('(') ? "" : ", ") + at_least(Assignment, argument);
            continue;
        }
        const auto position = static_cast<std::size_t>(pattern[i] - '0');
        // In a listing from before Stage::CompleteCalls.
        if (position >= call.operands.size()) {
            out += "...";
            continue;
        }
        const Expr& argument = call[position];
        const char next = i + 1 < pattern.size() ? pattern[i + 1] : '\0';
        const bool stands_alone = (out.ends_with('(') || out.ends_with(", ")) && (next == ',' || next == ')');
        if (out == "*") {
            out = text_of(ir::deref(argument)).text;
        } else if (out.ends_with('-')) {
            out.pop_back();
            out += prefixed("-", argument).text;
        } else {
            out += at_least(stands_alone ? Assignment : next == '.' ? Postfix : Prefix, argument);
        }
    }
    return {out, precedence_of_pattern(pattern)};
}

Text member(const Expr& object, const std::string& name) {
    if (object.is(Kind::Deref)) return {at_least(Postfix, object[0]) + "->" + name};
    return {at_least(Postfix, object) + "." + name};
}

Text text_of(const Expr& expr) {
    static constexpr std::array queries{"get_local_id",   "get_group_id",  "get_local_size",
                                        "get_num_groups", "get_global_id", "get_global_size"};
    switch (expr.kind) {
    case Kind::Literal: return {expr.text};
    case Kind::String: return {string_literal(expr.text)};
    case Kind::Constant: return {expr.constant->name};
    case Kind::Variable: return {expr.variable->name};
    case Kind::WorkItem:
        return {fmt::format("{}{}({})", expr.implicit ? "" : "(uint)", queries.at(static_cast<std::size_t>(expr.query)),
                            expr.integer),
                expr.implicit ? Postfix : Prefix};
    case Kind::SizeOf: return {"sizeof(" + spell_declaration(*expr.subject, "") + ")"};
    case Kind::Paren: return {"(" + spell(expr[0]) + ")"};
    case Kind::Unary: {
        const Operator& info = operator_for(expr.op);
        return info.precedence == Prefix ? prefixed(info.symbol, expr[0])
                                         : Text{at_least(Postfix, expr[0]) + info.symbol};
    }
    case Kind::Binary: return binary(expr);
    case Kind::Assign:
        return {fmt::format("{} {}= {}", at_least(Prefix, expr[0]), operator_for(expr.op).symbol,
                            at_least(Assignment, expr[1])),
                Assignment};
    case Kind::Conditional:
        return {fmt::format("{} ? {} : {}", at_least(Or, expr[0]), at_least(Or, expr[1]), at_least(Choice, expr[2])),
                Choice};
    case Kind::Cast:
        return expr.implicit ? text_of(expr[0]) : prefixed("(" + spell_declaration(*expr.type, "") + ")", expr[0]);
    case Kind::Decay: return text_of(expr[0]);
    case Kind::AddressOf: return prefixed("&", expr[0]);
    case Kind::Deref: return prefixed("*", expr[0]);
    case Kind::Index: return {at_least(Postfix, expr[0]) + "[" + spell(expr[1]) + "]"};
    case Kind::Member: return member(expr[0], expr.field->name);
    // Not every compiler takes `->` on a pointer to a vector.
    case Kind::Lane: return {at_least(Postfix, expr[0]) + "." + "xyzw"[expr.integer]};
    case Kind::Aggregate: {
        const std::string type = "(" + spell_declaration(*expr.type, "") + ")";
        if (!expr.type->is(ir::Type::Kind::Vector)) return {type + spell_initializer(expr)};
        return {type + "(" + (expr.operands.empty() ? "0" : list_of(expr.operands, spell_argument)) + ")", Prefix};
    }
    case Kind::Call: return {expr.callee->name + "(" + list_of(expr.operands, spell_argument) + ")"};
    case Kind::Builtin: return builtin(expr);
    case Kind::Log:
        return {(expr.text.empty() ? "printf" : expr.text) + "(" + list_of(expr.operands, spell_argument) + ")"};
    }
    throw InternalError("an expression of no kind");
}

}  // namespace

std::string aliased_name(const ir::Type& type) { return "aliased_" + ir::word_for(type); }

std::string spell_declaration(const ir::Type& type, const std::string& name, ir::Space home) {
    if (type.is_array()) {
        const std::string inner = name.starts_with('*') ? "(" + replace_all(name, "* ", "*") + ")" : name;
        const std::string bound = type.bound ? spell(*type.bound) : type.count > 0 ? std::to_string(type.count) : "";
        return spell_declaration(*type.element, inner + "[" + bound + "]", home);
    }
    if (type.is_pointer()) {
        std::string inner = qualifiers(type, home);
        if (name.empty() || name.starts_with('*')) inner.erase(inner.find_last_not_of(' ') + 1);
        inner += name;
        return spell_declaration(*type.element, inner.empty() || inner.starts_with('*') ? "*" + inner : "* " + inner,
                                 type.space);
    }
    std::string base = ir::word_for(type);
    if (type.is(ir::Type::Kind::Address)) base = size_of(type) == 8 ? "cu2cl_address" : "cu2cl_address32";
    if (type.may_alias) base = aliased_name(type);
    if (type.alias) base = type.alias->name;
    return qualifiers(type, home) + base + (name.empty() || name.starts_with('*') ? "" : " ") + name;
}

std::string spell(const Expr& expr) { return text_of(expr).text; }

std::string spell_term(const Expr& expr) { return at_least(Postfix, expr); }

std::string spell_initializer(const Expr& expr) {
    if (!expr.is(Kind::Aggregate) || expr.type->is(ir::Type::Kind::Vector)) return spell_argument(expr);
    if (expr.operands.empty()) {
        const ir::TypeRef& first = expr.type->is_array() ? expr.type->element : expr.type->record->fields.at(0)->type;
        return "{" + (first->is(ir::Type::Kind::Scalar) ? "0" : spell_initializer(ir::zero(first))) + "}";
    }
    // Such a struct has padding on a 32-bit device, which a plain list would run into.
    const auto is_pointer_array = [](const auto& field) {
        return field->type->is_array() && ir::innermost(field->type)->is_pointer();
    };
    const ir::Record* record = expr.type->is_record() && !expr.field ? expr.type->record : nullptr;
    if (record && record->is_parameter && std::ranges::any_of(record->fields, is_pointer_array)) {
        std::vector<std::string> items;
        items.reserve(expr.operands.size());
        for (std::size_t i = 0; i < expr.operands.size(); ++i) {
            items.push_back("." + record->fields[i]->name + " = " + spell_initializer(expr[i]));
        }
        return "{" + join(items, ", ") + "}";
    }
    return "{" + (expr.field ? "." + expr.field->name + " = " : "") + list_of(expr.operands, spell_initializer) + "}";
}

}  // namespace cu2cl::writers
