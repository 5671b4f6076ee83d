#include "analysis/exact_values.hpp"

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Op;
using Kind = Expr::Kind;
/// Extended from its type's width by its sign, or by zeros.
using Bits = std::uint64_t;
using Value = std::optional<Bits>;

Bits as_type(const ir::Type& type, Bits bits) {
    if (type.is(ir::Scalar::Bool)) return static_cast<Bits>(bits != 0);
    const std::uint64_t unused = 64 - 8 * size_of(type);
    return type.is_signed() ? static_cast<Bits>(static_cast<std::int64_t>(bits << unused) >> unused)
                            : bits << unused >> unused;
}

/// `type` is that of the left operand.
Value apply(Op op, const ir::Type& type, Bits left, Bits right) {
    const auto a = static_cast<std::int64_t>(left), b = static_cast<std::int64_t>(right);
    const std::strong_ordering order = type.is_signed() ? a <=> b : left <=> right;
    // Negative numbers have rules of their own there.
    const bool is_plain = a >= 0 && b >= 0;
    const bool can_shift = b >= 0 && right < 8 * size_of(type);
    switch (op) {
    case Op::PreIncrement:
    case Op::PostIncrement:
    case Op::Add: return left + right;
    case Op::PreDecrement:
    case Op::PostDecrement:
    case Op::Subtract: return left - right;
    case Op::Multiply: return left * right;
    case Op::Divide: return is_plain && b != 0 ? Value(left / right) : Value();
    case Op::Remainder: return is_plain && b != 0 ? Value(left % right) : Value();
    case Op::ShiftLeft: return can_shift ? Value(left << right) : Value();
    case Op::ShiftRight: return can_shift && is_plain ? Value(left >> right) : Value();
    case Op::BitAnd: return left & right;
    case Op::BitOr: return left | right;
    case Op::BitXor: return left ^ right;
    case Op::Less: return order < 0;
    case Op::LessEqual: return order <= 0;
    case Op::Greater: return order > 0;
    case Op::GreaterEqual: return order >= 0;
    case Op::Equal: return order == 0;
    case Op::NotEqual: return order != 0;
    default: return {};
    }
}

class Evaluator {
public:
    Evaluator(const Definitions& definitions, Value thread_x) : definitions_(definitions), thread_x_(thread_x) {}

    Value whole(const Expr& expr) {
        steps_left_ = most_steps;
        return of(expr);
    }

    std::map<const ir::Variable*, Bits> bound;

private:
    /// Definitions can double an expression at each level, or lead back to themselves.
    static constexpr int most_steps = 400;

    Value of(const Expr& expr) {
        if (!expr.type->is_integer() || expr.type->is_volatile || --steps_left_ < 0) return {};
        const Value bits = computed(expr);
        return bits ? Value(as_type(*expr.type, *bits)) : bits;
    }

    Value computed(const Expr& expr) {
        switch (expr.kind) {
        case Kind::Literal: return static_cast<Bits>(expr.integer);
        case Kind::Constant: return of(expr.constant->value);
        case Kind::SizeOf: return size_of(*expr.subject);
        case Kind::WorkItem: return expr.query == ir::Query::LocalId && expr.integer == 0 ? thread_x_ : Value();
        case Kind::Paren:
        case Kind::Cast: return of(expr[0]);
        case Kind::Variable: return of_variable(expr.variable);
        case Kind::Binary: return of_operation(expr.op, expr);
        case Kind::Call: return of_call(expr);
        default: break;
        }
        if (is(expr, builtins::Id::ShiftLeft)) return of_operation(Op::ShiftLeft, expr);
        if (is(expr, builtins::Id::ShiftRight)) return of_operation(Op::ShiftRight, expr);
        const bool is_simple = expr.is(Op::Negate) || expr.is(Op::Complement) || expr.is(Kind::Conditional);
        const Value first = is_simple ? of(expr[0]) : Value();
        if (!first) return {};
        return expr.is(Op::Negate) ? -*first : expr.is(Op::Complement) ? ~*first : of(expr[*first != 0 ? 1 : 2]);
    }

    Value of_variable(const ir::Variable* variable) {
        if (bound.contains(variable)) return bound.at(variable);
        const Expr* definition = definitions_.of(variable);
        return definition ? of(*definition) : Value();
    }

    Value of_operation(Op op, const Expr& expr) {
        const Value left = of(expr[0]), right = left ? of(expr[1]) : left;
        return right ? apply(op, *expr[0].type, *left, *right) : right;
    }

    Value of_call(const Expr& call) {
        const Expr* formula = formula_of(*call.callee);
        std::map<const ir::Variable*, Bits> parameters;
        for (std::size_t i = 0; formula && i < call.operands.size(); ++i) {
            if (const Value argument = of(call[i])) parameters[call.callee->parameters[i]] = *argument;
        }
        std::swap(bound, parameters);
        const Value result = formula ? of(*formula) : Value();
        std::swap(bound, parameters);
        return result;
    }

    const Definitions& definitions_;
    Value thread_x_;
    int steps_left_ = 0;
};

}  // namespace

const Expr* formula_of(const ir::Function& function) {
    const Expr* result = nullptr;
    for (const ir::Stmt& stmt : function.body) {
        if (stmt.is(ir::Stmt::Kind::Empty)) continue;
        if (result || !stmt.is(ir::Stmt::Kind::Return) || !stmt.value) return nullptr;
        result = &*stmt.value;
    }
    return result && is_settled(*result) && !ir::any_expr(*result, may_trap) ? result : nullptr;
}

std::optional<std::int64_t> exact_value(const Expr& expr, const Definitions& definitions,
                                        std::optional<std::int64_t> thread_x) {
    return Evaluator(definitions, thread_x).whole(expr);
}

std::int64_t constant_rounds(const ir::Stmt& loop, const Definitions& definitions, std::int64_t most) {
    if (!loop.value || !loop.step || loop.init.empty() || !ir::is_write(*loop.step)) return 0;
    const Expr& step = *loop.step;
    const ir::Variable* counter = step[0].variable;
    if (!counter || !counter->type->is_integer() || changed_variables(loop.body).contains(counter)) return 0;
    const ir::Stmt& init = loop.init[0];
    const bool assigns = init.value && init.value->is(Kind::Assign) && init.value->op == Op::None;
    const Expr* first = assigns && (*init.value)[0].variable == counter ? &(*init.value)[1] : nullptr;
    for (const auto& [variable, initializer] : init.declarators) {
        if (variable == counter && initializer) first = &*initializer;
    }
    Evaluator evaluator(definitions, {});
    Value count = first ? evaluator.whole(*first) : Value();
    for (std::int64_t rounds = 0; count && rounds <= most; ++rounds) {
        const Bits now = evaluator.bound[counter] = as_type(*counter->type, *count);
        const Value goes_on = evaluator.whole(*loop.value);
        if (goes_on.value_or(0) == 0) return goes_on ? rounds : 0;
        const Value amount = ir::is_step(step) ? Value(1) : evaluator.whole(step[1]);
        count = amount && step.op != Op::None ? apply(step.op, *counter->type, now, *amount) : amount;
    }
    return 0;
}

}  // namespace cu2cl::analysis
