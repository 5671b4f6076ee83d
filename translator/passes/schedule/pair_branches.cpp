#include "passes/schedule/pair_branches.hpp"

#include <algorithm>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Stmt;

/// The operation that the predicator has given this statement to, or null.
Expr* operation_of(Stmt& stmt) {
    std::optional<Expr>& whole = stmt.declarators.size() == 1 ? stmt.declarators[0].initializer : stmt.value;
    if (!whole || !whole->builtin || !stmt.body.empty()) return nullptr;
    return whole->builtin->takes_mask && !is(*whole, builtins::Id::MatchAll) ? &*whole : nullptr;
}

bool meet(const Expr& a, const Expr& b) {
    return a.builtin == b.builtin && std::ranges::equal(a.operands, b.operands, [](const Expr& x, const Expr& y) {
               return ir::same_shape(*x.type, *y.type);
           });
}

}  // namespace

ir::Block pair_warp_operations(ir::Block first, ir::Block second, ir::Variable* second_mask) {
    ir::Block out;
    auto next = second.begin();
    for (Stmt& stmt : first) {
        Expr* own = operation_of(stmt);
        const auto partner = own ? std::find_if(next, second.end(), operation_of) : second.end();
        if (partner == second.end() || !meet(*own, *operation_of(*partner))) {
            out.push_back(std::move(stmt));
            continue;
        }
        std::move(next, partner, std::back_inserter(out));
        next = partner + 1;
        Expr& other = *operation_of(*partner);
        for (std::size_t i = 0; i < own->operands.size(); ++i) {
            if (!ir::same_expression((*own)[i], other[i]))
                (*own)[i] = ir::conditional(ir::reference(second_mask), other[i], (*own)[i]);
        }
        out.push_back(std::move(stmt));
        if (partner->declarators.empty()) continue;
        other = ir::reference(out.back().declarators[0].variable);
        out.push_back(std::move(*partner));
    }
    std::move(next, second.end(), std::back_inserter(out));
    return out;
}

}  // namespace cu2cl::passes
