#include "passes/loops/thread_limit.hpp"

#include "analysis/variables.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;

constexpr std::int64_t most_threads = 1024;

bool is_word(const ir::Type& type) { return type.is_integer() && size_of(type) == 4; }

/// Looks through variables, and through conversions that keep a thread's index, or a truth, as it is.
const Expr& origin_of(const Expr& expr, const KnownValues& known) {
    const bool keeps_value = expr.is(Expr::Kind::Cast) && is_word(*expr.type) && expr[0].type->is_integer();
    if (expr.is(Expr::Kind::Paren) || keeps_value) return origin_of(expr[0], known);
    const Expr* definition = expr.variable ? known.definition_of(expr.variable) : nullptr;
    return definition && ir::same_shape(*definition->type, *expr.type) ? origin_of(*definition, known) : expr;
}

/// The n for which `expr` is threadIdx.x / n; zero if there is none.
std::int64_t divisor_in(const Expr& expr, const KnownValues& known) {
    const Expr& value = origin_of(expr, known);
    if (value.is(Expr::Kind::WorkItem)) return value.query == ir::Query::LocalId && value.integer == 0 ? 1 : 0;
    if (!value.is(Op::Divide) && !value.is(Op::ShiftRight)) return 0;
    const std::int64_t right = ir::constant_value(value[1]).value_or(0);
    if (right <= 0 || right > (value.is(Op::Divide) ? most_threads : 10) || !is_word(*value.type)) return 0;
    const std::int64_t divisor = divisor_in(value[0], known) * (value.is(Op::Divide) ? right : 1L << right);
    return divisor <= most_threads ? divisor : 0;
}

/// For `small < large`, or `<=`.
std::optional<Expr> limit_from(const Expr& small, const Expr& large, bool may_be_equal, const KnownValues& known) {
    const std::int64_t divisor = divisor_in(small, known);
    if (divisor == 0 || !is_word(*large.type) || !known.is_per_block(large) || ir::any_expr(large, analysis::may_trap))
        return {};
    Expr limit = ir::cast(ir::scalar_type(ir::Scalar::Long), ir::exactly(large.type, large));
    if (may_be_equal) limit = ir::binary(Op::Add, std::move(limit), ir::integer(1));
    return divisor == 1 ? limit : ir::binary(Op::Multiply, std::move(limit), ir::integer(divisor));
}

}  // namespace

std::optional<Expr> thread_limit(const Expr& condition, const KnownValues& known) {
    const Expr& test = origin_of(condition, known);
    if (ir::has_side_effects(test)) return {};
    if (test.is(Op::And)) {
        std::optional<Expr> limit = thread_limit(test[0], known);
        return limit ? limit : thread_limit(test[1], known);
    }
    if (test.is(Op::Less) || test.is(Op::LessEqual) || test.is(Op::Equal))
        return limit_from(test[0], test[1], !test.is(Op::Less), known);
    if (test.is(Op::Greater) || test.is(Op::GreaterEqual))
        return limit_from(test[1], test[0], test.is(Op::GreaterEqual), known);
    return {};
}

bool is_same_in_warp(const Expr& condition, const KnownValues& known) {
    constexpr std::int64_t warp_size = 32;
    const Expr& test = origin_of(condition, known);
    const std::int64_t divisor = ir::is_comparison(test.op) ? divisor_in(test[0], known) : 0;
    if (divisor == 0 || !known.is_per_block(test[1])) return false;
    const bool is_at_edge = (test.is(Op::Less) || test.is(Op::GreaterEqual)) &&
                            divisor * ir::constant_value(test[1]).value_or(1) % warp_size == 0;
    return divisor % warp_size == 0 || is_at_edge;
}

ir::ThreadStride thread_stride(const Expr& condition, const KnownValues& known) {
    const Expr& test = origin_of(condition, known);
    if (ir::has_side_effects(test)) return {};
    if (test.is(Op::And)) {
        const ir::ThreadStride stride = thread_stride(test[0], known);
        return stride.step != 1 ? stride : thread_stride(test[1], known);
    }
    if (!test.is(Op::Equal)) return {};
    const Expr& rest = origin_of(test[0], known);
    if ((!rest.is(Op::Remainder) && !rest.is(Op::BitAnd)) || divisor_in(rest[0], known) != 1) return {};
    const std::int64_t first = ir::constant_value(test[1]).value_or(-1);
    const std::int64_t step = ir::constant_value(rest[1]).value_or(0) + (rest.is(Op::BitAnd) ? 1 : 0);
    const bool is_plain = step > 1 && step <= most_threads && (step & (step - 1)) == 0;
    return is_plain && first >= 0 && first < step ? ir::ThreadStride{first, step} : ir::ThreadStride{};
}

}  // namespace cu2cl::passes
