// A reduction by shuffles computes in all 32 lanes at each step, and most often only the first lane's result is read:
//
//     for (d = 16; d > 0; d /= 2) sum += __shfl_down_sync(~0u, sum, d);
//     if (lane == 0) *out = sum;
//
// So the step at distance d needs only its first d lanes. The program is walked backwards, with the number of leading
// lanes in which each variable will be read.
#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "analysis/counted_values.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/exchanges.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;
using Scope = Stmt::Scope;
using Demand = std::map<const Variable*, std::int64_t>;

constexpr std::int64_t all_lanes = warp_size;

void raise(Demand& demand, const Variable* variable, std::int64_t lanes) {
    demand[variable] = std::max(demand[variable], std::min(lanes, all_lanes));
}

void merge(Demand& demand, const Demand& other) {
    for (const auto& [variable, lanes] : other) raise(demand, variable, lanes);
}

/// The lanes that a statement must run in: `factor` times the loop's counter, or without one, `factor`.
struct Limit {
    Variable* counter = nullptr;
    std::int64_t factor = all_lanes;

    bool operator==(const Limit& other) const = default;
};

class Analysis {
public:
    explicit Analysis(const BlockProgram& program)
        : program_(program), definitions_(program.body), addressed_(analysis::addressed_variables(program.body)) {
        ir::for_each_stmt(program.body, [&](const Stmt& region) {
            if (!region.is(Kind::Region) || region.scope == Scope::Warps) return;
            ir::for_each_stmt(region, [&](const Stmt& stmt) {
                for (const ir::Declarator& one : stmt.declarators) {
                    if (!addressed_.contains(one.variable)) of_thread_.insert(one.variable);
                }
            });
        });
    }

    std::map<const Stmt*, Limit> limits() {
        for (;;) {
            needed_.clear();
            demand_.clear();
            visit(program_.body);
            std::map<const Stmt*, Limit> found;
            const std::size_t before = whole_.size();
            for (const auto& [stmt, rounds] : needed_) {
                const std::optional<Limit> limit = limit_for(rounds);
                limit ? void(found[stmt] = *limit) : void(whole_.insert(stmt));
            }
            if (whole_.size() == before) return found;
        }
    }

private:
    struct Round {
        Variable* counter = nullptr;
        std::int64_t count = 0;
        std::int64_t lanes = 0;
    };

    /// It must be exact: a further lane would compute with values that nobody has set.
    static std::optional<Limit> limit_for(const std::vector<Round>& rounds) {
        const Round some = std::ranges::min(rounds, {}, &Round::lanes);
        if (std::ranges::count(rounds, some.lanes, &Round::lanes) == std::ssize(rounds))
            return Limit{nullptr, some.lanes};
        const std::int64_t factor = some.lanes / std::max<std::int64_t>(some.count, 1);
        const auto fits = [&](const Round& one) { return one.lanes == std::min(factor * one.count, all_lanes); };
        return std::ranges::all_of(rounds, fits) ? std::optional(Limit{some.counter, factor}) : std::nullopt;
    }

    void visit(const Block& block) {
        for (const Stmt& stmt : std::views::reverse(block)) visit(stmt);
    }

    void visit(const Stmt& stmt) {
        if (stmt.is(Kind::Region) && stmt.scope != Scope::Warps) return visit_region(stmt);
        if (stmt.is_loop()) return visit_loop(stmt);
        if (stmt.is_jump()) merge(demand_, at_jump_);
        const Demand after = demand_;
        const Demand outer = stmt.is(Kind::Region) ? std::exchange(at_jump_, after) : at_jump_;
        visit(stmt.body);
        at_jump_ = outer;
        if (!stmt.body.empty() || !stmt.otherwise.empty()) {
            const Demand taken = std::exchange(demand_, after);
            visit(stmt.otherwise);
            const bool is_certain = stmt.is(Kind::Block) || (stmt.is(Kind::Region) && !stmt.value);
            is_certain ? void(demand_ = taken) : merge(demand_, taken);
        }
        ir::for_each_own_expr(stmt, [&](const Expr& full) {
            if (!is(full, Id::ZeroAbsent)) read(full, all_lanes);
        });
    }

    void visit_loop(const Stmt& loop) {
        const std::vector<std::int64_t> counts =
            round_.counter || analysis::jumps_out_of(loop.body).any() || !ir::any_expr(loop, is_shuffle)
                ? std::vector<std::int64_t>()
                : analysis::counted_values(loop, definitions_);
        if (!counts.empty() && is_counted_in_head(loop)) {
            for (const std::int64_t count : std::views::reverse(counts)) {
                round_ = {loop.init[0].declarators[0].variable, count};
                visit(loop.body);
            }
            round_ = {};
            return;
        }
        // A later round may read whatever outlives this one.
        Variables own;
        ir::for_each_stmt(loop.body, [&](const Stmt& stmt) {
            for (const ir::Declarator& one : stmt.declarators) own.insert(one.variable);
        });
        ir::for_each_expr(loop, [&](const Expr& expr) {
            if (expr.variable && !own.contains(expr.variable)) raise(demand_, expr.variable, all_lanes);
        });
        const Demand outer = at_jump_, around = demand_;
        merge(at_jump_, around);
        visit(loop.body);
        merge(demand_, around);
        at_jump_ = outer;
    }

    /// Whether no round is left out, but by a warp that has no lanes left to read anything.
    bool is_counted_in_head(const Stmt& loop) const {
        const bool has_more =
            loop.value && loop.value->is(ir::Op::And) && !program_.masks.contains((*loop.value)[0].variable);
        return program_.common.is_common(loop.init[0].declarators[0].variable) && !has_more;
    }

    void visit_region(const Stmt& region) {
        const bool is_lanes = region.scope == Scope::Lanes, jumps = analysis::jumps_out_of(region.body).any();
        std::int64_t running = region.stride.step % all_lanes == 0 ? region.stride.first % all_lanes + 1 : all_lanes;
        if (!is_lanes && region.value)
            running =
                std::min(running, analysis::evaluate(*region.value, definitions_, nullptr, 0).value_or(all_lanes));
        const bool all_run = !jumps && !region.value && region.stride.step == 1;
        for (const Stmt& stmt : std::views::reverse(region.body)) {
            if (is_neutral(stmt)) continue;
            std::int64_t lanes = running;
            if (is_lanes && !jumps && region.stride.step == 1) {
                if (!whole_.contains(&stmt)) lanes = std::max<std::int64_t>(lanes_for(stmt), 1);
                needed_[&stmt].push_back({round_.counter, round_.count, lanes});
            }
            const Expr* store = stmt.is(Kind::Expression) && stmt.value ? &*stmt.value : nullptr;
            const bool replaces = store && store->is(Expr::Kind::Assign) && store->op == ir::Op::None &&
                                  (of_thread_.contains((*store)[0].variable) || offer_in((*store)[0]));
            if (replaces) {
                if (all_run) demand_.erase((*store)[0].variable ? (*store)[0].variable : offer_in((*store)[0]));
                read((*store)[1], lanes);
                continue;
            }
            ir::for_each_stmt(stmt, [&](const Stmt& inner) {
                ir::for_each_own_expr(inner, [&](const Expr& full) { read(full, lanes); });
            });
            for (const ir::Declarator& one : stmt.declarators) demand_.erase(one.variable);
        }
        if (!is_lanes && region.value) read(*region.value, all_lanes);
    }

    /// It can stand in any region, since it is computed again where it is needed.
    bool is_neutral(const Stmt& stmt) const {
        const auto is_known = [&](const ir::Declarator& one) {
            return program_.common.is_common(one.variable) || program_.common.is_recomputable(one.variable);
        };
        return stmt.is(Kind::Empty) || (stmt.is(Kind::Declaration) && std::ranges::all_of(stmt.declarators, is_known));
    }

    /// The array, for `(offered + 32)[lane]`.
    const Variable* offer_in(const Expr& place) const {
        const bool is_slot =
            place.is(Expr::Kind::Index) && place[1].variable == program_.lane && place[0].is(ir::Op::Add);
        return is_slot ? place[0][0][0].variable : nullptr;
    }

    std::int64_t lanes_for(const Stmt& stmt) {
        std::int64_t lanes = 0;
        for (const ir::Declarator& one : stmt.declarators)
            lanes = std::max(lanes, of_thread_.contains(one.variable) ? demand_[one.variable] : all_lanes);
        ir::for_each_expr(stmt, [&](const Expr& expr) {
            const Variable* offer = ir::is_write(expr) ? offer_in(expr[0]) : nullptr;
            const Variable* target = ir::is_write(expr) ? ir::root_variable(expr[0]) : nullptr;
            if (offer || of_thread_.contains(target)) {
                lanes = std::max(lanes, demand_[offer ? offer : target]);
            } else if (ir::is_write(expr) || expr.type->is_volatile || !is_pure_call(expr)) {
                lanes = all_lanes;
            }
        });
        return lanes;
    }

    static bool is_pure_call(const Expr& expr) {
        if (!expr.callee) return !expr.is(Expr::Kind::Log) && !(expr.builtin && expr.builtin->has_side_effects());
        return !ir::any_expr(expr.callee->body, [](const Expr& part) {
            const Variable* target = ir::is_write(part) ? ir::root_variable(part[0]) : nullptr;
            return (ir::is_write(part) && (!target || target->storage != ir::Storage::Automatic)) ||
                   !is_pure_call(part);
        });
    }

    void read(const Expr& expr, std::int64_t lanes) {
        if (expr.variable)
            raise(demand_, expr.variable,
                  expr.type->is_array() && !of_thread_.contains(expr.variable) ? all_lanes : lanes);
        if (is_shuffle(expr)) raise(demand_, expr[0][0][0].variable, sources_of(expr, lanes));
        for (std::size_t i = is_shuffle(expr) ? 1 : 0; i < expr.operands.size(); ++i) read(expr[i], lanes);
    }

    /// How many leading lanes those read from.
    std::int64_t sources_of(const Expr& shuffle, std::int64_t lanes) const {
        const auto value = [&](const Expr& expr) {
            return analysis::evaluate(expr, definitions_, round_.counter, round_.count);
        };
        const std::int64_t amount = value(shuffle[2]).value_or(all_lanes);
        if (is(shuffle, Id::FromBelow)) return lanes;
        if (amount >= all_lanes) return all_lanes;
        if (is(shuffle, Id::FromAbove)) return lanes + amount;
        if (is(shuffle, Id::FromLane)) return value(shuffle[3]) == all_lanes ? amount + 1 : all_lanes;
        return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::max(lanes, amount + 1))));
    }

    const BlockProgram& program_;
    analysis::Definitions definitions_;
    Variables addressed_;
    /// Those of which each thread has its own, and that no pointer reaches.
    Variables of_thread_;
    Demand demand_;
    /// Where a break or a continue leads.
    Demand at_jump_;
    Round round_;
    std::map<const Stmt*, std::vector<Round>> needed_;
    /// Those whose lanes follow no plain rule.
    std::set<const Stmt*> whole_;
};

/// Makes a region of each run of statements with one limit.
void divide(Block& block, const std::map<const Stmt*, Limit>& limits) {
    Block out;
    for (Stmt& stmt : block) {
        if (!stmt.is(Kind::Region) || stmt.scope == Scope::Warps) {
            divide(stmt.body, limits);
            divide(stmt.otherwise, limits);
        }
        if (!stmt.is(Kind::Region) || stmt.scope != Scope::Lanes) {
            out.push_back(std::move(stmt));
            continue;
        }
        Block body = std::exchange(stmt.body, {});
        out.push_back(stmt);
        std::optional<Limit> current;
        for (Stmt& inner : body) {
            if (const auto limit = limits.find(&inner); limit != limits.end() && limit->second != current) {
                if (current) out.push_back(stmt);
                current = limit->second;
                const auto& [counter, factor] = *current;
                if (counter) {
                    out.back().step = ir::reference(counter);
                    if (factor != 1)
                        out.back().step = ir::binary(ir::Op::Multiply, ir::reference(counter), ir::integer(factor));
                } else if (factor != all_lanes) {
                    out.back().step = ir::integer(factor);
                }
            }
            out.back().body.push_back(std::move(inner));
        }
    }
    block = std::move(out);
}

}  // namespace

void drop_unread_lanes(BlockProgram& program) {
    const auto is_tangled = [](const Stmt& stmt) {
        return stmt.is(Kind::Label) || (stmt.is(Kind::Region) && stmt.scope == Scope::Resumable);
    };
    // Elsewhere a thread's index does not tell its lane.
    const bool has_one_axis = program.kernel.form.thread_axes == 1;
    if (!has_one_axis || !ir::any_expr(program.body, is_shuffle) || ir::any_stmt(program.body, is_tangled)) return;
    divide(program.body, Analysis(program).limits());
}

}  // namespace cu2cl::passes
