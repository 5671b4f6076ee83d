// Old CUDA code leaves out barriers where one warp works alone, and often marks its memory volatile instead:
//
//     if (t < 32) { s[t] += s[t + 32]; s[t] += s[t + 16]; ... }
//
// That needs all lanes to finish each load before any stores, and each store before the next load.
#include <algorithm>
#include <utility>

#include "analysis/lock_step.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/lower_recursion.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Evidence;
using ir::Expr;
using ir::Stmt;

Stmt meeting(Evidence evidence) {
    const builtins::Id id = evidence == Evidence::Intended ? builtins::Id::LockStep : builtins::Id::RacingLockStep;
    return ir::statement(ir::call_builtin(id, ir::void_type(), {}));
}

bool stores_to_memory(const Expr& expr) {
    return ir::is_write(expr) && ir::space_of_place(expr[0]) != ir::Space::Private;
}

class Ordering {
public:
    Ordering(ir::Module& module, const analysis::LockStepPlaces& places) : module_(module), places_(places) {}

    void order(ir::Block& block) {
        ir::Block out;
        for (Stmt& stmt : block) {
            const auto found = places_.find(&stmt);
            const analysis::LockSteps steps = found != places_.end() ? found->second : analysis::LockSteps{};
            order(stmt.body);
            order(stmt.otherwise);
            if (steps.before != Evidence::None) out.push_back(meeting(steps.before));
            if (steps.within != Evidence::None) load_ahead(stmt, steps.within, out);
            if (steps.after_body != Evidence::None) stmt.body.push_back(meeting(steps.after_body));
            out.push_back(std::move(stmt));
        }
        // Statements that are still to come are known by their addresses, which the old ones must not hand on.
        replaced_.push_back(std::exchange(block, std::move(out)));
    }

private:
    void load_ahead(Stmt& stmt, Evidence evidence, ir::Block& out) {
        Expr* store = stmt.is(Stmt::Kind::Expression) ? &*stmt.value : nullptr;
        if (stmt.declarators.size() == 1) store = &*stmt.declarators[0].initializer;
        // In `sum = s[t] = sum + s[t + 1]`, the store is the inner assignment.
        while (store && store->is(Expr::Kind::Assign) && !stores_to_memory(*store) && store->op == ir::Op::None)
            store = &(*store)[1];
        if (!store || !store->is(Expr::Kind::Assign) || !stores_to_memory(*store)) {
            if (evidence < Evidence::Certain) return;
            throw Refusal(stmt.where,
                          "this store counts on the warp moving in step, and is part of a larger expression",
                          "give the store a statement of its own");
        }
        ir::Variable* loaded = module_.add_variable("loaded", ir::unqualified((*store)[1].type));
        out.push_back(ir::declare(loaded, std::exchange((*store)[1], ir::reference(loaded))));
        std::swap(out.back().trivia, stmt.trivia);
        out.push_back(meeting(evidence));
    }

    ir::Module& module_;
    const analysis::LockStepPlaces& places_;
    std::vector<ir::Block> replaced_;
};

}  // namespace

void order_lock_step_code(ir::Module& module, const WantedSchedule& wanted) {
    analysis::LockStepPlaces places;
    for (const ir::Kernel& kernel : module.kernels)
        analysis::find_lock_steps(*kernel.body, wanted(kernel) == Scheduling::Always, places);
    if (places.empty()) return;
    // No code can count on the steps of lanes that are in different calls, unless it says so.
    for (const ir::Function* function : ir::reachable_functions(module)) {
        if (!has_stack(*function)) continue;
        ir::for_each_stmt(function->body, [&](const Stmt& stmt) {
            const analysis::LockSteps steps = places.contains(&stmt) ? places.at(&stmt) : analysis::LockSteps{};
            if (std::max({steps.before, steps.within, steps.after_body}) < Evidence::Intended) places.erase(&stmt);
        });
    }
    Ordering ordering(module, places);
    for (ir::Function* function : ir::reachable_functions(module)) ordering.order(function->body);
}

}  // namespace cu2cl::passes
