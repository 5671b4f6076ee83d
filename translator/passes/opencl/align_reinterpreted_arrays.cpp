// nvcc's placement of arrays usually makes a float4 view of them work, and programs count on it.
//
//     __local float tile[64]; ... *(__local float4*)tile    ->    __local float tile[64] __attribute__((aligned(16)));
#include <algorithm>
#include <map>

#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {

void align_reinterpreted_arrays(ir::Module& module) {
    std::map<ir::Space, std::uint64_t> widest_view;
    for (const ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
            if (!expr.is(ir::Expr::Kind::Cast) || !expr.type->is_pointer() || !expr[0].type->is_pointer()) return;
            const std::uint64_t needed = alignment_of(*expr.type->element);
            if (needed > alignment_of(*expr[0].type->element))
                widest_view[expr.type->space] = std::max(widest_view[expr.type->space], needed);
        });
    }
    for (ir::Variable& variable : module.variables) {
        const std::uint64_t needed = std::max(widest_view[ir::space_of(variable.storage)], widest_view[ir::Space::Any]);
        const bool is_object = variable.type->is_array() || variable.type->is_record();
        if (is_object && needed > alignment_of(*variable.type) && size_of(*variable.type) >= needed) {
            variable.alignment = std::max(variable.alignment, needed);
        }
    }
}

}  // namespace cu2cl::passes
