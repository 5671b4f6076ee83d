#include "passes/common/float_constants.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;
using Kind = Expr::Kind;

/// The macros that C and OpenCL C share are literals without a value.
double value_of_literal(const Expr& literal) {
    static const std::map<std::string, double> macros{{"M_E", M_E},
                                                      {"M_LOG2E", M_LOG2E},
                                                      {"M_LOG10E", M_LOG10E},
                                                      {"M_LN2", M_LN2},
                                                      {"M_LN10", M_LN10},
                                                      {"M_PI", M_PI},
                                                      {"M_PI_2", M_PI_2},
                                                      {"M_PI_4", M_PI_4},
                                                      {"M_1_PI", M_1_PI},
                                                      {"M_2_PI", M_2_PI},
                                                      {"M_2_SQRTPI", M_2_SQRTPI},
                                                      {"M_SQRT2", M_SQRT2},
                                                      {"M_SQRT1_2", M_SQRT1_2},
                                                      {"FLT_MAX", FLT_MAX},
                                                      {"FLT_MIN", FLT_MIN},
                                                      {"FLT_EPSILON", FLT_EPSILON},
                                                      {"DBL_MAX", DBL_MAX},
                                                      {"DBL_MIN", DBL_MIN},
                                                      {"DBL_EPSILON", DBL_EPSILON}};
    const auto macro = macros.find(literal.text);
    return macro == macros.end() ? literal.real : macro->second;
}

std::optional<double> value_of_operation(const Expr& expr) {
    // The right operand first: a long sum is deep on its left.
    const std::optional<double> b = real_value(expr[1]);
    const std::optional<double> a = b ? real_value(expr[0]) : std::nullopt;
    if (!a || !b) return {};
    switch (expr.op) {
    case Op::Add: return *a + *b;
    case Op::Subtract: return *a - *b;
    case Op::Multiply: return *a * *b;
    case Op::Divide: return *a / *b;
    default: return {};
    }
}

std::optional<double> unrounded_value(const Expr& expr) {
    if (expr.is(Kind::Constant)) return real_value(expr.constant->value);
    if (expr.is(Kind::Paren) || expr.is(Op::Plus)) return real_value(expr[0]);
    if (expr.is(Op::Negate) && (expr.type->is_floating() || expr.type->is_signed())) {
        const std::optional<double> positive = real_value(expr[0]);
        if (!positive) return {};
        return expr.type->is_integer() ? 0 - *positive : -*positive;
    }
    if (expr.type->is_integer()) return ir::constant_value(expr);
    if (expr.is(Kind::Literal)) return value_of_literal(expr);
    if (expr.is(Kind::Cast)) return real_value(expr[0]);
    return expr.is(Kind::Binary) ? value_of_operation(expr) : std::nullopt;
}

Expr float_literal(const Expr& literal) {
    const auto value = static_cast<float>(value_of_literal(literal));
    Expr result = ir::floating(value, Scalar::Float);
    const bool is_named = literal.text.starts_with("M_");
    if (is_named || (std::isnormal(value) && std::strtof(literal.text.c_str(), nullptr) == value))
        result.text = literal.text + (is_named ? "_F" : "f");
    return result;
}

/// It has the same name, which assign_names changes if the double is needed too.
Expr float_twin(ir::Module& module, const ir::Constant& constant) {
    Expr value = nearest_float(module, constant.value);
    Expr named = ir::make(Kind::Constant, value.type);
    const auto known = std::ranges::find_if(module.constants, [&](const ir::Constant& other) {
        return other.name == constant.name && ir::same_expression(other.value, value);
    });
    named.constant =
        known != module.constants.end()
            ? &*known
            : &module.constants.emplace_back(ir::Constant{constant.name, std::move(value), constant.trivia});
    return named;
}

Expr with_float_parts(ir::Module& module, Expr expr) {
    const ir::TypeRef single = ir::scalar_type(Scalar::Float);
    if (expr.type->is(Scalar::Float)) return expr;
    if (expr.type->is_integer()) return ir::exactly(single, std::move(expr));
    if (expr.is(Kind::Literal)) return float_literal(expr);
    if (expr.is(Kind::Constant)) return float_twin(module, *expr.constant);
    if (expr.is(Kind::Cast)) return nearest_float(module, expr[0]);
    for (Expr& operand : expr.operands) operand = nearest_float(module, operand);
    expr.type = single;
    return expr;
}

bool has_names(const Expr& constant) {
    return ir::any_expr(constant, [](const Expr& part) { return part.constant || part.text.starts_with("M_"); });
}

/// As the user wrote an expression that has a real_value(), but for its casts.
std::string spelling_of(const Expr& constant) {
    static const std::map<Op, std::string> symbols{{Op::Add, "+"},    {Op::Subtract, "-"}, {Op::Multiply, "*"},
                                                   {Op::Divide, "/"}, {Op::Plus, "+"},     {Op::Negate, "-"}};
    if (constant.operands.empty()) return constant.constant ? constant.constant->name : constant.text;
    if (constant.is(Kind::Paren)) return "(" + spelling_of(constant[0]) + ")";
    if (!symbols.contains(constant.op)) return spelling_of(constant[0]);
    if (constant.is(Kind::Unary)) return symbols.at(constant.op) + spelling_of(constant[0]);
    return spelling_of(constant[0]) + " " + symbols.at(constant.op) + " " + spelling_of(constant[1]);
}

}  // namespace

Expr folded_float(const Expr& constant) {
    Expr result = ir::floating(static_cast<float>(real_value(constant).value_or(NAN)), Scalar::Float);
    Expr& digits = result.is(Op::Negate) ? result[0] : result;
    if (has_names(constant)) digits.text += " /* " + spelling_of(constant) + " */";
    return result;
}

std::optional<double> real_value(const Expr& expr) {
    if (!expr.type->is(ir::Type::Kind::Scalar)) return {};
    const std::optional<double> value = unrounded_value(expr);
    if (!value || std::isnan(*value)) return {};
    return expr.type->is(Scalar::Float) ? static_cast<float>(*value) : *value;
}

Expr nearest_float(ir::Module& module, const Expr& constant) {
    const auto wanted = static_cast<float>(real_value(constant).value_or(NAN));
    Expr result = with_float_parts(module, constant);
    const std::optional<double> value = real_value(result);
    // A driver may fuse a sum with a product in it.
    const bool is_sum = result.is(Op::Add) || result.is(Op::Subtract);
    const bool may_fuse = is_sum && constant.type->is(Scalar::Double) &&
                          std::ranges::any_of(result.operands, [](const Expr& side) { return is_product(side); });
    if (may_fuse || value != wanted || std::signbit(*value) != std::signbit(wanted)) result = folded_float(constant);
    result.where = constant.where;
    return result;
}

bool is_product(const Expr& expr) {
    if (expr.is(Kind::Constant)) return is_product(expr.constant->value);
    const bool passes_on = expr.is(Kind::Paren) || expr.is(Op::Negate) || expr.is(Op::Plus) ||
                           (expr.is(Kind::Cast) && ir::same_shape(*expr.type, *expr[0].type));
    return passes_on ? is_product(expr[0]) : expr.is(Op::Multiply) && expr.type->is_floating();
}

}  // namespace cu2cl::passes
