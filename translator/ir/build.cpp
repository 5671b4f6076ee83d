#include "ir/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"

namespace cu2cl::ir {
namespace {

using Kind = Expr::Kind;

/// Avoids the copies of an initializer list, which would make deep expressions quadratic.
template <class... Operands>
Expr node(Kind kind, TypeRef type, Operands&&... operands) {
    std::vector<Expr> list;
    (list.push_back(std::forward<Operands>(operands)), ...);
    return make(kind, std::move(type), std::move(list));
}

Expr literal(TypeRef type, std::string text) {
    Expr expr = make(Kind::Literal, std::move(type));
    expr.text = std::move(text);
    return expr;
}

/// A part of a const or volatile object is const or volatile too.
TypeRef part_of(const Type& whole, const TypeRef& part) {
    if (part->is_array()) return with_element(part, part_of(whole, part->element));
    if (!whole.is_const && !whole.is_volatile) return part;
    return modified(part, [&](Type& type) {
        type.is_const |= whole.is_const;
        type.is_volatile |= whole.is_volatile;
    });
}

/// The literal of `type` with the value of `operand`, where that is a plain integer literal that fits.
std::optional<Expr> retyped_literal(const Type& type, const Expr& operand) {
    const bool negated = operand.is(Op::Negate) && operand.type->is_signed();
    const Expr& digits = negated ? operand[0] : operand;
    if (!digits.is(Kind::Literal) || !digits.type->is_integer()) return {};
    if (digits.integer < 0 || digits.integer > (1 << 24)) return {};
    const std::int64_t value = negated ? -digits.integer : digits.integer;
    if (type.is_floating()) return floating(static_cast<double>(value), type.scalar);
    const bool is_decimal = digits.text.find_first_of("xX'") == std::string::npos;
    if (is_decimal && size_of(type) >= 4 && (value >= 0 || type.is_signed())) return integer(value, type.scalar);
    return {};
}

bool has_device_width(const Expr& expr) {
    if (expr.is(Kind::Constant)) return has_device_width(expr.constant->value);
    if (expr.is(Kind::SizeOf) || (expr.is(Op::Subtract) && expr[1].type->is_pointer())) return true;
    const bool passes_on = expr.is(Kind::Paren) || expr.is(Kind::Binary) || expr.is(Kind::Conditional) ||
                           (expr.is(Kind::Cast) && expr.implicit);
    return passes_on && expr.type->is_integer() && size_of(*expr.type) == 8 &&
           std::ranges::any_of(expr.operands, has_device_width);
}

/// A constant that 32 bits hold, signed or not.
bool is_small_size(const Expr& expr) {
    const Expr& bare = as_printed(expr);
    if (bare.is(Op::Divide) || bare.is(Op::Remainder)) return is_small_size(bare[0]) && is_small_size(bare[1]);
    return constant_value(bare).has_value() || (bare.is(Kind::Constant) && is_small_size(bare.constant->value));
}

}  // namespace

Expr with_host_widths(Expr operation) {
    const bool is_plain_store = operation.is(Kind::Assign) && operation.op == Op::None;
    const bool moves_pointer = operation[0].type->is_pointer() || operation.type->is_pointer();
    if (is_plain_store || moves_pointer || operation.is(Op::Comma) || is_small_size(operation)) return operation;
    const bool has_long = std::ranges::any_of(operation.operands,
                                              [](const Expr& side) { return as_printed(side).type->is(Scalar::Long); });
    for (Expr& operand : operation.operands) {
        // A negative int is above any small size, in 32 bits as in 64.
        const bool is_harmless = is_comparison(operation.op) && is_small_size(operand) && !has_long;
        const TypeRef wide = scalar_type(operand.type->scalar);
        if (has_device_width(operand) && !is_harmless) operand = cast(wide, std::move(operand));
    }
    return operation;
}

Expr make(Kind kind, TypeRef type, std::vector<Expr> operands) {
    Expr expr;
    expr.kind = kind;
    expr.type = std::move(type);
    expr.operands = std::move(operands);
    if (!expr.operands.empty()) expr.where = expr[0].where;
    return expr;
}

Expr integer(std::int64_t value, Scalar scalar) {
    const TypeRef type = scalar_type(scalar);
    if (scalar == Scalar::Bool) return boolean(value != 0);
    if (size_of(*type) < 4) return implicit_cast(type, integer(value));
    std::string text;
    if (scalar == Scalar::UInt) {
        text = fmt::format("{}u", static_cast<std::uint32_t>(value));
    } else if (scalar == Scalar::ULong) {
        text = fmt::format("{}UL", static_cast<std::uint64_t>(value));
    } else if (scalar == Scalar::Int && value == std::numeric_limits<std::int32_t>::min()) {
        text = "INT_MIN";
    } else if (value == std::numeric_limits<std::int64_t>::min()) {
        text = "LONG_MIN";
    } else if (value < 0) {
        return unary(Op::Negate, integer(-value, scalar));
    } else {
        text = fmt::format("{}{}", value, scalar == Scalar::Long ? "L" : "");
    }
    Expr expr = literal(type, std::move(text));
    expr.integer = value;
    return expr;
}

Expr boolean(bool value) {
    Expr expr = literal(scalar_type(Scalar::Bool), value ? "true" : "false");
    expr.integer = value ? 1 : 0;
    return expr;
}

Expr floating(double value, Scalar scalar) {
    const TypeRef type = scalar_type(scalar);
    const bool is_float = scalar == Scalar::Float;
    if (!std::isnan(value) && std::signbit(value)) return unary(Op::Negate, floating(-value, scalar));
    if (!std::isfinite(value)) {
        Expr named = literal(scalar_type(Scalar::Float), std::isnan(value) ? "NAN" : "INFINITY");
        named.real = value;
        return is_float ? named : cast(type, std::move(named));
    }
    std::string text = is_float ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    Expr number = literal(type, is_float ? text + "f" : text);
    number.real = value;
    return number;
}

Expr string(std::string bytes) {
    const TypeRef character = modified(scalar_type(Scalar::Char), [](Type& type) { type.is_const = true; });
    Expr expr = make(Kind::String, array_of(character, bytes.size() + 1));
    expr.text = std::move(bytes);
    return expr;
}

Expr zero(const TypeRef& type) {
    if (type->is_floating()) return floating(0, type->scalar);
    if (type->is_integer()) return integer(0, type->scalar);
    if (type->is_pointer() || type->is(Type::Kind::Address)) return literal(unqualified(type), "0");
    return make(Kind::Aggregate, unqualified(type));
}

Expr reference(Variable* variable) {
    Expr expr = make(Kind::Variable, variable->type);
    expr.variable = variable;
    return expr;
}

Expr work_item(Query query, int dimension) {
    Expr expr = make(Kind::WorkItem, scalar_type(Scalar::UInt));
    expr.query = query;
    expr.integer = dimension;
    return expr;
}

Expr unary(Op op, Expr operand) {
    const TypeRef type = op == Op::Not ? scalar_type(Scalar::Bool) : unqualified(operand.type);
    Expr expr = node(Kind::Unary, type, std::move(operand));
    expr.op = op;
    return expr;
}

Expr binary(Op op, Expr left, Expr right) {
    TypeRef type = unqualified(op == Op::Comma ? right.type : left.type);
    if (is_comparison(op) || op == Op::And || op == Op::Or) type = scalar_type(Scalar::Bool);
    Expr expr = node(Kind::Binary, type, std::move(left), std::move(right));
    expr.op = op;
    return expr;
}

Expr assign(Expr target, Expr value, Op op) {
    const TypeRef type = unqualified(target.type);
    Expr expr = node(Kind::Assign, type, std::move(target), std::move(value));
    expr.op = op;
    return expr;
}

Expr conditional(Expr condition, Expr then, Expr otherwise) {
    const TypeRef type = unqualified(then.type);
    return node(Kind::Conditional, type, std::move(condition), std::move(then), std::move(otherwise));
}

Expr logical_not(Expr condition) {
    if (condition.is(Op::Not)) return std::move(condition[0]);
    return unary(Op::Not, std::move(condition));
}

Expr sequence(Expr first, Expr then, bool as_place) {
    Expr both = binary(Op::Comma, std::move(first), as_place ? address_of(std::move(then)) : std::move(then));
    both.implicit = true;
    return as_place ? deref(std::move(both)) : both;
}

Expr cast(const TypeRef& type, Expr operand) { return node(Kind::Cast, unqualified(type), std::move(operand)); }

Expr implicit_cast(const TypeRef& type, Expr operand) {
    if (same_shape(*type, *operand.type)) return operand;
    Expr expr = cast(type, std::move(operand));
    expr.implicit = true;
    return expr;
}

Expr exactly(const TypeRef& type, Expr operand) {
    if (!type->is(Type::Kind::Scalar)) return operand;
    if (operand.is(Kind::Paren)) return exactly(type, std::move(operand[0]));
    const bool is_unprinted_cast = operand.is(Kind::Cast) && operand.implicit && same_shape(*type, *operand.type);
    if (is_unprinted_cast) operand = Expr(std::move(operand[0]));
    // In C, a conditional, a character and an enumerator are at least as wide as int, and sizeof may be narrower.
    const bool is_promoted = size_of(*type) < 4 && !is_place(operand) && !operand.is(Kind::Cast);
    const bool has_size_t = operand.is(Kind::SizeOf);
    if (same_shape(*type, *operand.type) && !is_promoted && !has_size_t) return operand;
    if (std::optional<Expr> retyped = retyped_literal(*type, operand)) return *std::move(retyped);
    return cast(scalar_type(type->scalar), std::move(operand));
}

Expr address_of(Expr place) {
    if (place.is(Kind::Paren)) return address_of(std::move(place[0]));
    if (place.is(Kind::Deref)) return std::move(place[0]);
    const TypeRef type = pointer_to(place.type, space_of_place(place));
    if (!place.is(Kind::Lane)) return node(Kind::AddressOf, type, std::move(place));

    // OpenCL C has no address of a lane.
    const std::int64_t position = place.integer;
    Expr first = cast(type, address_of(std::move(place[0])));
    return position == 0 ? first : binary(Op::Add, std::move(first), integer(position));
}

Expr deref(Expr pointer) {
    if (pointer.is(Kind::AddressOf)) return std::move(pointer[0]);
    const TypeRef type = pointer.type->element;
    return node(Kind::Deref, type, std::move(pointer));
}

Expr decay(Expr array) {
    const TypeRef type = pointer_to(array.type->element, space_of_place(array));
    return node(Kind::Decay, type, std::move(array));
}

Expr index(Expr pointer, Expr position) {
    const TypeRef type = pointer.type->element;
    return node(Kind::Index, type, std::move(pointer), std::move(position));
}

Expr member(Expr record, Field* field) {
    const TypeRef type = part_of(*record.type, field->type);
    Expr expr = node(Kind::Member, type, std::move(record));
    expr.field = field;
    return expr;
}

Expr lane(Expr vector, int position) {
    const TypeRef type = part_of(*vector.type, scalar_type(vector.type->scalar));
    Expr expr = node(Kind::Lane, type, std::move(vector));
    expr.integer = position;
    return expr;
}

Expr call(Function* callee, std::vector<Expr> arguments) {
    Expr expr = make(Kind::Call, callee->result, std::move(arguments));
    expr.callee = callee;
    return expr;
}

Expr call_builtin(builtins::Id id, TypeRef result, std::vector<Expr> arguments) {
    Expr expr = make(Kind::Builtin, std::move(result), std::move(arguments));
    expr.builtin = builtins::find(id, builtins::subject_of(expr));
    if (!expr.builtin) throw InternalError(fmt::format("no built-in number {}", static_cast<int>(id)));
    return expr;
}

Expr call_builtin(std::string_view name, TypeRef result, std::vector<Expr> arguments) {
    Expr expr = make(Kind::Builtin, std::move(result), std::move(arguments));
    expr.builtin = builtins::find(name, builtins::subject_of(expr));
    if (!expr.builtin) throw InternalError(fmt::format("no built-in '{}'", name));
    return expr;
}

Stmt make(Stmt::Kind kind, std::optional<Expr> value, Block body) {
    Stmt stmt;
    stmt.kind = kind;
    if (value) stmt.where = value->where;
    stmt.value = std::move(value);
    stmt.body = std::move(body);
    return stmt;
}

void append(Block& block, Block more) {
    block.insert(block.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

Stmt statement(Expr expr) { return make(Stmt::Kind::Expression, std::move(expr)); }

Stmt declare(Variable* variable, std::optional<Expr> initializer) {
    Stmt stmt = make(Stmt::Kind::Declaration);
    stmt.where = variable->where;
    stmt.declarators.push_back({variable, std::move(initializer)});
    return stmt;
}

Block store(Module& module, const Expr& place, Expr value) {
    if (!place.type->is_array()) return {statement(assign(place, std::move(value)))};

    const bool is_list = value.is(Kind::Aggregate);
    const auto listed = static_cast<std::int64_t>(is_list ? value.operands.size() : 0);
    const auto count = static_cast<std::int64_t>(place.type->count);
    Block out;
    for (std::int64_t i = 0; i < listed; ++i) {
        for (Stmt& stmt : store(module, index(decay(place), integer(i)), std::move(value[i]))) {
            out.push_back(std::move(stmt));
        }
    }
    if (listed == count) return out;

    Variable* counter = module.add_variable("i", scalar_type(Scalar::Int));
    Expr rest = is_list ? zero(place.type->element) : index(decay(std::move(value)), reference(counter));
    Stmt loop = make(Stmt::Kind::For, binary(Op::Less, reference(counter), integer(count)),
                     store(module, index(decay(place), reference(counter)), std::move(rest)));
    loop.init.push_back(declare(counter, integer(listed)));
    loop.step = unary(Op::PostIncrement, reference(counter));
    out.push_back(std::move(loop));
    return out;
}

Stmt if_then(Expr condition, Block body) {
    Stmt stmt = make(Stmt::Kind::If, std::move(condition), std::move(body));
    stmt.braced = stmt.body.size() != 1 || !stmt.body[0].body.empty();
    stmt.same_line = true;
    return stmt;
}

}  // namespace cu2cl::ir
