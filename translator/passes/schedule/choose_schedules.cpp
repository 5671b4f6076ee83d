// Threads become resumable at the first statement that needs it, and stay so up to a barrier that all of them reach:
// whatever one of them waits for comes before that. Without such a barrier, they stay so to the kernel's end.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/convergence.hpp"
#include "analysis/meetings.hpp"
#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/enclose.hpp"
#include "passes/schedule/inline_meetings.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Unproved;
using ir::Block;
using ir::Expr;
using ir::Stmt;
using Kind = Stmt::Kind;

bool is_barrier(const Stmt& stmt) {
    const Expr* meeting = analysis::meeting_of(stmt);
    return meeting && analysis::is_block_wide(*meeting);
}

class Regions {
public:
    Regions(ir::Function& kernel, const analysis::UnprovedStatements& unproved)
        : unproved_(unproved), uniformity_(kernel, analysis::Uniformity::Among::Branch) {
        find(kernel.body, 0);
    }

    void mark(ir::Module& module) {
        // Inner and later ones first, so that the others stay where they were found.
        std::ranges::stable_sort(runs_, {}, &Run::depth);
        for (auto run = runs_.rbegin(); run != runs_.rend(); ++run) {
            Block& block = *run->block;
            const Expr* barrier = run->last < block.size() ? analysis::meeting_of(block[run->last]) : nullptr;
            Expr own_barrier = ir::call_builtin(builtins::Id::SyncThreads, ir::void_type(), {});
            if (barrier) own_barrier.where = barrier->where;
            Stmt& region = block[enclose(module, block, run->first, run->last, Stmt::Flow::Resumable)];
            if (!ir::any_expr(region, [](const Expr& expr) { return expr.builtin && expr.builtin->takes_mask; }))
                continue;
            region.value = ir::decay(ir::reference(module.log()));
            // Else a lane that waits at the barrier would count as ended, and no deadlock would be seen.
            if (barrier) region.body.push_back(ir::statement(std::move(own_barrier)));
        }
    }

private:
    struct Run {
        Block* block;
        std::size_t first;
        std::size_t last;
        int depth;
    };

    bool holds(const Stmt& stmt, Unproved::Until least) const {
        return ir::any_stmt(stmt, [&](const Stmt& inner) {
            const auto found = unproved_.find(&inner);
            return found != unproved_.end() && found->second.until >= least;
        });
    }

    /// Whether all that is unproved in the statement lies in runs inside it.
    bool find_inside(Stmt& stmt, int depth) {
        if (unproved_.contains(&stmt) || uniformity_.diverges(stmt)) return false;
        const std::size_t known = runs_.size();
        if (find(stmt.body, depth + 1) && find(stmt.otherwise, depth + 1)) return true;
        runs_.resize(known);
        return false;
    }

    /// In a block that all living threads run together. Returns whether every run ends in it.
    bool find(Block& block, int depth) {
        for (std::size_t first = 0; first < block.size(); ++first) {
            if (!holds(block[first], Unproved::Until::NextBarrier) || find_inside(block[first], depth)) continue;
            std::size_t last = first;
            for (bool is_open = is_barrier(block[first]); last < block.size() && (is_open || !is_barrier(block[last]));
                 ++last) {
                const analysis::Jumps jumps = analysis::jumps_out_of(block[last]);
                is_open |= jumps.breaks || jumps.continues || holds(block[last], Unproved::Until::KernelEnd);
            }
            if (last == block.size() && depth > 0) return false;
            runs_.push_back({&block, first, last, depth});
            first = last;
        }
        return true;
    }

    const analysis::UnprovedStatements& unproved_;
    analysis::Uniformity uniformity_;
    std::vector<Run> runs_;
};

void count_axes(ir::Kernel& kernel) {
    for (const ir::Function* function : ir::call_tree(kernel.body)) {
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            if (!expr.is(Expr::Kind::WorkItem)) return;
            const auto axes = static_cast<unsigned>(expr.integer) + 1;
            kernel.form.named_axes = std::max(kernel.form.named_axes, axes);
            if (expr.query == ir::Query::LocalId || expr.query == ir::Query::GlobalId)
                kernel.form.thread_axes = std::max(kernel.form.thread_axes, axes);
        });
    }
}

analysis::UnprovedStatements prove(ir::Kernel& kernel) {
    analysis::UnprovedStatements unproved = analysis::find_unproved(*kernel.body, false);
    if (unproved.empty() || kernel.form.thread_axes > 1) return unproved;
    analysis::UnprovedStatements fewer = analysis::find_unproved(*kernel.body, true);
    kernel.needs_whole_warps = fewer.size() < unproved.size();
    return fewer;
}

/// Each meeting begins a loop, and compilers take quadratic time over loops. Resumable threads need only one.
void spare_compiler(const ir::Kernel& kernel, analysis::UnprovedStatements& unproved) {
    constexpr std::size_t most_warp_operations = 64, most_barriers = 128;
    analysis::UnprovedStatements of_warps, barriers;
    ir::for_each_stmt(kernel.body->body, [&](const Stmt& stmt) {
        if (is_barrier(stmt)) {
            barriers[&stmt] = {Unproved::Until::KernelEnd, "it has over 128 barriers"};
        } else if (analysis::meeting_of(stmt)) {
            of_warps[&stmt] = {Unproved::Until::NextBarrier, "it has over 64 warp operations"};
        }
    });
    if (of_warps.size() > most_warp_operations) unproved.merge(of_warps);
    if (barriers.size() > most_barriers) unproved.merge(barriers);
}

Diagnostic first_cause(const ir::Kernel& kernel, const analysis::UnprovedStatements& unproved) {
    Diagnostic cause;
    ir::for_each_stmt(kernel.body->body, [&](const Stmt& stmt) {
        const auto found = unproved.find(&stmt);
        if (found != unproved.end() && cause.cause.empty())
            cause = {stmt.where.file ? stmt.where : kernel.body->where, found->second.reason, ""};
    });
    return cause;
}

void choose_schedule(ir::Module& module, ir::Kernel& kernel, Scheduling wanted, Report& report) {
    count_axes(kernel);
    kernel.form.is_scheduled = wanted == Scheduling::Always;
    if (!analysis::Synchronization().is_in(kernel.body->body)) return;
    const bool is_convergent = analysis::is_convergent(*kernel.body);
    if (is_convergent && !kernel.form.is_scheduled) return;

    std::optional<Block> inlined = inline_meetings(module, kernel.body->body);
    if (!inlined && !is_convergent) {
        throw Refusal(
            kernel.body->where,
            fmt::format("kernel {} reaches barriers or warp operations through too many calls to be scheduled",
                        kernel.name),
            "use loops in place of repeated calls, or " + std::string(leave_in_cuda));
    }
    if (!inlined) {
        kernel.form.is_scheduled = false;
        report.costs.push_back(
            {kernel.body->where, "it stays an NDRange, because it has barriers in too many calls", ""});
        return;
    }
    Block original = std::exchange(kernel.body->body, *std::move(inlined));
    enclose_gotos(module, kernel.body->body);
    analysis::UnprovedStatements unproved = prove(kernel);
    if (kernel.form.is_scheduled) spare_compiler(kernel, unproved);
    if (unproved.empty()) {
        if (!kernel.form.is_scheduled) kernel.body->body = std::move(original);
        return;
    }

    const Diagnostic cause = first_cause(kernel, unproved);
    if (wanted == Scheduling::Never) {
        throw Refusal(cause.where, fmt::format("kernel {} cannot be an NDRange, because {}", kernel.name, cause.cause),
                      fmt::format("use --fpga {}=single", kernel.name));
    }
    report.costs.push_back({cause.where, "threads take turns from here on, because " + cause.cause, ""});
    if (wanted == Scheduling::IfNeeded) {
        // It is the form that every launch can fall back on.
        kernel.form.thread_axes = kernel.form.named_axes = 3;
        kernel.body->trivia.leading.push_back("// One work-item runs each block, because " + cause.cause + ".");
    }
    kernel.form.is_scheduled = true;
    Regions(*kernel.body, unproved).mark(module);
}

}  // namespace

void choose_schedules(ir::Module& module, const WantedSchedule& wanted, Report& report) {
    for (ir::Kernel& kernel : module.kernels) {
        if (!kernel.needs_nvidia) choose_schedule(module, kernel, wanted(kernel), report);
    }
}

}  // namespace cu2cl::passes
