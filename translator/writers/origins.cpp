#include "writers/origins.hpp"

#include <filesystem>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::writers {

std::vector<format::CodeOrigin> origins_in(const ir::Kernel& kernel, const Writer& writer) {
    std::vector<format::CodeOrigin> origins;
    const auto add = [&](const ir::Expr& code, const ir::Stmt& stmt) {
        // What a pass has made lies where its parts do.
        Location where = code.where.file ? code.where : stmt.where;
        ir::for_each_expr(code, [&](const ir::Expr& part) { where = where.file ? where : part.where; });
        if (!where.file) return;
        origins.push_back(
            {writer.spelling(ir::as_printed(code)), std::filesystem::path(where.file->name).filename(), where.line()});
    };
    for (const ir::Function* function : ir::call_tree(kernel.entry)) {
        ir::for_each_stmt(function->body, [&](const ir::Stmt& stmt) {
            if (stmt.is_loop() && stmt.value) add(*stmt.value, stmt);
            ir::for_each_own_expr(stmt, [&](const ir::Expr& full) {
                ir::for_each_expr(full, [&](const ir::Expr& expr) {
                    if (ir::is_write(expr) || (expr.builtin && expr.builtin->has_side_effects())) add(expr, stmt);
                });
            });
        });
    }
    return origins;
}

}  // namespace cu2cl::writers
