// The sine and cosine of one angle share its reduction to the first quadrant, which is most of their work.
#include <algorithm>

#include "analysis/effects.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Expr;
using ir::Stmt;

bool is_straight(const Stmt& stmt) {
    return stmt.is(Stmt::Kind::Expression) || stmt.is(Stmt::Kind::Declaration) || stmt.is(Stmt::Kind::Return);
}

class Pairer {
public:
    Pairer(ir::Module& module, const ir::Function& function) : module_(module) { effects_.enter(function); }

    void run(ir::Block& block) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            run(block[i].body);
            run(block[i].otherwise);
            while (is_straight(block[i]) && pair_from(block, i)) i += 2;
        }
    }

private:
    /// Those that are evaluated whenever `expr` is.
    static void collect(Expr& expr, std::vector<Expr*>& found) {
        if (is(expr, Id::Sin) || is(expr, Id::Cos)) return found.push_back(&expr);
        const bool chooses = expr.is(Expr::Kind::Conditional) || expr.is(ir::Op::And) || expr.is(ir::Op::Or);
        for (std::size_t i = 0; i < (chooses ? 1 : expr.operands.size()); ++i) collect(expr[i], found);
    }

    /// Whether the angle has the same value before the statement and anywhere in it.
    bool leaves_alone(const Stmt& stmt, const Expr& angle, const analysis::Effects& of_angle) {
        const auto declares = [&](const Expr& part) {
            return std::ranges::count(stmt.declarators, part.variable, &ir::Declarator::variable) > 0;
        };
        bool is_alone = is_straight(stmt) && !ir::any_expr(angle, declares);
        ir::for_each_own_expr(stmt, [&](const Expr& full) { is_alone &= !effects_.of(full).conflicts_with(of_angle); });
        return is_alone;
    }

    /// Puts two declarations before the statement, if it begins a pair.
    bool pair_from(ir::Block& block, std::size_t first) {
        std::vector<Expr*> candidates;
        ir::for_each_own_expr(block[first], [&](Expr& full) { collect(full, candidates); });
        for (const Expr* candidate : candidates) {
            const Expr angle = (*candidate)[0];
            const ir::TypeRef type = ir::unqualified(candidate->type);
            if (ir::has_side_effects(angle)) continue;
            const analysis::Effects of_angle = effects_.of(angle);
            std::vector<Expr*> uses;
            for (std::size_t i = first; i < block.size() && leaves_alone(block[i], angle, of_angle); ++i) {
                ir::for_each_own_expr(block[i], [&](Expr& full) { collect(full, uses); });
            }
            std::erase_if(uses, [&](const Expr* use) {
                return !ir::same_shape(*use->type, *type) || !ir::same_expression((*use)[0], angle);
            });
            const auto sines = std::ranges::count_if(uses, [](const Expr* use) { return is(*use, Id::Sin); });
            if (sines == 0 || sines == std::ssize(uses)) continue;

            ir::Variable* sine = module_.add_variable("sine", type);
            ir::Variable* cosine = module_.add_variable("cosine", type);
            for (Expr* use : uses) *use = ir::reference(is(*use, Id::Sin) ? sine : cosine);
            Expr both = ir::call_builtin(Id::SineAndCosine, type, {angle, ir::address_of(ir::reference(cosine))});
            ir::Block made{ir::declare(cosine), ir::declare(sine, std::move(both))};
            std::swap(made[0].trivia, block[first].trivia);
            std::swap(made[0].trivia.trailing, block[first].trivia.trailing);
            block.insert(block.begin() + static_cast<std::ptrdiff_t>(first), made.begin(), made.end());
            return true;
        }
        return false;
    }

    ir::Module& module_;
    analysis::EffectAnalysis effects_;
};

}  // namespace

void pair_sines(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) Pairer(module, *function).run(function->body);
}

}  // namespace cu2cl::passes
