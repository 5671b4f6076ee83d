// A barrier ends one loop over the block's threads and begins the next. All threads take the same way through the
// statements around a barrier, so those run once for the block.
#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/block_variables.hpp"
#include "passes/loops/exchanges.hpp"
#include "passes/loops/steady_values.hpp"
#include "passes/loops/thread_loops.hpp"
#include "passes/schedule/isolate.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Synchronization;
using ir::Block;
using ir::Expr;
using ir::Stmt;
using Kind = Stmt::Kind;
using Use = CommonValues::Use;

/// No goto passes a barrier.
bool jumps_out(const Stmt& stmt) {
    const analysis::Jumps jumps = analysis::jumps_out_of(stmt);
    return jumps.returns || jumps.breaks || jumps.continues;
}

bool is_resumable(const Stmt& stmt) {
    return ir::any_stmt(stmt, [](const Stmt& inner) { return inner.flow == Stmt::Flow::Resumable; });
}

/// Whether the code may change memory of that space, or let other threads do so.
bool may_store(const Block& code, ir::Space space) {
    return ir::any_expr(code, [&](const Expr& expr) {
        if (expr.callee) return may_store(expr.callee->body, space);
        if (!ir::is_write(expr)) return expr.type->is_volatile || (expr.builtin && expr.builtin->has_side_effects());
        return ir::space_of_place(expr[0]) == space || ir::space_of_place(expr[0]) == ir::Space::Any;
    });
}

/// Whether a statement that sets a variable of the block does the same before the region as after it.
bool may_precede(const Stmt& stmt, const Stmt& region) {
    Variables named;
    ir::for_each_expr(stmt, [&](const Expr& expr) { named.insert(expr.variable); });
    const auto declares_named = [&](const Stmt& inner) {
        return std::ranges::any_of(inner.declarators, [&](const auto& one) { return named.contains(one.variable); });
    };
    return !ir::any_stmt(region, declares_named) &&
           !ir::any_expr(region, [&](const Expr& expr) { return expr.variable == variable_set_by(stmt); });
}

class Cutter {
public:
    explicit Cutter(BlockProgram& program) : program_(program), common_(program.common) {}

    void run(Block body) {
        for (const ir::Variable* parameter : program_.kernel.body->parameters) common_.add_common(parameter);
        common_.note_changes(body);
        // After the last barrier, a thread may jump where it likes.
        const auto tail =
            std::find_if(body.rbegin(), body.rend(), [&](const Stmt& stmt) { return barriers_.is_in(stmt); });
        const auto head = static_cast<std::size_t>(body.rend() - tail);
        of_block_ = find_block_variables(*program_.kernel.body, body, !program_.is_for_fpga);
        for (const ir::Variable* variable : of_block_) common_.add_changing(variable);
        program_.body = cut(std::move(body), head);
        divide_regions(program_.body);
    }

private:
    /// A block that is being cut.
    struct Output {
        Block statements;
        /// Whether they end with a region that takes more.
        bool is_open = false;
        /// Once threads have left by themselves, the rest must stay in their loop.
        bool has_jumped = false;
    };

    /// In the first `head` statements, all threads take each jump.
    Block cut(Block block, std::size_t head = SIZE_MAX) {
        Output out;
        for (std::size_t at = 0; at < block.size(); ++at) {
            if (of_block_.contains(variable_set_by(block[at]))) {
                out.is_open = out.is_open && program_.is_for_fpga && may_precede(block[at], out.statements.back());
                out.statements.insert(out.statements.end() - (out.is_open ? 1 : 0), std::move(block[at]));
            } else if (at < head && (barriers_.is_in(block[at]) || jumps_out(block[at]))) {
                add_for_block(std::move(block[at]), out);
            } else {
                const bool is_last = at + 1 == block.size() || barriers_.is_in(block[at + 1]);
                add_for_threads(std::move(block[at]), out, is_last);
            }
        }
        return std::move(out.statements);
    }

    /// `is_last` if the region will end after it.
    void add_for_threads(Stmt stmt, Output& out, bool is_last = false) {
        const bool jumps = jumps_out(stmt);
        const bool may_narrow = !out.has_jumped && !jumps && (!program_.is_for_fpga || (is_last && !out.is_open));
        std::optional<Stmt> narrow = may_narrow ? narrow_region(stmt, out) : std::nullopt;
        // What comes before resumable threads can still be vectorised.
        if (!out.is_open || narrow || (!out.has_jumped && is_resumable(stmt)))
            out.statements.push_back(narrow.value_or(ir::make(Kind::Region)));
        if (program_.is_for_fpga && !out.has_jumped) classify_loads(stmt, out.statements.back());
        common_.classify(stmt, out.has_jumped ? Use::Possible : Use::Certain);
        out.statements.back().body.push_back(std::move(stmt));
        out.is_open = !narrow;
        out.has_jumped |= jumps;
    }

    /// That all threads load before any of them stores is one order that they can take.
    void classify_loads(const Stmt& stmt, const Stmt& region) {
        common_.classify_loads(stmt, [&](const Expr& place) {
            const ir::Space space = ir::space_of_place(place);
            const bool is_memory = space == ir::Space::Global || space == ir::Space::Local;
            return is_read_only(program_.kernel, place, {}) || (is_memory && !may_store(region.body, space));
        });
    }

    /// A region for the threads that can meet the condition of an if, where they are fewer than all.
    std::optional<Stmt> narrow_region(const Stmt& stmt, const Output& out) {
        if (!stmt.is(Kind::If) || !stmt.otherwise.empty()) return {};
        Stmt region = ir::make(Kind::Region, thread_limit(*stmt.value, common_.known_values()));
        if (meetings_.is_in(stmt)) {
            const bool has_first_warps = region.value && program_.kernel.form.thread_axes == 1 && !is_resumable(stmt);
            return has_first_warps ? std::optional(region) : std::nullopt;
        }
        region.stride = thread_stride(*stmt.value, common_.known_values());
        // A loop over warps can pick its lanes itself, and then keeps less.
        const bool follows_warps = out.is_open && meetings_.is_in(out.statements.back());
        return region.value || (region.stride.step != 1 && !follows_warps) ? std::optional(region) : std::nullopt;
    }

    void add_for_block(Stmt stmt, Output& out) {
        if (analysis::meeting_of(stmt)) return add_barrier(std::move(stmt), out);
        // The block cannot do for its threads what has effects.
        const bool acts = stmt.value && ir::has_side_effects(*stmt.value);
        if (stmt.is_loop()) {
            const bool is_counted = !acts && common_.claim_counters(stmt, Use::Certain);
            if (!is_counted && (acts || stmt.step || !stmt.init.empty()))
                stmt = counted_by_threads(std::move(stmt), acts);
        } else if (acts && stmt.is(Kind::Return)) {
            add_for_threads(ir::statement(*std::exchange(stmt.value, {})), out);
        } else if (acts) {
            ir::Variable* holds = program_.module.add_variable("holds", ir::unqualified(stmt.value->type));
            add_for_threads(ir::declare(holds, std::exchange(stmt.value, ir::reference(holds))), out);
        }
        stmt.braced = stmt.braced || stmt.body.size() != 1 || !stmt.body[0].is_jump();
        stmt.body = cut(std::move(stmt.body));
        stmt.otherwise = cut(std::move(stmt.otherwise));
        out.statements.push_back(std::move(stmt));
        out.is_open = false;
    }

    /// Each thread counts for itself, and the block follows the first.
    Stmt counted_by_threads(Stmt loop, bool test_acts) {
        std::optional<Expr> test = test_acts || loop.is(Kind::DoWhile) ? std::nullopt : loop.value;
        const bool keeps_test = test && !(loop.step && analysis::jumps_out_of(loop.body).continues);
        if (keeps_test) loop.value.reset();
        ir::Trivia trivia = std::exchange(loop.trivia, {});
        Stmt scope = ir::make(Kind::Block, {}, open_loop(program_.module, std::move(loop), true));
        if (keeps_test) scope.body.back().value = std::move(test);
        scope.trivia = std::move(trivia);
        common_.note_changes(scope.body);
        return scope;
    }

    void add_barrier(Stmt stmt, Output& out) {
        Stmt comments;
        comments.trivia = std::exchange(stmt.trivia, {});
        comments.trivia.blank_line_before &= !comments.trivia.leading.empty();
        Block unused;
        const Exchange exchange(program_.module, std::move(stmt), unused);
        std::optional<Expr> vote = exchange.vote();
        ir::Variable* count = vote ? program_.module.add_variable("votes", ir::scalar_type(ir::Scalar::Int)) : nullptr;
        if (vote) {
            out.statements.insert(out.statements.end() - (out.is_open ? 1 : 0), ir::declare(count, ir::integer(0)));
            // Whether the thread takes part comes second, but for the vote that asks just that.
            const Expr& call = exchange.call();
            if (!is(call, builtins::Id::GroupAny)) vote = ir::binary(ir::Op::And, *std::move(vote), call[1]);
            add_for_threads(
                ir::if_then(*std::move(vote), {ir::statement(ir::unary(ir::Op::PostIncrement, ir::reference(count)))}),
                out);
        }
        out.statements.push_back(std::move(comments));
        out.is_open = false;
        if (!count) return;
        common_.add_common(count);
        for (Stmt& received : exchange.receive(exchange.result({.votes = ir::reference(count)})))
            add_for_threads(std::move(received), out);
    }

    void divide_regions(Block& block) {
        Block out;
        for (Stmt& stmt : block) {
            if (!stmt.is(Kind::Region)) {
                divide_regions(stmt.body);
                divide_regions(stmt.otherwise);
            } else if (is_resumable(stmt)) {
                append(out, suspend_threads(program_, std::move(stmt)));
                continue;
            } else if (meetings_.is_in(stmt)) {
                cut_at_warp_operations(program_, stmt);
            }
            out.push_back(std::move(stmt));
        }
        block = std::move(out);
    }

    BlockProgram& program_;
    CommonValues& common_;
    Synchronization barriers_{Synchronization::Scope::Block};
    Synchronization meetings_;
    Variables of_block_;
};

}  // namespace

BlockProgram::BlockProgram(ir::Module& module, const ir::Kernel& kernel, unsigned slots)
    : module(module),
      kernel(kernel),
      slots(slots),
      threads(module.add_variable("threads", ir::scalar_type(ir::Scalar::UInt))),
      first(module.add_variable("first", threads->type)),
      lane(module.add_variable("lane", threads->type)) {}

void cut_at_barriers(BlockProgram& program, Block body) {
    rename_after_barriers(program.module, body);
    Cutter(program).run(std::move(body));
    drop_unread_lanes(program);
    carry_variables(program);
}

}  // namespace cu2cl::passes
