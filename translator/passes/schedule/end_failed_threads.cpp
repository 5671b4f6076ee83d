// What follows an assert often counts on it, as an array access does on its bounds. So a thread that fails leaves the
// kernel, and each function on its way tells its caller:
//
//     int x = at(span, i, &failed);
//     if (failed) return;
//
// CUDA then ends the whole launch. Here the others run on, and only give up the loops in which they may wait for it.
#include <algorithm>
#include <set>

#include "analysis/polls.hpp"
#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/isolate.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Stmt;

bool fails(const Expr& expr) { return is(expr, Id::AssertFailed) || is(expr, Id::Trap); }

std::set<const ir::Function*> functions_of_failing_kernels(const ir::Module& module) {
    std::set<const ir::Function*> functions;
    for (const ir::Kernel& kernel : module.kernels) {
        const std::vector<ir::Function*> tree = ir::call_tree(kernel.body);
        if (std::ranges::any_of(tree, [](const ir::Function* one) { return ir::any_expr(one->body, fails); }))
            functions.insert(tree.begin(), tree.end());
    }
    return functions;
}

class Ender {
public:
    explicit Ender(ir::Module& module) : module_(module) {}

    /// Callees first.
    void rewrite(ir::Function& function, bool may_be_stranded) {
        function_ = &function;
        is_kernel_ = std::ranges::count(module_.kernels, &function, &ir::Kernel::body) > 0;
        flag_ = nullptr;
        if (may_be_stranded) ir::for_each_stmt(function.body, [&](Stmt& stmt) { give_up_waiting(stmt); });
        function.body = isolate(
            module_, std::move(function.body),
            [&](const Expr& expr) { return fails(expr) || failing_.contains(expr.callee); },
            [&](Expr call, ir::Variable* result, Block& out) { add_call(std::move(call), result, out); });
        if (!flag_) return;
        if (is_kernel_) {
            function.body.insert(function.body.begin(), ir::declare(flag_, ir::boolean(false)));
        } else {
            function.parameters.push_back(flag_);
            failing_.insert(&function);
        }
    }

private:
    Expr flag() {
        const ir::TypeRef truth = ir::scalar_type(ir::Scalar::Bool);
        if (!flag_) flag_ = module_.add_variable("failed", is_kernel_ ? truth : pointer_to(truth, ir::Space::Private));
        return is_kernel_ ? ir::reference(flag_) : ir::deref(ir::reference(flag_));
    }

    Stmt leave() const {
        const ir::TypeRef& result = function_->result;
        Stmt stmt = ir::make(Stmt::Kind::Return, result->is_void() ? std::nullopt : std::optional(ir::zero(result)));
        stmt.after_failure = true;
        return stmt;
    }

    Block fail() {
        if (is_kernel_) return {leave()};
        return {ir::statement(ir::assign(flag(), ir::boolean(true))), leave()};
    }

    void add_call(Expr call, ir::Variable* result, Block& out) {
        const bool is_own = fails(call);
        if (!is_own) call.operands.push_back(ir::address_of(flag()));
        place_call(std::move(call), result, out);
        append(out, is_own ? fail() : Block{ir::if_then(flag(), {leave()})});
    }

    void give_up_waiting(Stmt& loop) {
        if (!loop.is_loop()) return;
        const bool is_counted = loop.value && loop.step;
        if ((is_counted || !synchronization_.is_in(loop)) && polls_.of_loop(loop) == analysis::Poll::None) return;
        const Expr has_failed = ir::call_builtin(Id::HasFailed, ir::scalar_type(ir::Scalar::Bool),
                                                 {ir::decay(ir::reference(module_.log()))});
        loop.body.insert(loop.body.begin(), ir::if_then(has_failed, fail()));
        loop.braced = true;
    }

    ir::Module& module_;
    analysis::Synchronization synchronization_;
    analysis::Polls polls_;
    std::set<const ir::Function*> failing_;
    ir::Function* function_ = nullptr;
    bool is_kernel_ = false;
    ir::Variable* flag_ = nullptr;
};

}  // namespace

void end_failed_threads(ir::Module& module) {
    const std::set<const ir::Function*> exposed = functions_of_failing_kernels(module);
    if (exposed.empty()) return;
    Ender ender(module);
    for (ir::Function* function : ir::reachable_functions(module)) ender.rewrite(*function, exposed.contains(function));
}

}  // namespace cu2cl::passes
