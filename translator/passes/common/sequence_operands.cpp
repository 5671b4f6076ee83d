// C++17 fixes the order of operands that C leaves open: of assignments, subscripts, shifts, braces, and an object
// before the arguments of its method. Where the order matters, the earlier operand goes through a variable. Other
// arguments go from left to right, as under nvcc.
#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/effects.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using Kind = Expr::Kind;

class Sequencer {
public:
    explicit Sequencer(ir::Module& module) : module_(module) {}

    void run(ir::Function& function) {
        analysis_.enter(function);
        visit(function.body);
    }

private:
    void visit(ir::Block& block) {
        for (ir::Stmt& stmt : std::exchange(block, {})) {
            const auto order_own = [&](ir::Stmt& owner) {
                ir::for_each_own_expr(owner,
                                      [&](Expr& full) { ir::for_each_expr(full, [&](Expr& expr) { order(expr); }); });
            };
            std::ranges::for_each(stmt.init, order_own);
            order_own(stmt);
            if (!declarations_.empty()) std::swap(declarations_[0].trivia, stmt.trivia);
            if (!declarations_.empty()) std::swap(declarations_[0].trivia.trailing, stmt.trivia.trailing);
            ir::append(block, std::exchange(declarations_, {}));
            visit(stmt.body);
            visit(stmt.otherwise);
            block.push_back(std::move(stmt));
        }
    }

    void order(Expr& expr) {
        // An array's braces cannot follow a comma, and compilers fill them in order.
        const bool is_ordered = expr.is(Kind::Assign) || expr.is(Kind::Index) || expr.is(ir::Op::ShiftLeft) ||
                                expr.is(ir::Op::ShiftRight) || expr.callee ||
                                (expr.is(Kind::Aggregate) && !ir::contains(*expr.type, &ir::Type::is_array));
        if (!is_ordered || expr.operands.size() < 2 || std::ranges::none_of(expr.operands, ir::has_side_effects))
            return;
        std::vector<std::size_t> positions(expr.operands.size());
        std::iota(positions.begin(), positions.end(), 0);
        if (expr.is(Kind::Assign) || expr.right_to_left) std::ranges::reverse(positions);

        // From the last backwards, so that each assignment goes before those already made.
        const bool is_place = expr.is(Kind::Index);
        std::vector<Expr> assignments;
        analysis::Effects later;
        for (auto position = positions.rbegin(); position != positions.rend(); ++position) {
            const analysis::Effects own = analysis_.of_operand(expr, *position);
            if (own.conflicts_with(later)) assignments.push_back(through_variable(expr, *position));
            later.add(own);
        }
        for (Expr& assignment : assignments) expr = ir::sequence(std::move(assignment), std::move(expr), is_place);
    }

    Expr through_variable(Expr& expr, std::size_t position) {
        const std::string name = expr.callee && position > 0 ? expr.callee->parameters[position]->name : "first";
        ir::Variable* holder =
            module_.add_variable(expr.is(Kind::Assign) ? "value" : name, ir::unqualified(expr[position].type));
        holder->is_temporary = true;
        declarations_.push_back(ir::declare(holder));
        return ir::assign(ir::reference(holder), std::exchange(expr[position], ir::reference(holder)));
    }

    ir::Module& module_;
    analysis::EffectAnalysis analysis_;
    ir::Block declarations_;
};

}  // namespace

void sequence_operands(ir::Module& module) {
    Sequencer sequencer(module);
    for (ir::Function* function : ir::reachable_functions(module)) sequencer.run(*function);
}

}  // namespace cu2cl::passes
