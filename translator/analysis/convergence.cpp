#include "analysis/convergence.hpp"

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/verify.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;

class Checker {
public:
    Checker(const ir::Function& function, const Uniformity& uniformity, Synchronization& waits)
        : function_(function), uniformity_(uniformity), waits_(waits) {}

    void check(const ir::Block& block) {
        bool some_have_left = false;
        for (const ir::Stmt& stmt : block) {
            // converge_barriers has refused the gotos that pass a barrier.
            const Jumps jumps = uniformity_.divergent_jumps(stmt);
            const bool some_leave = jumps.returns || jumps.breaks || jumps.continues;
            if (waits_.is_in(stmt)) {
                require(!some_have_left && !(stmt.is_loop() && some_leave), stmt.where,
                        "a barrier after a divergent jump");
                check(stmt);
            }
            some_have_left |= some_leave;
        }
    }

private:
    void require(bool holds, const Location& where, const char* fault) const {
        if (!holds) ir::report_fault(fault, function_, where);
    }

    void check(const ir::Stmt& stmt) {
        const bool controls_barrier = stmt.is_loop() || waits_.is_in(stmt.body) || waits_.is_in(stmt.otherwise);
        require(!controls_barrier || !uniformity_.diverges(stmt), stmt.where, "a barrier under a divergent condition");
        ir::for_each_own_expr(stmt, [&](const Expr& full) {
            ir::for_each_expr(full, [&](const Expr& expr) {
                if (!expr.is(ir::Op::And) && !expr.is(ir::Op::Or) && !expr.is(Expr::Kind::Conditional)) return;
                const bool chooses_barrier = waits_.is_in(expr[1]) || waits_.is_in(expr.operands.back());
                require(!chooses_barrier || !uniformity_.is_varying(expr[0]), expr.where,
                        "a barrier under a divergent condition");
            });
        });
        check(stmt.body);
        check(stmt.otherwise);
    }

    const ir::Function& function_;
    const Uniformity& uniformity_;
    Synchronization& waits_;
};

}  // namespace

void verify_convergence(const ir::Module& module) {
    Synchronization waits;
    std::vector<ir::Function*> functions = ir::reachable_functions(module);
    std::erase_if(functions, [&](const ir::Function* function) { return !waits.is_in(function->body); });
    if (functions.empty()) return;
    const Uniformity uniformity(module, Uniformity::Earlier::Trusted);
    for (const ir::Function* function : functions) Checker(*function, uniformity, waits).check(function->body);
}

}  // namespace cu2cl::analysis
