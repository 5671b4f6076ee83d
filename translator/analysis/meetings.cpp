#include "analysis/meetings.hpp"

#include <algorithm>

#include "analysis/accesses.hpp"
#include "analysis/exact_values.hpp"
#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using builtins::Id;
using ir::Expr;
using ir::Stmt;
using Kind = Stmt::Kind;
using Until = Unproved::Until;

/// A set of what a thread may do: these two, and a bit for each _sync operation.
using Events = unsigned;
constexpr Events barrier = 1, shared_store = 2, warp_operations = ~(barrier | shared_store);

bool runs_once(const Stmt& loop) { return loop.is(Kind::DoWhile) && ir::constant_value(*loop.value) == 0; }

bool is_all_lanes(const Expr& mask) {
    if (mask.is(ir::Op::Complement)) return ir::constant_value(mask[0]) == 0;
    if (mask.is(ir::Op::Negate)) return ir::constant_value(mask[0]) == 1;
    return mask.is(Expr::Kind::Literal) && static_cast<std::uint32_t>(mask.integer) == ~0U;
}

/// The fewest neighbours, a power of two, among which every mask stays. Lanes of two such groups never wait for each
/// other.
unsigned group_of_masks(const ir::Block& body, const Definitions& definitions) {
    constexpr unsigned warp_size = 32, most_threads = 1024;
    unsigned group = 2;
    ir::for_each_expr(body, [&](const Expr& expr) {
        if (!expr.builtin || !expr.builtin->takes_mask) return;
        for (unsigned thread = 0; thread < most_threads && group < warp_size; ++thread) {
            const auto mask = static_cast<std::uint32_t>(exact_value(expr[0], definitions, thread).value_or(-1));
            while (group < warp_size && (mask & ~(((1U << group) - 1) << (thread % warp_size / group * group))) != 0)
                group *= 2;
        }
    });
    return group;
}

class Finder {
public:
    Finder(ir::Function& kernel, bool has_whole_warps)
        : definitions_(kernel.body),
          block_(kernel, Uniformity::Among::Branch),
          warp_(kernel, has_whole_warps ? Uniformity::Among::WholeWarp : Uniformity::Among::Warp,
                has_whole_warps ? group_of_masks(kernel.body, definitions_) : 0) {
        reach(kernel.body, 0, {.is_certain = true, .records = true});
    }

    UnprovedStatements found;

private:
    struct Context {
        /// What follows each of these jumps.
        Events after_break = 0;
        Events after_continue = 0;
        /// Whether every living thread of the block is here.
        bool is_certain = false;
        bool records = false;
    };

    bool stores_shared(const Expr& full) {
        const auto is_shared = [](ir::Space space) { return space == ir::Space::Local || space == ir::Space::Any; };
        bool stores = false;
        for_each_access(full, [&](const Expr& place, bool is_store) {
            stores |= is_store && is_shared(ir::space_of_place(place));
        });
        return stores || ir::any_expr(full, [&](const Expr& expr) {
                   if (expr.callee) return (events_in(*expr.callee) & shared_store) != 0;
                   return expr.builtin && expr.builtin->has_side_effects() && !expr.operands.empty() &&
                          expr[0].type->is_pointer() && is_shared(expr[0].type->space);
               });
    }

    Events events_in(const ir::Function& callee) {
        if (const auto known = functions_.find(&callee); known != functions_.end()) return known->second;
        return functions_[&callee] = events_in(callee.body);
    }

    Events own_events(const Stmt& stmt) {
        Events events = 0;
        ir::for_each_own_expr(stmt, [&](const Expr& full) { events |= stores_shared(full) ? shared_store : 0; });
        const Expr* meeting = meeting_of(stmt);
        if (meeting && is_block_wide(*meeting)) return events | barrier;
        // The lanes of __activemask() are there already.
        if (!meeting || !meeting->builtin->takes_mask || is(definitions_.origin_of((*meeting)[0]), Id::ActiveMask))
            return events;
        return events | 4U << builtins::warp_operation_number(meeting->builtin->id);
    }

    template <class Tree>
    Events events_in(const Tree& code) {
        Events events = 0;
        ir::for_each_stmt(code, [&](const Stmt& stmt) { events |= own_events(stmt); });
        return events;
    }

    void record(const Stmt& stmt, const Context& context, Until until, const char* reason) {
        if (context.records) found.try_emplace(&stmt, Unproved{until, reason});
    }

    /// Some threads run `part` of `stmt`, while the others go on to `elsewhere`.
    void check(const Stmt& stmt, const ir::Block& part, Events elsewhere, const Context& context) {
        const Events here = events_in(part);
        if ((here & barrier) != 0 && (elsewhere & (barrier | shared_store)) != 0 && block_.diverges(stmt))
            record(stmt, context, Until::KernelEnd, "its threads may reach barriers in different places");
        if ((here & elsewhere & warp_operations) != 0 && warp_.diverges(stmt))
            record(stmt, context, Until::NextBarrier, "the lanes of a warp may meet from different places");
        // Most likely a deadlock, which only the scheduler can tell and report.
        if ((elsewhere & ~shared_store) != 0 && stmt.is(Kind::If) && splits_warps(*stmt.value) && names_all_lanes(part))
            record(stmt, context, Until::NextBarrier, "a warp operation names lanes that have branched away");
    }

    bool names_all_lanes(const ir::Block& part) const {
        return ir::any_expr(part, [&](const Expr& expr) {
            return expr.builtin && expr.builtin->takes_mask && is_all_lanes(definitions_.origin_of(expr[0]));
        });
    }

    /// Whether it follows from threadIdx.x and constants alone, and tells the lanes of a warp apart.
    bool splits_warps(const Expr& condition) const {
        return is_of_thread_x(condition) && !warp_.is_same_in_whole_warp(condition);
    }

    bool is_of_thread_x(const Expr& expr) const {
        const Expr& value = definitions_.origin_of(expr);
        if (value.is(Expr::Kind::WorkItem)) return value.query == ir::Query::LocalId && value.integer == 0;
        const bool computes = value.is(Expr::Kind::Literal) || value.is(Expr::Kind::Binary) ||
                              value.is(Expr::Kind::Unary) || value.is(Expr::Kind::Cast);
        return computes && std::ranges::all_of(value.operands, [&](const Expr& part) { return is_of_thread_x(part); });
    }

    /// What a thread may do from here on. It meets no lane that is behind a barrier which all must pass.
    Events reach(const ir::Block& block, Events after, const Context& context) {
        for (auto stmt = block.rbegin(); stmt != block.rend(); ++stmt) after = reach(*stmt, after, context);
        return after;
    }

    Events reach(const Stmt& stmt, Events after, Context context) {
        if (stmt.is(Kind::Return)) return own_events(stmt);
        if (stmt.is(Kind::Break)) return context.after_break;
        if (stmt.is(Kind::Continue)) return context.after_continue;
        if (stmt.is(Kind::Switch) || stmt.flow == Stmt::Flow::Gotos) return reach_through_jumps(stmt, after, context);
        if (const Expr* meeting = meeting_of(stmt)) {
            if (is_poll(*meeting)) record(stmt, context, Until::NextBarrier, "a thread polls memory");
            return own_events(stmt) | (is_block_wide(*meeting) && context.is_certain ? 0 : after);
        }
        context.is_certain = context.is_certain && !block_.diverges(stmt);
        if (stmt.is_loop()) return reach_through_loop(stmt, after, context);
        const Events first = reach(stmt.body, after, context);
        if (!stmt.is(Kind::If)) return own_events(stmt) | first;
        const Events second = reach(stmt.otherwise, after, context);
        if (context.records) {
            check(stmt, stmt.body, second, context);
            check(stmt, stmt.otherwise, first, context);
        }
        return own_events(stmt) | first | second;
    }

    Events reach_through_jumps(const Stmt& stmt, Events after, const Context& context) {
        const Events inside = events_in(stmt);
        if (Synchronization().is_in(stmt)) {
            record(stmt, context, (inside & barrier) != 0 ? Until::KernelEnd : Until::NextBarrier,
                   "a goto or a case label leads past a place where threads wait");
        }
        const Jumps leaving = block_.divergent_jumps(stmt, true);
        return inside | after | (leaving.breaks ? context.after_break : 0) |
               (leaving.continues ? context.after_continue : 0);
    }

    Events reach_through_loop(const Stmt& loop, Events after, const Context& context) {
        const Events head = own_events(loop) | after | reach(loop.body, 0, {.is_certain = context.is_certain});
        if (!context.records) return head;
        const Events next = runs_once(loop) ? after : head;
        reach(loop.body, next, {after, next, context.is_certain, true});
        // A thread that skips the rest of a round goes on to the next.
        check(loop, loop.body, block_.divergent_jumps(loop.body, false).continues ? next : after, context);
        return head;
    }

    Definitions definitions_;
    Uniformity block_;
    Uniformity warp_;
    std::map<const ir::Function*, Events> functions_;
};

}  // namespace

UnprovedStatements find_unproved(ir::Function& kernel, bool has_whole_warps) {
    return Finder(kernel, has_whole_warps).found;
}

}  // namespace cu2cl::analysis
