#include "analysis/counted_values.hpp"

#include "ir/query.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Op;

constexpr std::size_t most_rounds = 6;

std::optional<std::int64_t> apply(Op op, std::int64_t left, std::int64_t right) {
    constexpr std::int64_t largest = 1 << 20;
    if (left < 0 || left > largest || right < 0 || right > largest) return {};
    switch (op) {
    case Op::None: return right;
    case Op::PreIncrement:
    case Op::PostIncrement:
    case Op::Add: return left + right;
    case Op::PreDecrement:
    case Op::PostDecrement:
    case Op::Subtract: return left >= right ? std::optional(left - right) : std::nullopt;
    case Op::Multiply: return left * right <= largest ? std::optional(left * right) : std::nullopt;
    case Op::Divide: return right != 0 ? std::optional(left / right) : std::nullopt;
    case Op::ShiftLeft: return right <= 10 ? std::optional(left << right) : std::nullopt;
    case Op::ShiftRight: return right < 32 ? std::optional(left >> right) : std::nullopt;
    case Op::Less: return left < right;
    case Op::LessEqual: return left <= right;
    case Op::Greater: return left > right;
    case Op::GreaterEqual: return left >= right;
    case Op::NotEqual: return left != right;
    default: return {};
    }
}

}  // namespace

std::optional<std::int64_t> evaluate(const Expr& whole, const Definitions& definitions, const ir::Variable* counter,
                                     std::int64_t count) {
    const Expr& expr = definitions.origin_of(whole);
    if (counter && expr.variable == counter) return count;
    if (!expr.is(Expr::Kind::Binary)) return ir::constant_value(expr);
    const std::optional<std::int64_t> left = evaluate(expr[0], definitions, counter, count);
    const std::optional<std::int64_t> right = evaluate(expr[1], definitions, counter, count);
    return left && right ? apply(expr.op, *left, *right) : std::nullopt;
}

std::vector<std::int64_t> counted_values(const ir::Stmt& loop, const Definitions& definitions) {
    if (!loop.value || !loop.step || loop.init.empty() || loop.init[0].declarators.size() != 1) return {};
    const auto& [counter, first] = loop.init[0].declarators[0];
    const Expr& step = *loop.step;
    if (!ir::is_write(step) || step[0].variable != counter || size_of(*counter->type) < 4) return {};
    const Expr& test = ir::as_printed(loop.value->is(Op::And) ? (*loop.value)[1] : *loop.value);
    std::vector<std::int64_t> values;
    std::optional<std::int64_t> value = first ? evaluate(*first, definitions, nullptr, 0) : std::nullopt;
    while (value && values.size() <= most_rounds) {
        const std::optional<std::int64_t> goes_on = evaluate(test, definitions, counter, *value);
        if (goes_on == 0) return values;
        if (!goes_on) break;
        values.push_back(*value);
        const std::optional<std::int64_t> amount =
            ir::is_step(step) ? 1 : evaluate(step[1], definitions, counter, *value);
        value = amount ? apply(step.op, *value, *amount) : std::nullopt;
    }
    return {};
}

}  // namespace cu2cl::analysis
