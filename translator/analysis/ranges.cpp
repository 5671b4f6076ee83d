#include "analysis/ranges.hpp"

#include <algorithm>
#include <ranges>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Op;
using Bound = Range::Bound;
using Kind = Expr::Kind;

constexpr Bound most_threads = 1024;
/// Products of two such numbers cannot overflow a Bound.
constexpr Range factors{-(Bound{1} << 32), Bound{1} << 32};

Range joined(const Range& a, const Range& b) { return {std::min(a.least, b.least), std::max(a.greatest, b.greatest)}; }

std::optional<Range> combined(Op op, const Range& a, const Range& b) {
    const bool are_natural = a.least >= 0 && b.least >= 0;
    const bool is_count = b.lies_in({0, 31});
    switch (op) {
    case Op::Add: return Range{a.least + b.least, a.greatest + b.greatest};
    case Op::Subtract: return Range{a.least - b.greatest, a.greatest - b.least};
    case Op::Multiply:
        if (!are_natural || !a.lies_in(factors) || !b.lies_in(factors)) return {};
        return Range{a.least * b.least, a.greatest * b.greatest};
    case Op::Divide:
        return a.least >= 0 && b.least > 0 ? Range{a.least / b.greatest, a.greatest / b.least} : std::optional<Range>();
    case Op::Remainder:
        return a.least >= 0 && b.least > 0 ? Range{0, std::min(a.greatest, b.greatest - 1)} : std::optional<Range>();
    case Op::ShiftLeft:
        return are_natural && is_count ? Range{a.least << b.least, a.greatest << b.greatest} : std::optional<Range>();
    case Op::ShiftRight:
        if (a.least < 0) return {};
        return is_count ? Range{a.least >> b.greatest, a.greatest >> b.least} : Range{0, a.greatest};
    case Op::BitAnd:
        if (a.least < 0 && b.least < 0) return {};
        return Range{0, are_natural ? std::min(a.greatest, b.greatest) : a.least >= 0 ? a.greatest : b.greatest};
    case Op::BitOr:
    case Op::BitXor: {
        Bound all_bits = 0;
        while (all_bits < std::max(a.greatest, b.greatest)) all_bits = 2 * all_bits + 1;
        return are_natural ? Range{0, all_bits} : std::optional<Range>();
    }
    default: return {};
    }
}

bool changes(const Expr& expr) { return ir::is_write(expr) || expr.is(Kind::AddressOf); }

template <class Tree>
std::set<const ir::Variable*> changed_in(const Tree& tree) {
    std::set<const ir::Variable*> changed;
    ir::for_each_expr(tree, [&](const Expr& expr) {
        if (changes(expr)) changed.insert(ir::root_variable(expr[0]));
    });
    return changed;
}

}  // namespace

Range range_of(const ir::Type& type) {
    if (type.is(ir::Scalar::Bool)) return {0, 1};
    const Bound count = Bound{1} << (8 * size_of(type));
    return type.is_signed() ? Range{-count / 2, count / 2 - 1} : Range{0, count - 1};
}

Ranges::Ranges(const ir::Function& function, const std::map<const ir::Variable*, Range>& known)
    : variables_(known), known_(known) {
    visit(function);
}

Range Ranges::of(const ir::Variable& variable) const {
    const auto found = variables_.find(&variable);
    return found != variables_.end() ? found->second : range_of(*variable.type);
}

Ranges::Ranges(const ir::Module& module) {
    // Callers first, so that a parameter has all its arguments when its function is reached.
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    for (const ir::Function* function : std::views::reverse(functions)) visit(*function);
}

void Ranges::visit(const ir::Function& function) {
    const std::set<const ir::Variable*> changed = changed_in(function.body);
    for (const ir::Variable* variable : changed) {
        if (!known_.contains(variable)) variables_.erase(variable);
    }
    const bool has_labels = ir::has_statement(function.body, ir::Stmt::Kind::Label);
    ir::for_each_stmt(function.body, [&](const ir::Stmt& stmt) {
        if (stmt.is(ir::Stmt::Kind::For) && !has_labels) note_counter(stmt);
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (initializer && variable->type->is_integer() && !changed.contains(variable))
                variables_[variable] = of(*initializer);
        }
        for (const ir::Declarator& one : stmt.init.empty() ? stmt.declarators : stmt.init[0].declarators) {
            if (known_.contains(one.variable)) variables_[one.variable] = known_.at(one.variable);
        }
    });
    ir::for_each_expr(function.body, [&](const Expr& call) {
        for (std::size_t i = 0; call.callee && i < call.operands.size(); ++i) {
            if (!call[i].type->is_integer()) continue;
            const Range given = of(call[i]);
            Range& known = variables_.try_emplace(call.callee->parameters[i], given).first->second;
            known = joined(known, given);
        }
    });
}

/// A counter that only the step changes stays between its first value and the limit, inside the body.
void Ranges::note_counter(const ir::Stmt& loop) {
    if (loop.init.empty() || !loop.value || !loop.step || !ir::is_write(*loop.step)) return;
    const Expr& step = *loop.step;
    const Expr& test = ir::without_parens(*loop.value);
    const ir::Variable* counter = step[0].variable;
    const auto& declarators = loop.init[0].declarators;
    const auto declared = std::ranges::find(declarators, counter, &ir::Declarator::variable);
    if (declared == declarators.end() || !declared->initializer || !counter->type->is_integer() ||
        !test.is(Kind::Binary) || ir::as_printed(test[0]).variable != counter || !test[1].type->is_integer() ||
        changed_in(loop.body).contains(counter) || changed_in(test).contains(counter) ||
        changed_in(loop.init).contains(counter)) {
        return;
    }
    const Range first = of(*declared->initializer);
    const Range limit = of(test[1]);
    Range values;
    if (test.is(Op::Less) || test.is(Op::LessEqual)) {
        values = {first.least, limit.greatest - (test.is(Op::Less) ? 1 : 0)};
    } else if (test.is(Op::Greater) || test.is(Op::GreaterEqual)) {
        values = {limit.least + (test.is(Op::Greater) ? 1 : 0), first.greatest};
    } else {
        return;
    }
    if (step.is(Kind::Assign) && !step[1].type->is_integer()) return;
    const bool increments = step.is(Op::PreIncrement) || step.is(Op::PostIncrement);
    const Op op = step.is(Kind::Assign) ? step.op : increments ? Op::Add : Op::Subtract;
    const std::optional<Range> next = combined(op, values, step.is(Kind::Assign) ? of(step[1]) : Range{1, 1});
    if (!next || values.least > values.greatest) return;

    // The test bounds one side only. The step must not pass the other, nor wrap, nor change its sign in the test.
    const bool rises = test.is(Op::Less) || test.is(Op::LessEqual);
    const Range seen = joined(*next, first);
    if ((rises ? next->least >= values.least : next->greatest <= values.greatest) &&
        seen.lies_in(range_of(*counter->type)) && test[0].type->is_integer() && seen.lies_in(range_of(*test[0].type))) {
        variables_[counter] = values;
    }
}

Range Ranges::of(const Expr& expr) const {
    const Range all = range_of(*expr.type);
    const std::optional<Range> exact = of_operation(expr);
    return exact && exact->lies_in(all) ? *exact : all;
}

std::optional<Range> Ranges::of_operation(const Expr& expr) const {
    const auto is_integer = [](const Expr& operand) { return operand.type->is_integer(); };
    if (!std::ranges::all_of(expr.operands, is_integer)) return {};
    switch (expr.kind) {
    case Kind::Literal: return expr.integer >= 0 ? Range{expr.integer, expr.integer} : std::optional<Range>();
    case Kind::SizeOf: return Range{size_of(*expr.subject), size_of(*expr.subject)};
    case Kind::Constant: return of(expr.constant->value);
    case Kind::Variable: {
        const auto known = variables_.find(expr.variable);
        return known != variables_.end() ? known->second : std::optional<Range>();
    }
    case Kind::WorkItem:
        if (expr.query == ir::Query::LocalId) return Range{0, most_threads - 1};
        return expr.query == ir::Query::LocalSize ? Range{1, most_threads} : std::optional<Range>();
    case Kind::Paren:
    case Kind::Cast: return of(expr[0]);
    case Kind::Conditional: return joined(of(expr[1]), of(expr[2]));
    case Kind::Unary: return expr.is(Op::Negate) ? combined(Op::Subtract, {}, of(expr[0])) : std::nullopt;
    case Kind::Binary: return combined(expr.op, of(expr[0]), of(expr[1]));
    case Kind::Builtin: {
        if (is(expr, builtins::Id::ThreadsBelow)) {
            const Range limit = of(expr[0]), threads = of(expr[1]);
            return Range{std::clamp<Bound>(limit.least, 0, threads.least),
                         std::clamp<Bound>(limit.greatest, 0, threads.greatest)};
        }
        if (is(expr, builtins::Id::BlockSize)) return Range{1, most_threads};
        if (is(expr, builtins::Id::WarpSize)) return Range{1, 32};
        if (is(expr, builtins::Id::ColumnOf) || is(expr, builtins::Id::RowOf)) return Range{0, most_threads - 1};
        if (!is(expr, builtins::Id::Min) && !is(expr, builtins::Id::Max)) return {};
        const Range a = of(expr[0]), b = of(expr[1]);
        if (!joined(a, b).lies_in(range_of(*expr.type))) return {};
        return is(expr, builtins::Id::Min) ? Range{std::min(a.least, b.least), std::min(a.greatest, b.greatest)}
                                           : Range{std::max(a.least, b.least), std::max(a.greatest, b.greatest)};
    }
    default: return {};
    }
}

}  // namespace cu2cl::analysis
