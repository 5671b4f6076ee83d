//     for (t...) { float gain = gains[block]; int row = y * width; ... }
//
// becomes
//
//     float gain = gains[block]; int row = y * width;  for (t...) { ... }
//
// A load moves only where each thread begins with it. That all of them load first is one order that they can take.
#include <algorithm>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;

bool may_reach_private_memory(const Expr& part) {
    return part.type->is_pointer() && (part.type->space == ir::Space::Private || part.type->space == ir::Space::Any);
}

}  // namespace

Rewritten lift_common_values(Tuning& tuning, const Stmt& loop) {
    Variables varying = tuning.varying_in(loop);
    const Variables changed = analysis::changed_variables(loop.body);
    Block lifted, body;
    bool is_at_start = true, needs_a_thread = false;
    for (const Stmt& stmt : loop.body) {
        Stmt rest = stmt;
        rest.declarators.clear();
        for (const ir::Declarator& one : stmt.declarators) {
            const auto& [variable, value] = one;
            const bool is_common = value && !changed.contains(variable) && !variable->type->is_array() &&
                                   !variable->type->is_volatile && !mentions(*value, varying) && is_pure(*value);
            const bool is_harmless =
                is_common && analysis::is_settled(*value) && !ir::any_expr(*value, analysis::may_trap);
            if (!is_harmless && !(is_common && is_at_start && !ir::any_expr(*value, may_reach_private_memory))) {
                is_at_start &= !value || is_pure(*value);
                rest.declarators.push_back(one);
                continue;
            }
            needs_a_thread |= !is_harmless;
            varying.erase(variable);
            if (mentions(*value, tuning.positions)) tuning.positions.insert(variable);
            lifted.push_back(ir::declare(variable, value));
        }
        is_at_start &= is_pure(stmt);
        if (!stmt.declarators.empty() && rest.declarators.empty()) {
            lifted[lifted.size() - stmt.declarators.size()].trivia = stmt.trivia;
        } else {
            body.push_back(std::move(rest));
        }
    }
    if (lifted.empty()) return {};
    lifted.emplace_back(loop).body = std::move(body);
    if (!needs_a_thread || !tuning.may_be_empty(loop)) return lifted;
    return Block{ir::if_then(ir::binary(ir::Op::Less, begin_of(loop), end_of(loop)), std::move(lifted))};
}

}  // namespace cu2cl::passes
