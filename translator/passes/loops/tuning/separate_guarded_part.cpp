//     for (t...) { tile[t] = in[i]; if (t >= size - R) tile[t + R] = in[i + R]; }
//
// becomes two loops, where that takes no array.
#include <algorithm>

#include "passes/loops/tuning/round_cutter.hpp"

namespace cu2cl::passes {

Rewritten separate_guarded_part(Tuning& tuning, const ir::Stmt& loop) {
    const auto is_idle = [](const ir::Stmt& stmt) { return is_pure(stmt); };
    if (loop.body.size() - std::ranges::count_if(loop.body, is_idle) < 2) return {};
    analysis::LinearForms forms = tuning.forms_for(loop);
    const Variables changed = analysis::changed_variables(loop.body);
    for (std::size_t at = 0; at < loop.body.size(); ++at) {
        const ir::Stmt& stmt = loop.body[at];
        note_definitions(forms, stmt, changed);
        if (!stmt.is(ir::Stmt::Kind::If) || !stmt.otherwise.empty() || !stmt.value || !can_narrow(forms, *stmt.value))
            continue;
        RoundCutter cutter(tuning, loop, at);
        if (!cutter.is_possible() || cutter.carries()) continue;
        return cutter.assemble([&](const ir::Expr& /*first*/, const ir::Expr& last, const RoundCutter::Part& part) {
            return ir::Block{part({stmt}, last)};
        });
    }
    return {};
}

}  // namespace cu2cl::passes
