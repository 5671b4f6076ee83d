// Computes in float what gives the same bits there, so that a literal without its `f` costs no doubles.
//
//     float sum = 0.0;       ->  0.0f
//     y = x * 0.5;           ->  x * 0.5f        a double is so wide that one operation, rounded twice, is still right
//     y = 2.0 * x - 1.0;     ->  fma(2.0f, x, -1.0f)
//     if (x > 0.1)           ->  x >= 0.1f       0.1f is the next float above 0.1
//     y = x * 0.1;               stays: no float is 0.1
#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/float_constants.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using ir::Scalar;
using Kind = Expr::Kind;

bool is_double(const Expr& expr) { return expr.type->is(Scalar::Double); }
bool is_sum(Op op) { return op == Op::Add || op == Op::Subtract; }

bool calls(const Expr& expr, std::string_view names) {
    return expr.builtin && std::ranges::count(split(names), expr.builtin->name) > 0;
}

/// Its result is one of the values among its operands, but for the sign; so it commutes with rounding.
bool selects(const Expr& expr) {
    return expr.is(Kind::Paren) || expr.is(Kind::Conditional) || expr.is(Op::Negate) || expr.is(Op::Plus) ||
           calls(expr, "fabs abs copysign fmin fmax min max cu2cl_plain_fmin cu2cl_plain_fmax");
}

template <class Predicate>
bool all_values(const Expr& expr, const Predicate& holds) {
    return std::all_of(expr.operands.rbegin(), expr.operands.rend() - (expr.is(Kind::Conditional) ? 1 : 0), holds);
}

bool is_short_integer(const Expr& expr) {
    if (!expr.type->is_integer()) return false;
    if (expr.is(Kind::WorkItem)) return expr.query == ir::Query::LocalId || expr.query == ir::Query::LocalSize;
    const bool widens = expr.is(Kind::Paren) || (expr.is(Kind::Cast) && expr.type->is(Scalar::Int));
    return size_of(*expr.type) <= 2 || (widens && is_short_integer(expr[0]));
}

/// Whether a float holds every value that it can have.
bool is_float_valued(const Expr& expr) {
    if (expr.type->is(Scalar::Float) || is_short_integer(expr)) return true;
    if (const std::optional<double> value = real_value(expr)) return static_cast<float>(*value) == *value;
    const bool keeps_floats =
        expr.is(Kind::Cast) || selects(expr) || calls(expr, "floor ceil trunc round rint nearbyint fmod remainder");
    return is_double(expr) && keeps_floats && all_values(expr, is_float_valued);
}

/// From 2^-20 to 2^20, by which no integer leaves the floats' range, and no float a double's exact sums.
bool is_power_of_two(const Expr& expr) {
    int exponent = 0;
    return std::abs(std::frexp(real_value(expr).value_or(0), &exponent)) == 0.5 && std::abs(exponent - 1) <= 20;
}

/// An integer that a double holds exactly.
bool is_widened_word(const Expr& expr) {
    const Expr& bare = ir::without_parens(expr);
    return bare.is(Kind::Cast) && bare[0].type->is_integer() && size_of(*bare[0].type) <= 4;
}

bool scales_float(const Expr& expr) {
    const Expr& product = ir::without_parens(expr);
    return product.is(Op::Multiply) && std::ranges::any_of(product.operands, is_power_of_two) &&
           all_values(product, is_float_valued);
}

class Narrower {
public:
    explicit Narrower(ir::Module& module) : module_(module) {}

    void run(Expr& expr) {
        std::vector<bool> could_fuse;
        for (Expr& operand : expr.operands) {
            could_fuse.push_back(is_product(operand));
            run(operand);
        }
        narrow(expr);
        for (std::size_t i = 0; is_sum(expr.op) && i < std::min(could_fuse.size(), expr.operands.size()); ++i) {
            if (!could_fuse[i] && expr.type->is(Scalar::Float)) keep_rounded(expr[i]);
        }
    }

private:
    void narrow(Expr& expr) {
        if (expr.is(Kind::Cast) && expr.type->is(Scalar::Float) && is_double(expr[0]) && can_round(expr[0])) {
            expr = rounded(std::move(expr[0]));
        } else if (expr.is(Kind::Assign) && expr.op != Op::None && expr.type->is(Scalar::Float) && is_double(expr[1])) {
            if (!is_float_valued(expr[1]) || !rounds_correctly(expr)) return;
            expr[1] = rounded(std::move(expr[1]));
        } else if (expr.is(Kind::Binary) && ir::is_comparison(expr.op) && is_double(expr[0])) {
            narrow_comparison(expr);
        } else if (calls(expr, "cu2cl_saturate_int cu2cl_saturate_uint cu2cl_saturate_long cu2cl_saturate_ulong")) {
            const double value = is_double(expr[0]) ? real_value(expr[0]).value_or(-1) : -1;
            if (value >= 0 && value < 0x1p31) expr = ir::integer(static_cast<std::int64_t>(value), expr.type->scalar);
        }
    }

    void narrow_comparison(Expr& comparison) {
        for (int side = 0; side < 2 && !all_values(comparison, is_float_valued); ++side) {
            const std::optional<double> limit = real_value(comparison[side]);
            if (!limit || !is_float_valued(comparison[1 - side])) continue;
            const auto nearest = static_cast<float>(*limit);
            const Op op = comparison.op;
            // Some devices have no subnormal floats.
            if (op == Op::Equal || op == Op::NotEqual || std::fpclassify(nearest) == FP_SUBNORMAL) return;
            // No float lies between the two, so only a tie with the nearest is to be settled.
            const bool is_less = op == Op::Less || op == Op::LessEqual;
            const bool tie_holds = (side == 1 ? nearest < *limit : *limit < nearest) == is_less;
            comparison.op =
                is_less ? (tie_holds ? Op::LessEqual : Op::Less) : (tie_holds ? Op::GreaterEqual : Op::Greater);
            comparison[side] = rounded(std::move(comparison[side]));
        }
        if (!all_values(comparison, is_float_valued)) return;
        for (Expr& side : comparison.operands) side = rounded(std::move(side));
    }

    /// --use_fast_math makes the quotients and roots of floats approximate, but not those of doubles.
    bool rounds_correctly(const Expr& operation) const {
        if (operation.op == Op::Divide) return !module_.allows_fast_math || is_power_of_two(operation[1]);
        if (calls(operation, "sqrt fdivide")) return !module_.allows_fast_math;
        return is_sum(operation.op) || operation.op == Op::Multiply || calls(operation, "cu2cl_square");
    }

    /// Whether the same operations on floats give the float that is nearest to it.
    bool can_round(const Expr& expr) const {
        if (real_value(expr) || is_float_valued(expr) || is_widened_word(expr)) return true;
        if (!is_double(expr) || expr.is(Kind::Assign)) return false;
        if (selects(expr)) return all_values(expr, [&](const Expr& value) { return can_round(value); });
        if (!rounds_correctly(expr)) return false;
        const auto is_pair = [&](bool (*one)(const Expr&), bool (*other)(const Expr&)) {
            return (one(expr[0]) && other(expr[1])) || (expr.op != Op::Divide && one(expr[1]) && other(expr[0]));
        };
        if (all_values(expr, is_float_valued)) return true;
        if (is_sum(expr.op)) return is_pair(scales_float, is_float_valued);
        return expr.is(Kind::Binary) && is_pair(is_widened_word, is_power_of_two);
    }

    Expr rounded(Expr expr) {
        if (expr.type->is(Scalar::Float)) return expr;
        if (real_value(expr)) return nearest_float(module_, expr);
        if (expr.type->is_integer()) return ir::cast(single_, std::move(expr));
        if (expr.is(Kind::Cast)) return rounded(std::move(expr[0]));
        if (is_sum(expr.op) && !all_values(expr, is_float_valued)) return fused(std::move(expr));
        expr.type = single_;
        for (std::size_t i = expr.is(Kind::Conditional) ? 1 : 0; i < expr.operands.size(); ++i) {
            expr[i] = rounded(std::move(expr[i]));
            if (is_sum(expr.op)) keep_rounded(expr[i]);
        }
        if (expr.builtin) expr.builtin = builtins::find(expr.builtin->name, single_);
        return expr;
    }

    /// Of a sum with a product that scales_float().
    Expr fused(Expr sum) {
        const std::size_t side = is_float_valued(sum[0]) ? 1 : 0;
        const Expr& product = ir::without_parens(sum[side]);
        std::vector<Expr> terms{rounded(product[0]), rounded(product[1]), rounded(sum[1 - side])};
        Expr& subtracted = terms[side == 1 ? 0 : 2];
        if (sum.op == Op::Subtract) subtracted = ir::unary(Op::Negate, std::move(subtracted));
        return ir::call_builtin("fma", single_, std::move(terms));
    }

    /// A conversion stood between this operand and its sum, so the two were not fused.
    void keep_rounded(Expr& operand) {
        if (!module_.fuses_multiply_add || !is_product(operand)) return;
        if (real_value(operand)) {
            operand = folded_float(operand);
        } else if (operand.is(Kind::Paren)) {
            operand = Expr(std::move(operand[0]));
            keep_rounded(operand);
        } else if (operand.is(Op::Multiply)) {
            operand = ir::call_builtin("cu2cl_rounded_product", single_, std::move(operand.operands));
        } else if (!operand.operands.empty()) {
            keep_rounded(operand[0]);
        }
    }

    ir::Module& module_;
    const ir::TypeRef single_ = ir::scalar_type(Scalar::Float);
};

}  // namespace

void narrow_doubles(ir::Module& module) {
    Narrower narrower(module);
    // A named constant or a table may hold no call.
    const auto narrow_constant = [&](Expr& value) {
        ir::for_each_expr(value, [&](Expr& part) {
            if (part.type->is(Scalar::Float) && part.is(Kind::Cast) && is_double(part[0]) && real_value(part))
                part = nearest_float(module, part[0]);
        });
    };
    // By index, since the list grows.
    for (std::size_t i = 0, count = module.constants.size(); i < count; ++i) narrow_constant(module.constants[i].value);
    for (ir::Variable& variable : module.variables) {
        if (variable.initializer) narrow_constant(*variable.initializer);
    }
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_stmt(function->body, [&](ir::Stmt& stmt) {
            ir::for_each_own_expr(stmt, [&](Expr& full) { narrower.run(full); });
        });
    }
}

}  // namespace cu2cl::passes
