// Each thread has its own last error, which a launch sets and cudaGetLastError reads. It becomes a variable of the
// kernel, whose address goes to the functions that need it.
#include <algorithm>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {

void keep_last_errors(ir::Module& module) {
    const ir::TypeRef code = ir::scalar_type(ir::Scalar::UInt);
    std::set<const ir::Function*> takers;
    for (ir::Function* function : ir::reachable_functions(module)) {
        const auto needs_it = [&](const ir::Expr& expr) {
            return is(expr, builtins::Id::LastError) || takers.contains(expr.callee);
        };
        if (!ir::any_expr(function->body, needs_it)) continue;
        const bool is_kernel = std::ranges::count(module.kernels, function, &ir::Kernel::body) > 0;
        ir::Variable* own = module.add_variable("last_error", is_kernel ? code : ir::pointer_to(code));
        const ir::Expr address = is_kernel ? ir::address_of(ir::reference(own)) : ir::reference(own);
        ir::for_each_expr(function->body, [&](ir::Expr& expr) {
            if (takers.contains(expr.callee)) expr.operands.push_back(address);
            if (is(expr, builtins::Id::LastError)) expr = address;
            if (expr.is(ir::Expr::Kind::Deref) && expr[0].is(ir::Expr::Kind::AddressOf) && expr[0][0].variable == own) {
                expr = ir::reference(own);
            }
        });
        if (is_kernel) {
            function->body.insert(function->body.begin(), ir::declare(own, ir::zero(code)));
        } else {
            function->parameters.push_back(own);
            takers.insert(function);
        }
    }
}

}  // namespace cu2cl::passes
