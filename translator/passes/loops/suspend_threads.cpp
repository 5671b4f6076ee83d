// The code stays as it was written. At each meeting a thread tells the scheduler what it waits for, and leaves; a
// switch at the top brings it back:
//
//     while (cu2cl_next_thread(&scheduler)) {
//         switch (cu2cl_resume_point(&scheduler)) { case 1: goto resume_1; }
//         ...
//         cu2cl_wait(&scheduler, 1, CU2CL_MEETS + 4, mask, x[thread]);
//         continue;
//     resume_1:
//         x[thread] = cu2cl_from_across_ulong(cu2cl_met_values(&scheduler), lane, 16, 32);
//
// ir/builtins/scheduler.cl has the scheduler.
#include <fmt/core.h>

#include <filesystem>
#include <limits>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/loops/exchanges.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Scalar;
using ir::Stmt;
using Kind = Stmt::Kind;

constexpr std::uint64_t waiter_bytes = 16, most_scheduler_bytes = 832;

/// It takes whichever lanes are there, so they must first have come together again.
bool moves_in_step(const Expr& expr) {
    return expr.builtin && expr.builtin->synchronizes() && !analysis::is_block_wide(expr) &&
           !expr.builtin->takes_mask && !analysis::is_poll(expr);
}

Expr state_of(const Expr& call) {
    Expr state = ir::make(Expr::Kind::Literal, ir::scalar_type(Scalar::Int));
    state.text = analysis::is_block_wide(call) ? "CU2CL_AT_BARRIER"
                 : call.builtin->takes_mask    ? "CU2CL_MEETS"
                 : is(call, Id::PollBlock)     ? "CU2CL_POLLS_BLOCK"
                 : is(call, Id::PollGrid)      ? "CU2CL_POLLS_GRID"
                                               : "CU2CL_IN_STEP";
    if (!call.builtin->takes_mask) return state;
    return ir::binary(ir::Op::Add, std::move(state), ir::integer(builtins::warp_operation_number(call.builtin->id)));
}

class Suspender {
public:
    explicit Suspender(BlockProgram& program)
        : program_(program),
          scheduler_(add_support_struct(program.module, "scheduler", "cu2cl_scheduler", most_scheduler_bytes)) {}

    Block run(Stmt region) {
        region.body = lower(std::move(region.body));
        region.body.insert(region.body.begin(), ir::make(Kind::Switch, ask(Id::ResumePoint), std::move(cases_)));
        region.scope = Stmt::Scope::Resumable;
        region.value = address();
        if (may_stall_) region.otherwise = {ir::statement(ir::call_builtin(Id::Stall, ir::void_type(), {}))};

        ir::Variable* waiters = add_support_struct(program_.module, "waiters", "cu2cl_waiter", waiter_bytes);
        waiters->type = ir::array_of(waiters->type, program_.slots);
        waiters->is_per_thread = true;
        const Expr start =
            ir::call_builtin(Id::StartThreads, ir::void_type(),
                             {address(), ir::decay(ir::reference(waiters)), ir::reference(program_.threads)});
        Block out{ir::declare(waiters), ir::declare(scheduler_), ir::statement(start)};
        out.push_back(std::move(region));
        if (!log_) return out;
        const Expr is_deadlocked = ir::call_builtin(Id::ReportDeadlock, ir::scalar_type(Scalar::Bool),
                                                    {address(), *log_, ir::decay(ir::string(places_))});
        out.push_back(ir::if_then(is_deadlocked, {ir::make(Kind::Return)}));
        return out;
    }

private:
    Expr address() const { return ir::address_of(ir::reference(scheduler_)); }

    Expr ask(Id id, const ir::TypeRef& type = ir::scalar_type(Scalar::UInt)) const {
        return ir::call_builtin(id, type, {address()});
    }

    Block lower(Block block) {
        Block out;
        for (Stmt& stmt : block) {
            if (stmt.flow == Stmt::Flow::Resumable && stmt.value) log_ = std::exchange(stmt.value, {});
            if (analysis::meeting_of(stmt)) {
                add_meeting(std::move(stmt), out);
                continue;
            }
            program_.common.classify(stmt, CommonValues::Use::Possible);
            if (meetings_.is_in(stmt)) {
                // A thread keeps its counters, like any variable that it declares.
                append(out, lower(std::exchange(stmt.init, {})));
                lower_inside(stmt);
            }
            out.push_back(std::move(stmt));
        }
        return out;
    }

    void lower_inside(Stmt& stmt) {
        const bool reconverges = stmt.is_loop() && ir::any_expr(stmt, moves_in_step);
        stmt.body = lower(std::move(stmt.body));
        stmt.otherwise = lower(std::move(stmt.otherwise));
        stmt.hints = {};
        stmt.braced = true;
        if (!reconverges) return;
        // No lane begins a round before the others have ended theirs, so this point comes after those of the body.
        Block start;
        add_meeting(ir::statement(ir::call_builtin(Id::LockStep, ir::void_type(), {})), start);
        stmt.body.insert(stmt.body.begin(), start.begin(), start.end());
    }

    void add_meeting(Stmt stmt, Block& out) {
        const Exchange exchange(program_.module, std::move(stmt), out);
        const Expr& call = exchange.call();
        may_stall_ |= is(call, Id::PollGrid);
        const Location& where = call.where.file ? call.where : program_.kernel.body->where;
        places_ += fmt::format("{}:{}\n", std::filesystem::path(where.file->name).filename().string(), where.line());
        if (++points_ > std::numeric_limits<std::uint16_t>::max())
            throw Refusal(where, "this kernel has over 65535 places where threads wait", "use loops");

        const std::optional<Expr> vote = exchange.vote();
        const Expr offer =
            vote ? ir::cast(ir::scalar_type(Scalar::Bool), *vote) : exchange.value().value_or(ir::integer(0));
        const Expr mask = call.builtin->takes_mask ? call[0] : ir::integer(0);
        out.push_back(ir::statement(ir::call_builtin(Id::Wait, ir::void_type(),
                                                     {address(), ir::integer(points_), state_of(call), mask, offer})));
        out.push_back(ir::make(Kind::Return));
        const std::string label = fmt::format("resume_{}", ++program_.resume_labels);
        out.emplace_back(ir::make(Kind::Label)).label = label;
        cases_.push_back(ir::make(Kind::Case, ir::integer(points_)));
        cases_.emplace_back(ir::make(Kind::Goto)).label = label;

        Met met{ask(Id::MetLanes), ask(Id::MetVotes),
                ask(Id::MetValues, ir::pointer_to(ir::scalar_type(Scalar::ULong), ir::Space::Private)),
                ir::reference(program_.lane)};
        if (analysis::is_block_wide(call)) met.votes = ir::index(met.values, met.lane);
        append(out, exchange.receive(exchange.result(met)));
    }

    BlockProgram& program_;
    analysis::Synchronization meetings_;
    ir::Variable* scheduler_;
    std::optional<Expr> log_;
    Block cases_;
    std::string places_;
    std::int64_t points_ = 0;
    bool may_stall_ = false;
};

}  // namespace

Block suspend_threads(BlockProgram& program, Stmt region) { return Suspender(program).run(std::move(region)); }

}  // namespace cu2cl::passes
