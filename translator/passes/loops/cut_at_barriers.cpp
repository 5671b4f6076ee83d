// A barrier ends one loop over the block's threads and begins the next. All threads take the same way through the
// statements around a barrier, so those run once for the block.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "passes/loops/thread_limit.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;
using Kind = Stmt::Kind;

Stmt make_region(std::optional<Expr> limit, ir::ThreadStride stride = {}) {
    Stmt region = ir::make(Kind::Region, std::move(limit));
    region.stride = stride;
    return region;
}

bool is_barrier(const Stmt& stmt) {
    const builtins::Builtin* builtin = stmt.is(Kind::Expression) ? stmt.value->builtin : nullptr;
    return builtin &&
           (builtin->effect == builtins::Effect::Barrier || builtin->effect == builtins::Effect::WarpBarrier);
}

void add_changed(const Expr& expr, Variables& changed) {
    const bool is_subscript = expr.is(Expr::Kind::Index) && expr[0].is(Expr::Kind::Decay);
    for (const Expr& operand : expr.operands) {
        add_changed(is_subscript && &operand == expr.operands.data() ? operand[0] : operand, changed);
    }
    if (ir::is_write(expr) || expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay)) {
        if (const ir::Variable* variable = ir::root_variable(expr[0])) changed.insert(variable);
    }
}

/// Tells the statements that the block runs as one from those that each thread runs for itself.
class Structure {
public:
    explicit Structure(const analysis::Uniformity& uniformity) : uniformity_(uniformity) {}

    /// After the last barrier, a thread may jump where it likes.
    Block::const_iterator tail_of(const Block& body) {
        return std::find_if(body.rbegin(), body.rend(), [&](const Stmt& stmt) { return waits_.is_in(stmt); }).base();
    }

    bool is_for_block(const Stmt& stmt) { return waits_.is_in(stmt) || uniformity_.divergent_jumps(stmt, true).any(); }

    std::string obstacle_in(const Stmt& stmt) {
        if (is_barrier(stmt) || !is_for_block(stmt)) return {};
        const auto at_line = [&](const char* what) {
            return stmt.where.file ? fmt::format("{} (line {})", what, stmt.where.line()) : what;
        };
        bool waits_itself = waits_.is_in(stmt.init);
        ir::for_each_own_expr(stmt, [&](const Expr& full) { waits_itself |= waits_.is_in(full); });
        if (waits_itself) return at_line("its threads wait for each other inside a call");
        if (stmt.is(Kind::Switch)) return at_line("a switch holds or passes a barrier");
        if (uniformity_.diverges(stmt) || (stmt.value && ir::has_side_effects(*stmt.value))) {
            return at_line("its threads each decide on the way to a barrier");
        }
        if (stmt.step && ir::has_side_effects(*stmt.step) && ir::has_statement(stmt.body, Kind::Continue)) {
            return at_line("a for loop around a barrier has a continue");
        }
        for (const Block* block : {&stmt.body, &stmt.otherwise}) {
            for (const Stmt& inner : *block) {
                if (std::string obstacle = obstacle_in(inner); !obstacle.empty()) return obstacle;
            }
        }
        return {};
    }

private:
    const analysis::Uniformity& uniformity_;
    analysis::Synchronization waits_;
};

class Cutter {
public:
    Cutter(ir::Module& module, const ir::Kernel& kernel, const analysis::Uniformity& uniformity, unsigned max_threads)
        : module_(module),
          structure_(uniformity),
          max_threads_(max_threads),
          limits_threads_(kernel.form.loops_over_block),
          per_block_(kernel.body->parameters.begin(), kernel.body->parameters.end()) {}

    BlockProgram run(const Block& body) {
        changed_ = changed_variables(body);
        has_goto_ = ir::has_statement(body, Kind::Goto);
        has_one_axis_ = std::ranges::none_of(queries_in(body), [](const auto& query) { return query.second != 0; });
        program_.body = cut(body, structure_.tail_of(body));
        find_lasting_variables();
        move_lasting_variables(program_.body);
        return std::move(program_);
    }

private:
    Block cut(const Block& block) { return cut(block, block.end()); }

    Block cut(const Block& block, Block::const_iterator tail) {
        Block out;
        bool is_open = false, has_jumped = false;
        for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
            const bool is_for_block = stmt < tail && structure_.is_for_block(*stmt);
            // Once threads have left by themselves, the rest must stay in their loop.
            has_jumped = has_jumped || (stmt >= tail && (has_goto_ || structure_.is_for_block(*stmt)));
            const bool is_guarded = !is_for_block && !has_jumped && stmt->is(Kind::If) && stmt->otherwise.empty();
            std::optional<Stmt> narrow = is_guarded && limits_threads_ ? region_under(*stmt->value) : std::nullopt;
            if (is_for_block) {
                out.push_back(cut(*stmt));
            } else {
                if (!is_open || narrow) out.push_back(narrow.value_or(make_region(branch_limit_)));
                classify(*stmt);
                out.back().body.push_back(*stmt);
            }
            is_open = !is_for_block && !narrow;
        }
        return out;
    }

    KnownValues known_values() const {
        const auto definition_of = [this](const ir::Variable* variable) {
            const auto found = std::ranges::find(definitions_, variable, [](const auto& one) { return one.first; });
            return found != definitions_.end() ? &found->second : nullptr;
        };
        return {definition_of, [this](const Expr& value) { return follows_from(value, per_block_, false); }};
    }

    /// A region for the threads that can meet the condition, if they are fewer than all.
    std::optional<Stmt> region_under(const Expr& condition) const {
        const std::optional<Expr> limit = thread_limit(condition, known_values());
        const ir::ThreadStride stride = thread_stride(condition, known_values());
        if (!limit && stride.step == 1) return {};
        // Threads beyond a branch's limit hold no values.
        if (limit && branch_limit_) {
            return make_region(ir::call_builtin(builtins::Id::Min, limit->type, {*limit, *branch_limit_}), stride);
        }
        return make_region(limit ? limit : branch_limit_, stride);
    }

    /// Whole warps, and always the first, since the block asks its first thread for what all share.
    Stmt cut_masked_branch(Stmt branch) {
        const std::optional<Expr> outer = branch_limit_;
        const auto needs_every_thread = [](const Expr& expr) { return is(expr, builtins::Id::GatherCount); };
        const std::optional<Expr> limit =
            thread_limit(*branch.body.at(0).declarators.at(0).initializer, known_values());
        if (limit && limits_threads_ && !outer && has_one_axis_ && !ir::any_expr(branch, needs_every_thread)) {
            branch_limit_ = ir::call_builtin(builtins::Id::WholeWarps, limit->type, {*limit});
        }
        branch.body = cut(branch.body);
        branch_limit_ = outer;
        return branch;
    }

    Stmt cut(Stmt stmt) {
        if (stmt.is_masked_branch) return cut_masked_branch(std::move(stmt));
        if (is_barrier(stmt)) {
            if (stmt.value->builtin->works_for_block) return stmt;
            Stmt comments;
            comments.trivia = std::move(stmt.trivia);
            return comments;
        }
        stmt.braced = stmt.braced || stmt.body.size() != 1 || !stmt.body[0].body.empty() || is_barrier(stmt.body[0]);
        Block start;
        if (stmt.is(Kind::For) && !claim_counters(stmt)) {
            // Each thread counts for itself, and the block follows the first.
            start = cut(std::exchange(stmt.init, {}));
            if (stmt.step) stmt.body.push_back(ir::statement(*std::exchange(stmt.step, {})));
        }
        stmt.body = cut(stmt.body);
        stmt.otherwise = cut(stmt.otherwise);
        if (start.empty()) return stmt;
        start.push_back(std::move(stmt));
        return ir::make(Kind::Block, {}, std::move(start));
    }

    /// Whether it has no effect, and follows from the variables in `known` and the launch's sizes alone.
    static bool follows_from(const Expr& value, const Variables& known, bool with_thread_ids) {
        const bool is_address = value.is(Expr::Kind::Decay) || value.is(Expr::Kind::AddressOf);
        if (is_address && value[0].variable && value[0].variable->storage != ir::Storage::Automatic) return true;
        if (value.is(Expr::Kind::Cast) || value.is(Expr::Kind::Paren) || value.is(Expr::Kind::Binary)) {
            return std::ranges::all_of(value.operands,
                                       [&](const Expr& part) { return follows_from(part, known, with_thread_ids); });
        }
        return !ir::has_side_effects(value) && !ir::any_expr(value, [&](const Expr& part) {
            const bool is_thread_id = part.is(Expr::Kind::WorkItem) &&
                                      (part.query == ir::Query::LocalId || part.query == ir::Query::GlobalId);
            const bool may_load = part.is(Expr::Kind::Deref) || part.is(Expr::Kind::Index) ||
                                  (part.builtin && std::ranges::any_of(part.operands, [](const Expr& operand) {
                                       return operand.type->is_pointer();
                                   }));
            return may_load || (is_thread_id && !with_thread_ids) || (part.variable && !known.contains(part.variable));
        });
    }

    /// Whether the loop's head can run once for the block. Its counters then belong to the block.
    bool claim_counters(const Stmt& loop) {
        const Variables changed_inside = changed_variables(loop.body);
        Variables counters, known = per_block_;
        for (const Stmt& first : loop.init) {
            if (!first.is(Kind::Declaration)) return false;
            for (const auto& [variable, initializer] : first.declarators) {
                if (changed_inside.contains(variable) || !initializer) return false;
                if (!follows_from(*initializer, known, false)) return false;
                counters.insert(variable);
                known.insert(variable);
            }
        }
        if (loop.step) {
            const Expr& step = *loop.step;
            if (!ir::is_write(step) || !counters.contains(step[0].variable)) return false;
            if (step.is(Expr::Kind::Assign) && !follows_from(step[1], known, false)) return false;
        }
        per_block_ = std::move(known);
        return true;
    }

    void classify(const Stmt& stmt) {
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (!initializer || changed_.contains(variable)) continue;
            Variables known = per_block_;
            known.insert(recomputable_.begin(), recomputable_.end());
            if (!follows_from(*initializer, known, true)) continue;
            (follows_from(*initializer, per_block_, false) ? per_block_ : recomputable_).insert(variable);
            definitions_.emplace_back(variable, *initializer);
        }
    }

    /// Those that outlive the region that declares them, and those that they follow from.
    void find_lasting_variables() {
        std::map<const ir::Variable*, int> uses;
        ir::for_each_expr(program_.body, [&](const Expr& expr) { ++uses[expr.variable]; });
        ir::for_each_stmt(program_.body, [&](const Stmt& region) {
            if (!region.is(Kind::Region)) return;
            std::map<const ir::Variable*, int> own_uses;
            ir::for_each_expr(region, [&](const Expr& expr) { ++own_uses[expr.variable]; });
            const Variables addressed = addressed_in(region);
            for (const Stmt& stmt : region.body) {
                for (const ir::Declarator& declarator : stmt.declarators) {
                    const ir::Variable* variable = declarator.variable;
                    // A later region may reach it through a pointer, without naming it.
                    const bool may_be_reached = addressed.contains(variable) && &region != &program_.body.back();
                    if (own_uses[variable] != uses[variable] || may_be_reached) lasting_.insert(variable);
                }
            }
        });
        for (auto definition = definitions_.rbegin(); definition != definitions_.rend(); ++definition) {
            if (!lasting_.contains(definition->first)) continue;
            ir::for_each_expr(definition->second, [&](const Expr& expr) { lasting_.insert(expr.variable); });
        }
    }

    static Variables addressed_in(const Stmt& region) {
        // Each subscript of an array is a decay too, which keeps no address.
        std::map<const ir::Variable*, int> addresses;
        ir::for_each_expr(region, [&](const Expr& expr) {
            if (expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay)) ++addresses[ir::root_variable(expr[0])];
            if (expr.is(Expr::Kind::Index) && expr[0].is(Expr::Kind::Decay)) --addresses[ir::root_variable(expr[0][0])];
        });
        Variables addressed;
        for (const auto& [variable, count] : addresses) {
            if (count > 0) addressed.insert(variable);
        }
        return addressed;
    }

    void move_lasting_variables(Block& block) {
        Block out;
        for (Stmt& stmt : block) {
            if (stmt.is(Kind::Region)) {
                for (Stmt& inner : std::exchange(stmt.body, {}))
                    move_lasting_variables(std::move(inner), out, stmt.body);
                if (stmt.body.empty()) continue;
            } else {
                move_lasting_variables(stmt.body);
                move_lasting_variables(stmt.otherwise);
            }
            out.push_back(std::move(stmt));
        }
        block = std::move(out);
    }

    void move_lasting_variables(Stmt stmt, Block& before, Block& region) {
        const auto lasts = [&](const ir::Declarator& one) { return lasting_.contains(one.variable); };
        if (std::ranges::none_of(stmt.declarators, lasts)) return region.push_back(std::move(stmt));
        for (auto& [variable, initializer] : stmt.declarators) {
            Stmt alone = ir::declare(variable, initializer);
            alone.trivia = std::exchange(stmt.trivia, {});
            if (!lasting_.contains(variable)) {
                region.push_back(std::move(alone));
            } else if (per_block_.contains(variable)) {
                before.push_back(std::move(alone));
            } else if (recomputable_.contains(variable)) {
                program_.recomputed.push_back(std::move(alone));
            } else {
                ir::Variable* array = module_.add_variable(variable->name, slots_for(*variable));
                array->alignment = variable->alignment;
                program_.carried[variable] = array;
                before.emplace_back(ir::declare(array)).trivia = std::move(alone.trivia);
                if (!initializer) continue;
                const Block stores = ir::store(module_, ir::reference(variable), *initializer);
                region.insert(region.end(), stores.begin(), stores.end());
            }
        }
    }

    ir::TypeRef slots_for(const ir::Variable& variable) const {
        ir::TypeRef type = ir::unqualified(variable.type);
        if (variable.alignment != 0 && type->is_array()) {
            // Each thread's array must start as aligned as the first.
            type = ir::modified(type, [&](ir::Type& padded) {
                padded.bound = nullptr;
                while (size_of(padded) % variable.alignment != 0) ++padded.count;
            });
        }
        return ir::array_of(type, max_threads_);
    }

    ir::Module& module_;
    Structure structure_;
    unsigned max_threads_;
    bool limits_threads_;
    bool has_one_axis_ = false;
    bool has_goto_ = false;
    std::optional<Expr> branch_limit_;
    BlockProgram program_;
    Variables changed_;
    /// The same in all threads, and never changed by one.
    Variables per_block_;
    Variables recomputable_;
    std::vector<std::pair<const ir::Variable*, Expr>> definitions_;
    Variables lasting_;
};

}  // namespace

Variables changed_variables(const Block& body) {
    Variables changed;
    ir::for_each_stmt(body, [&](const Stmt& stmt) {
        ir::for_each_own_expr(stmt, [&](const Expr& full) { add_changed(full, changed); });
    });
    return changed;
}

std::uint64_t BlockProgram::carried_bytes() const {
    std::uint64_t bytes = 0;
    for (const auto& [variable, array] : carried) bytes += size_of(*variable->type);
    return bytes;
}

std::string obstacle_to_cutting(const Block& body, const analysis::Uniformity& uniformity) {
    Structure structure(uniformity);
    const auto tail = structure.tail_of(body);
    if (tail != body.begin() && ir::has_statement(body, Kind::Goto)) return "it has both barriers and a goto";
    for (auto stmt = body.begin(); stmt != tail; ++stmt) {
        if (std::string obstacle = structure.obstacle_in(*stmt); !obstacle.empty()) return obstacle;
    }
    return {};
}

BlockProgram cut_at_barriers(ir::Module& module, const ir::Kernel& kernel, const Block& body,
                             const analysis::Uniformity& uniformity, unsigned max_threads) {
    return Cutter(module, kernel, uniformity, max_threads).run(body);
}

}  // namespace cu2cl::passes
