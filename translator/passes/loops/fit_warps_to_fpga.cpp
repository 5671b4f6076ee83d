// Loops over lanes are written for a processor's vectors, and for a block whose last warp may be short.
#include <algorithm>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/loops/exchanges.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Expr;
using ir::Stmt;

constexpr const char* pick = R"(// Shuffles. Each lane has stored its value in `values`.
$T cu2cl_pick_$T(const $T* values, uint lane, int distance, bool is_in_part) {
    return values[is_in_part ? lane + distance : lane];
})";

/// A processor loads both candidates of a shuffle, from an array with room before and after. That would cost a port.
void trim_offers(ir::Module& module, ir::Block& body) {
    Variables offers;
    ir::for_each_expr(body, [&](const Expr& expr) {
        if (!is(expr, Id::ZeroAbsent)) return;
        ir::Variable* array = expr[0][0][0].variable;
        array->type = ir::array_of(array->type->element, warp_size);
        offers.insert(array);
    });
    ir::for_each_expr(body, [&](Expr& expr) {
        if (expr.is(ir::Op::Add) && expr[0].is(Expr::Kind::Decay) && offers.contains(expr[0][0].variable))
            expr = ir::decay(ir::reference(expr[0][0].variable));
    });
    for (const std::string type : {"uint", "ulong"}) {
        const std::string name = "cu2cl_pick_" + type;
        if (std::ranges::count(module.snippets, name, &ir::Snippet::name) > 0) continue;
        module.snippets.push_back({name, replace_all(pick, "$T", type)});
    }
}

template <class Predicate>
void erase_statements(ir::Block& body, const Predicate& matches) {
    ir::for_each_stmt(body, [&](Stmt& stmt) {
        std::erase_if(stmt.body, matches);
        std::erase_if(stmt.otherwise, matches);
    });
}

void use_whole_warps(ir::Block& body) {
    const Variables changed = analysis::changed_variables(body);
    Variables full;
    ir::for_each_stmt(body, [&](const Stmt& stmt) {
        for (const auto& [mask, lanes] : stmt.declarators) {
            if (lanes && is(*lanes, Id::WarpLanes) && !changed.contains(mask)) full.insert(mask);
        }
    });
    erase_statements(body, [&](const Stmt& stmt) {
        return stmt.value && is(*stmt.value, Id::ZeroAbsent) && full.contains((*stmt.value)[1].variable);
    });
    ir::for_each_expr(body, [&](Expr& expr) {
        full.erase(expr.variable);
        if (is(expr, Id::WarpSize)) expr = ir::integer(warp_size, ir::Scalar::UInt);
        if (is(expr, Id::WarpLanes)) expr = ir::unary(ir::Op::Complement, ir::integer(0, ir::Scalar::UInt));
    });
    erase_statements(body, [&](const Stmt& stmt) {
        return !stmt.declarators.empty() && full.contains(stmt.declarators[0].variable);
    });
}

}  // namespace

void fit_warps_to_fpga(ir::Module& module, ir::Block& body, bool has_whole_warps) {
    trim_offers(module, body);
    if (has_whole_warps) use_whole_warps(body);
}

}  // namespace cu2cl::passes
