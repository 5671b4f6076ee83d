#include "analysis/convergence.hpp"

#include <algorithm>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/verify.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;

class Checker {
public:
    Checker(const Uniformity& uniformity, Synchronization& waits) : uniformity_(uniformity), waits_(waits) {}

    /// The first that has been found, if any.
    const char* fault = nullptr;
    Location place;

    void check(const ir::Block& block) {
        bool some_have_left = false;
        for (const ir::Stmt& stmt : block) {
            // A kernel with a goto that passes a barrier is scheduled.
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
    void require(bool holds, const Location& where, const char* otherwise) {
        if (holds || fault) return;
        fault = otherwise;
        place = where;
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

    const Uniformity& uniformity_;
    Synchronization& waits_;
};

}  // namespace

std::vector<ir::Function*> functions_with_barriers(const ir::Module& module) {
    Synchronization waits;
    std::vector<ir::Function*> functions = ir::reachable_functions(module);
    std::erase_if(functions, [&](const ir::Function* function) {
        const auto kernel = std::ranges::find(module.kernels, function, &ir::Kernel::body);
        return (kernel != module.kernels.end() && kernel->form.is_scheduled) || !waits.is_in(function->body);
    });
    return functions;
}

bool is_convergent(ir::Function& kernel) {
    Synchronization waits;
    const Uniformity uniformity(kernel, Uniformity::Among::Block);
    return std::ranges::all_of(ir::call_tree(&kernel), [&](const ir::Function* function) {
        if (!waits.is_in(function->body)) return true;
        Checker checker(uniformity, waits);
        checker.check(function->body);
        return !checker.fault && !ir::has_statement(function->body, ir::Stmt::Kind::Goto) &&
               !ir::any_expr(function->body, is_poll);
    });
}

void verify_convergence(const ir::Module& module) {
    const std::vector<ir::Function*> functions = functions_with_barriers(module);
    if (functions.empty()) return;
    Synchronization waits;
    const Uniformity uniformity(module, Uniformity::Earlier::Trusted);
    for (const ir::Function* function : functions) {
        Checker checker(uniformity, waits);
        checker.check(function->body);
        if (checker.fault) ir::report_fault(checker.fault, *function, checker.place);
    }
}

}  // namespace cu2cl::analysis
