// OpenCL compilers turn `p[i].x = v` into a load and a store of the whole vector, which can undo another thread's
// store to p[i].y. CUDA stores the one lane. Where a block assigns every lane, no other thread can be writing any, and
// the plain spelling stays.
#include <algorithm>
#include <set>
#include <utility>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;

bool writes_lane(const Expr& expr) { return ir::is_write(expr) && expr[0].is(Expr::Kind::Lane); }

/// The stores in a run of statements that together write all lanes of one vector.
void find_complete_stores(const ir::Block& block, std::set<const Expr*>& complete) {
    std::vector<const Expr*> run;
    const auto close_run = [&] {
        for (const Expr* store : run) {
            std::set<std::int64_t> lanes;
            for (const Expr* other : run) {
                if (ir::same_expression((*store)[0][0], (*other)[0][0])) lanes.insert((*other)[0].integer);
            }
            if (lanes.size() == (*store)[0][0].type->count) complete.insert(store);
        }
        run.clear();
    };
    for (const ir::Stmt& stmt : block) {
        // Nothing else in the run may change which vector its statements name.
        const bool belongs =
            stmt.is(ir::Stmt::Kind::Expression) && writes_lane(*stmt.value) &&
            std::ranges::none_of(stmt.value->operands,
                                 [](const Expr& operand) { return ir::any_expr(operand, ir::is_write); }) &&
            !ir::has_side_effects((*stmt.value)[0]);
        belongs ? run.push_back(&*stmt.value) : close_run();
    }
    close_run();
}

}  // namespace

void protect_lane_stores(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        std::set<const Expr*> complete;
        find_complete_stores(function->body, complete);
        ir::for_each_stmt(function->body, [&](const ir::Stmt& stmt) {
            find_complete_stores(stmt.body, complete);
            find_complete_stores(stmt.otherwise, complete);
        });
        ir::for_each_expr(function->body, [&](Expr& expr) {
            if (!writes_lane(expr) || complete.contains(&expr) || ir::space_of_place(expr[0]) == ir::Space::Private)
                return;
            const std::int64_t position = std::exchange(expr[0].integer, 0);
            expr[0] = ir::index(ir::address_of(std::move(expr[0])), ir::integer(position));
        });
    }
}

}  // namespace cu2cl::passes
