#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

void choose_in(ir::Block& block, bool has_warps) {
    ir::Block out;
    for (ir::Stmt& stmt : block) {
        choose_in(stmt.body, has_warps);
        choose_in(stmt.otherwise, has_warps);
        if (stmt.is(ir::Stmt::Kind::If) && stmt.value->builtin && stmt.value->builtin->id == builtins::Id::HasWarps) {
            append(out, std::move(has_warps ? stmt.body : stmt.otherwise));
        } else {
            out.push_back(std::move(stmt));
        }
    }
    block = std::move(out);
}

}  // namespace

void choose_for_warps(ir::Module& module, bool has_warps) {
    for (ir::Function* function : ir::reachable_functions(module)) choose_in(function->body, has_warps);
}

}  // namespace cu2cl::passes
