#include <algorithm>
#include <array>
#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Query;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

/// Returns whether it made a goto, which only a return inside a loop needs.
bool replace_returns(Block& block, const std::string& label, bool is_in_loop) {
    bool jumps = false;
    for (Stmt& stmt : block) {
        if (stmt.is(Kind::Return) && stmt.value) {
            stmt = ir::make(Kind::Block, {}, {ir::statement(*stmt.value), ir::make(Kind::Return)});
        }
        if (stmt.is(Kind::Return)) {
            stmt.kind = is_in_loop ? Kind::Goto : Kind::Continue;
            stmt.label = label;
            jumps |= is_in_loop;
        }
        jumps |= replace_returns(stmt.body, label, is_in_loop || stmt.is_loop());
        jumps |= replace_returns(stmt.otherwise, label, is_in_loop);
    }
    return jumps;
}

class Looper {
public:
    Looper(ir::Module& module, ir::Kernel& kernel, BlockProgram& program, unsigned axes)
        : module_(module), kernel_(kernel), program_(program), axes_(axes) {}

    Block flat() {
        const Counters ids = make_counters(Query::GlobalId);
        Block body = program_.body.empty() ? Block{} : std::move(program_.body[0].body);
        ir::for_each_expr(body, [&](Expr& expr) {
            if (!expr.is(Expr::Kind::WorkItem)) return;
            replace(expr, expr.query == Query::GlobalId ? ir::reference(ids.at(expr.integer)) : block_query(expr));
        });
        return {nest(ids, Query::GlobalSize, std::move(body), "next_thread")};
    }

    Block by_blocks() {
        group_ids_ = make_counters(Query::GroupId);
        return {nest(group_ids_, Query::GroupCount, whole_block(), "next_block")};
    }

    Block one_block() {
        Block body = whole_block();
        body.insert(body.begin(), constants_.begin(), constants_.end());
        return body;
    }

private:
    using Counters = std::vector<Variable*>;

    Block whole_block() {
        loop_over_regions(program_.body);
        // What is left belongs to the block, which takes the first thread's word for a value that all share.
        ir::for_each_expr(program_.body, [&](Expr& expr) {
            if (expr.is(Expr::Kind::WorkItem)) replace(expr, block_query(expr));
            use_slot(expr, [] { return ir::integer(0); });
        });
        return std::move(program_.body);
    }

    static void replace(Expr& expr, Expr value) {
        value.where = expr.where;
        expr = std::move(value);
    }

    Variable* make_variable(const std::string& name) {
        return module_.add_variable(name, ir::scalar_type(ir::Scalar::UInt));
    }

    Counters make_counters(Query query) {
        Counters counters;
        for (unsigned axis = 0; axis < axes_; ++axis) {
            counters.push_back(make_variable(name_of(query, axis)));
        }
        return counters;
    }

    /// Where a work-item runs one block, OpenCL knows the grid, and only the block's size is an argument.
    Expr block_constant(Query query, std::size_t axis) {
        Variable*& known = known_[{query, axis}];
        if (known) return ir::reference(known);
        const auto position = static_cast<int>(axis);
        Expr value = ir::work_item(query, position);
        value.implicit = true;
        if (query == Query::GlobalSize) {
            value = ir::binary(Op::Multiply, size(Query::GroupCount, axis), size(Query::LocalSize, axis));
        } else if (query == Query::LocalSize) {
            const Expr argument = size_argument(query, axis);
            argument.variable->name = std::string("block_") + "xyz"[axis];
            value = ir::call_builtin(builtins::Id::BlockSize, argument.type, {ir::integer(position), argument});
        }
        known = make_variable(name_of(query, position));
        constants_.push_back(ir::declare(known, std::move(value)));
        return ir::reference(known);
    }

    Expr size(Query query, std::size_t axis) {
        return kernel_.form.loops_over_block ? block_constant(query, axis) : size_argument(query, axis);
    }

    Expr group_id(std::size_t axis) {
        return kernel_.form.loops_over_block ? block_constant(Query::GroupId, axis)
                                             : ir::reference(group_ids_.at(axis));
    }

    Expr size_argument(Query query, std::size_t axis) {
        auto& sizes = kernel_.form.launch_sizes;
        const auto found = std::ranges::find_if(
            sizes, [&](const auto& one) { return one.second.query == query && one.second.index == axis; });
        if (found != sizes.end()) return ir::reference(found->first);
        sizes.emplace_back(make_variable(name_of(query, static_cast<std::int64_t>(axis))),
                           ir::Argument{ir::Argument::Kind::LaunchSize, axis, nullptr, query});
        return ir::reference(sizes.back().first);
    }

    Expr block_query(const Expr& expr) {
        return expr.query == Query::GroupId ? group_id(expr.integer) : size(expr.query, expr.integer);
    }

    /// The first counter's loop is the innermost. A return in `body` goes on with its next round.
    Stmt nest(const Counters& counters, Query bound, Block body, const std::string& label) {
        if (replace_returns(body, label, false)) body.emplace_back(ir::make(Kind::Label)).label = label;
        for (std::size_t axis = 0; axis < counters.size(); ++axis) {
            const Expr counter = ir::reference(counters[axis]);
            Stmt loop = ir::make(Kind::For, ir::binary(Op::Less, counter, size(bound, axis)), std::move(body));
            loop.init = {ir::declare(counters[axis], ir::integer(0))};
            loop.step = ir::unary(Op::PostIncrement, counter);
            body = {std::move(loop)};
        }
        return std::move(body[0]);
    }

    void use_slot(Expr& expr, const auto& thread) {
        const auto array = program_.carried.find(expr.variable);
        if (array != program_.carried.end())
            replace(expr, ir::index(ir::decay(ir::reference(array->second)), thread()));
    }

    /// Declares, ahead of `body`, its own copies of the recomputed variables that it needs.
    void recompute(Block& body) {
        for (auto original = program_.recomputed.rbegin(); original != program_.recomputed.rend(); ++original) {
            const Variable* variable = original->declarators[0].variable;
            if (!ir::any_expr(body, [&](const Expr& expr) { return expr.variable == variable; })) continue;
            Variable* copy = &module_.variables.emplace_back(*variable);
            ir::for_each_expr(body,
                              [&](Expr& expr) { expr.variable = expr.variable == variable ? copy : expr.variable; });
            body.insert(body.begin(), *original)->declarators[0].variable = copy;
            original->trivia = {};
        }
    }

    Stmt loop_over_threads(Block body) {
        recompute(body);
        const Counters ids = make_counters(Query::LocalId);
        Variable* rank = ids.size() == 1 ? ids[0] : nullptr;
        const auto thread = [&] { return ir::reference(rank = rank ? rank : make_variable("thread")); };
        ir::for_each_expr(body, [&](Expr& expr) {
            use_slot(expr, thread);
            if (!expr.is(Expr::Kind::WorkItem) || (expr.query != Query::LocalId && expr.query != Query::GlobalId))
                return;
            const Expr id = ir::reference(ids.at(expr.integer));
            replace(expr, expr.query == Query::LocalId ? id : step(group_id(expr.integer), ids, expr.integer));
        });
        if (ids.size() > 1 && rank) {
            Expr value = ir::reference(ids.back());
            for (std::size_t axis = ids.size() - 1; axis-- > 0;) value = step(std::move(value), ids, axis);
            body.insert(body.begin(), ir::declare(rank, std::move(value)));
        }
        return nest(ids, Query::LocalSize, std::move(body), "next_thread");
    }

    /// `blocks * local_size + local_id`
    Expr step(Expr blocks, const Counters& ids, std::size_t axis) {
        return ir::binary(Op::Add, ir::binary(Op::Multiply, std::move(blocks), size(Query::LocalSize, axis)),
                          ir::reference(ids[axis]));
    }

    void tune(Stmt& outermost, const Stmt& region) const {
        Stmt* along_x = &outermost;
        for (unsigned axis = 1; axis < axes_; ++axis) along_x = along_x->body.data();
        Expr& bound = (*along_x->value)[1];
        if (region.value) bound = ir::call_builtin(builtins::Id::ThreadsBelow, bound.type, {*region.value, bound});
        const bool has_whole_warps = !region.value || is(*region.value, builtins::Id::WholeWarps);
        along_x->hints.vectorises = has_whole_warps && region.stride.step == 1;
        if (region.stride.step == 1) return;
        along_x->init[0].declarators[0].initializer = ir::integer(region.stride.first);
        along_x->step = ir::assign((*along_x->step)[0], ir::integer(region.stride.step), Op::Add);
    }

    void loop_over_regions(Block& block) {
        for (Stmt& stmt : block) {
            if (stmt.is(Kind::Region)) {
                Stmt loops = loop_over_threads(std::move(stmt.body));
                if (kernel_.form.loops_over_block) tune(loops, stmt);
                stmt = std::move(loops);
            } else {
                loop_over_regions(stmt.body);
                loop_over_regions(stmt.otherwise);
            }
        }
    }

    ir::Module& module_;
    ir::Kernel& kernel_;
    BlockProgram& program_;
    unsigned axes_;
    Counters group_ids_;
    std::map<std::pair<Query, std::size_t>, Variable*> known_;
    Block constants_;
};

}  // namespace

Block loop_over_grid(ir::Module& module, ir::Kernel& kernel, BlockProgram program, bool is_flat) {
    Looper looper(module, kernel, program, kernel.form.loop_axes);
    return is_flat ? looper.flat() : looper.by_blocks();
}

Block loop_over_block(ir::Module& module, ir::Kernel& kernel, BlockProgram program, unsigned axes) {
    return Looper(module, kernel, program, axes).one_block();
}

std::string name_of(Query query, std::int64_t axis) {
    static constexpr std::array names{"local_id", "group_id", "local_size", "num_groups", "global_id", "global_size"};
    return std::string(names.at(static_cast<std::size_t>(query))) + "_" + "xyz"[axis];
}

}  // namespace cu2cl::passes
