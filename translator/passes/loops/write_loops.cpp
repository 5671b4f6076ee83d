// Gives each region its loop, and each id and carried variable in it the value that it has there.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/loops/launch_sizes.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Query;
using ir::reference;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;
using Scope = Stmt::Scope;

/// Compilers unroll a loop over 32 lanes unasked, and take far more than linear time over hundreds of them.
constexpr int most_unrolled_loops = 24;
/// Along an axis of a grid that work-groups share. The runtime gives a larger launch another form.
constexpr std::int64_t most_shared_blocks = 1 << 20;

/// Returns whether it made a goto, which only a return inside a loop needs.
bool replace_returns(Block& block, const std::string& label, bool is_in_loop) {
    bool jumps = false;
    for (Stmt& stmt : block) {
        if (stmt.is(Kind::Return) && stmt.value) {
            stmt = ir::make(Kind::Block, {}, {ir::statement(*stmt.value), ir::make(Kind::Return)});
        }
        if (stmt.is(Kind::Return)) {
            stmt.kind = is_in_loop ? Kind::Goto : Kind::Continue;
            stmt.label = is_in_loop ? label : "";
            jumps |= is_in_loop;
        }
        jumps |= replace_returns(stmt.body, label, is_in_loop || stmt.is_loop());
        jumps |= replace_returns(stmt.otherwise, label, is_in_loop);
    }
    return jumps;
}

void replace(Expr& expr, Expr value) {
    value.where = expr.where;
    expr = std::move(value);
}

Expr unsigned_integer(std::int64_t value) { return ir::integer(value, ir::Scalar::UInt); }

Stmt strided_loop(Variable* counter, Expr bound, Block body, ir::ThreadStride stride = {}) {
    Stmt loop = counted_loop(counter, ir::integer(stride.first), std::move(bound), std::move(body));
    if (stride.step != 1) loop.step = ir::assign(reference(counter), ir::integer(stride.step), Op::Add);
    return loop;
}

class Looper {
public:
    Looper(ir::Kernel& kernel, BlockProgram& program, unsigned axes)
        : kernel_(kernel), program_(program), axes_(axes), sizes_(program.module, kernel, axes) {}

    Block flat() {
        const Counters ids = make_counters(Query::GlobalId, axes_);
        program_.facts.counters.insert(ids.begin(), ids.end());
        Block body = program_.body.empty() ? Block{} : std::move(program_.body[0].body);
        ir::for_each_expr(body, [&](Expr& expr) {
            if (!expr.is(Expr::Kind::WorkItem)) return;
            replace(expr,
                    expr.query == Query::GlobalId ? reference(ids.at(expr.integer)) : size(expr.query, expr.integer));
        });
        return {nest(ids, Query::GlobalSize, as_round(std::move(body), "next_thread"))};
    }

    Block by_blocks(const Block& locals) {
        if (may_stall()) return after_sizes(by_turns(locals, kernel_.form.loop_axes));
        const Counters ids = make_counters(Query::GroupId, kernel_.form.loop_axes);
        sizes_.set_group_ids(ids);
        return after_sizes({nest(ids, Query::GroupCount, as_round(whole_block(), "next_block"))});
    }

    Block share(bool is_flat) {
        const unsigned axes = kernel_.form.loop_axes;
        const Counters ids = make_counters(Query::GroupId, axes);
        sizes_.set_group_ids(ids);
        Stmt loop =
            is_flat ? std::move(flat()[0]) : nest(ids, Query::GroupCount, as_round(whole_block(), "next_block"));
        Expr& size = (*loop.value)[1];
        const auto declare_edge = [&](const char* name, Expr group) {
            Variable* edge = make_variable(name);
            program_.facts.ranges[edge] = {
                0, analysis::Range::Bound{most_shared_blocks} * (is_flat ? cuda_max_threads : 1)};
            sizes_.declarations.push_back(
                ir::declare(edge, ir::call_builtin("cu2cl_share", edge->type,
                                                   {size, std::move(group), ir::work_item(Query::GroupCount, 0)})));
            return reference(edge);
        };
        const Expr group = ir::work_item(Query::GroupId, 0);
        loop.init[0].declarators[0].initializer = declare_edge("share_begin", group);
        size = declare_edge("share_end", ir::binary(Op::Add, group, ir::integer(1)));
        for (const auto& [variable, argument] : kernel_.form.loop_arguments) {
            if (argument.query == Query::GroupCount && argument.index < axes)
                program_.facts.ranges[variable] = {1, most_shared_blocks};
        }
        return after_sizes({std::move(loop)});
    }

    Block one_block() { return after_sizes(may_stall() ? by_turns({}, 3) : whole_block()); }

private:
    using Counters = std::vector<Variable*>;

    /// How a loop finds the thread that it runs. Each is declared at the top of its body, if that needs it.
    struct Thread {
        Counters ids;
        Variable* rank = nullptr;
        Variable* lane = nullptr;
        Block declarations{};
    };

    Block after_sizes(Block body) const {
        body.insert(body.begin(), sizes_.declarations.begin(), sizes_.declarations.end());
        return body;
    }

    bool may_stall() const {
        return ir::any_expr(program_.body, [](const Expr& expr) { return is(expr, Id::Stall); });
    }

    Expr size(Query query, std::size_t axis) { return sizes_.of(query, axis); }
    Expr threads() { return sizes_.product(Query::LocalSize, axes_); }

    Variable* make_variable(const std::string& name) { return program_.module.add_variable(name, program_.lane->type); }

    Counters make_counters(Query query, unsigned axes) {
        Counters counters;
        for (unsigned axis = 0; axis < axes; ++axis) counters.push_back(make_variable(name_of(query, axis)));
        return counters;
    }

    /// Declares the coordinates from `first_axis` on, of a position that counts along that axis first.
    void declare_coordinates(const Counters& ids, std::size_t first_axis, Expr position, Query extent, Block& out) {
        for (std::size_t axis = first_axis; axis + 1 < ids.size(); ++axis) {
            out.push_back(ir::declare(ids[axis], ir::binary(Op::Remainder, position, size(extent, axis))));
            position = ir::binary(Op::Divide, std::move(position), size(extent, axis));
        }
        out.push_back(ir::declare(ids.back(), std::move(position)));
    }

    Block by_turns(const Block& locals, unsigned grid_axes) {
        const Counters ids = make_counters(Query::GroupId, grid_axes);
        sizes_.set_group_ids(ids);
        Block whole = whole_block();
        const Expr blocks = sizes_.product(Query::GroupCount, grid_axes);
        Turns turns = take_turns(program_.module, kernel_, std::move(whole), locals, blocks, threads());
        Block body;
        declare_coordinates(ids, 0, turns.block, Query::GroupCount, body);
        append(body, std::move(turns.body));
        turns.start.push_back(ir::make(Kind::While, turns.has_next, as_round(std::move(body), "next_block")));
        return std::move(turns.start);
    }

    Block whole_block() {
        loop_over_regions(program_.body, nullptr);
        // What is left belongs to the block, which takes the first thread's word for a value that all share.
        ir::for_each_expr(program_.body, [&](Expr& expr) {
            if (expr.is(Expr::Kind::WorkItem)) replace(expr, size(expr.query, expr.integer));
            if (expr.variable == program_.threads) replace(expr, threads());
            if (Variable* array = array_for(expr))
                replace(expr, ir::index(ir::decay(reference(array)), ir::integer(0)));
        });
        return std::move(program_.body);
    }

    Variable* array_for(const Expr& expr) const {
        const auto array = program_.carried.find(expr.variable);
        return array != program_.carried.end() ? array->second : nullptr;
    }

    /// A return in `body` goes on with the next round.
    Block as_round(Block body, const std::string& name) {
        const std::string label = labels_[name] == 0 ? name : fmt::format("{}_{}", name, labels_[name] + 1);
        if (!replace_returns(body, label, false)) return body;
        body.emplace_back(ir::make(Kind::Label)).label = label;
        ++labels_[name];
        return body;
    }

    /// The first counter's loop is the innermost.
    Stmt nest(const Counters& counters, Query bound, Block body) {
        for (std::size_t axis = 0; axis < counters.size(); ++axis) {
            Stmt loop = strided_loop(counters[axis], size(bound, axis), std::exchange(body, {}));
            if (axis == 0 && bound == Query::GlobalSize) loop.hints.unroll = program_.unroll;
            body.push_back(std::move(loop));
        }
        return std::move(body[0]);
    }

    /// Puts ahead of `body` its own copies of those `declarations` that it needs.
    void declare_needed(Block& declarations, Block& body) {
        Variables used;
        const auto note_use = [&](const Expr& expr) { used.insert(expr.variable); };
        ir::for_each_expr(body, note_use);
        std::map<const Variable*, Variable*> copies;
        Block needed;
        for (auto original = declarations.rbegin(); original != declarations.rend(); ++original) {
            const Variable* variable = original->declarators[0].variable;
            if (!used.contains(variable)) continue;
            ir::for_each_expr(*original, note_use);
            needed.emplace_back(*original).declarators[0].variable = copies[variable] =
                &program_.module.variables.emplace_back(*variable);
            original->trivia = {};
        }
        body.insert(body.begin(), needed.rbegin(), needed.rend());
        ir::for_each_expr(body, [&](Expr& expr) {
            if (copies.contains(expr.variable)) expr.variable = copies.at(expr.variable);
        });
    }

    /// `blocks * local_size + local_id`
    Expr step(Expr blocks, const Counters& ids, std::size_t axis) {
        if (axis >= ids.size()) return blocks;
        return ir::binary(Op::Add, ir::binary(Op::Multiply, std::move(blocks), size(Query::LocalSize, axis)),
                          reference(ids[axis]));
    }

    Block run_by(Thread thread, Block body, const char* label) {
        declare_needed(program_.recomputed, body);
        ir::for_each_expr(body, [&](Expr& expr) {
            if (expr.variable == program_.lane) expr.variable = thread.lane;
            if (Variable* array = array_for(expr))
                replace(expr, ir::index(ir::decay(reference(array)),
                                        reference(array->is_per_thread ? thread.rank : thread.lane)));
            if (!expr.is(Expr::Kind::WorkItem)) return;
            const auto axis = static_cast<std::size_t>(expr.integer);
            if (expr.query == Query::GlobalId) {
                replace(expr, step(size(Query::GroupId, axis), thread.ids, axis));
            } else if (expr.query == Query::LocalId) {
                replace(expr, axis < axes_ ? reference(thread.ids[axis]) : unsigned_integer(0));
            }
        });
        declare_needed(thread.declarations, body);
        return as_round(std::move(body), label);
    }

    Thread make_thread() {
        Thread thread{make_counters(Query::LocalId, axes_)};
        thread.rank = axes_ == 1 ? thread.ids[0] : make_variable("thread");
        thread.lane = make_variable("lane");
        return thread;
    }

    Stmt loop_over_threads(Stmt region) {
        Thread thread = make_thread();
        const Counters ids = thread.ids;
        Expr rank = reference(ids.back());
        for (std::size_t axis = ids.size() - 1; axis-- > 0;) rank = step(std::move(rank), ids, axis);
        if (axes_ > 1) thread.declarations = {ir::declare(thread.rank, std::move(rank))};
        Block body = run_by(std::move(thread), std::move(region.body), "next_thread");
        Stmt loop = strided_loop(ids[0], at_most(size(Query::LocalSize, 0), region), std::move(body), region.stride);
        // A DSP's vectors are longer than that hint says.
        loop.hints.vectorises = kernel_.form.loop_axes == 0 && !region.value && region.stride.step == 1;
        loop.hints.unroll = program_.unroll;
        program_.facts.counters.insert(ids.begin() + (region.stride.step == 1 ? 0 : 1), ids.end());
        for (std::size_t axis = 1; axis < axes_; ++axis) {
            Block inner;
            inner.push_back(std::move(loop));
            loop = strided_loop(ids[axis], size(Query::LocalSize, axis), std::move(inner));
        }
        // Rows are short, and a pipeline would drain after each.
        if (program_.is_for_fpga && axes_ > 1 && !program_.unroll) loop.hints.coalesces = axes_;
        return loop;
    }

    static Expr at_most(Expr count, const Stmt& region) {
        const ir::TypeRef type = count.type;
        return region.value ? ir::call_builtin(Id::ThreadsBelow, type, {*region.value, std::move(count)}) : count;
    }

    Stmt loop_over_warps(Stmt region) {
        Variable* first = make_variable("warp_start");
        loop_over_regions(region.body, first);
        ir::for_each_expr(region.body, [&](Expr& expr) {
            if (expr.variable == program_.first) expr.variable = first;
        });
        return strided_loop(first, at_most(threads(), region), std::move(region.body), {0, warp_size});
    }

    Stmt loop_over_lanes(Stmt region, Variable* first) {
        Thread thread = make_thread();
        Variable* lane = thread.lane;
        thread.declarations = {ir::declare(thread.rank, ir::binary(Op::Add, reference(first), reference(lane)))};
        if (axes_ > 1) {
            const std::vector<Expr> place{reference(first), reference(lane), size(Query::LocalSize, 0)};
            thread.declarations.push_back(
                ir::declare(thread.ids[0], ir::call_builtin(Id::ColumnOf, lane->type, place)));
            declare_coordinates(thread.ids, 1, ir::call_builtin(Id::RowOf, lane->type, place), Query::LocalSize,
                                thread.declarations);
        }
        Block body = run_by(std::move(thread), std::move(region.body), "next_lane");
        if (region.value) {
            Expr bit =
                ir::binary(Op::BitAnd, ir::binary(Op::ShiftRight, *region.value, reference(lane)), ir::integer(1));
            body.insert(body.begin(), ir::if_then(ir::logical_not(std::move(bit)), {ir::make(Kind::Continue)}));
        }
        Expr lanes = ir::call_builtin(Id::WarpSize, lane->type, {reference(first), threads()});
        if (region.step) lanes = ir::call_builtin(Id::ThreadsBelow, lane->type, {*region.step, std::move(lanes)});
        Stmt loop = strided_loop(lane, std::move(lanes), std::move(body), region.stride);
        if (region.stride.step == 1) program_.facts.counters.insert(lane);
        if (++lane_loops_ > most_unrolled_loops) loop.hints.unroll = 1;
        if (program_.unroll) loop.hints.unroll = program_.unroll;
        return loop;
    }

    Stmt loop_over_turns(Stmt region) {
        Thread thread = make_thread();
        const auto ask = [&](Id id, ir::Scalar type) {
            return ir::call_builtin(id, ir::scalar_type(type), {*region.value});
        };
        const Expr rank = reference(thread.rank);
        thread.declarations = {ir::declare(thread.rank, ask(Id::RunningThread, ir::Scalar::UInt)),
                               ir::declare(thread.lane, ir::binary(Op::Remainder, rank, ir::integer(warp_size)))};
        if (axes_ > 1) declare_coordinates(thread.ids, 0, rank, Query::LocalSize, thread.declarations);
        Stmt loop = ir::make(Kind::While, ask(Id::NextThread, ir::Scalar::Bool),
                             run_by(std::move(thread), std::move(region.body), "next_thread"));
        if (region.otherwise.empty()) return loop;
        Block until_done{std::move(loop),
                         ir::if_then(ir::logical_not(ask(Id::HasStalled, ir::Scalar::Bool)), {ir::make(Kind::Break)})};
        append(until_done, std::move(region.otherwise));
        return ir::make(Kind::For, {}, std::move(until_done));
    }

    /// `first` is the first thread of the warp, inside a region of warps.
    void loop_over_regions(Block& block, Variable* first) {
        for (Stmt& stmt : block) {
            if (!stmt.is(Kind::Region)) {
                loop_over_regions(stmt.body, first);
                loop_over_regions(stmt.otherwise, first);
                continue;
            }
            switch (stmt.scope) {
            case Scope::Threads: stmt = loop_over_threads(std::move(stmt)); break;
            case Scope::Warps: stmt = loop_over_warps(std::move(stmt)); break;
            case Scope::Lanes: stmt = loop_over_lanes(std::move(stmt), first); break;
            case Scope::Resumable: stmt = loop_over_turns(std::move(stmt)); break;
            }
        }
    }

    ir::Kernel& kernel_;
    BlockProgram& program_;
    unsigned axes_;
    LaunchSizes sizes_;
    std::map<std::string, int> labels_;
    int lane_loops_ = 0;
};

}  // namespace

Stmt counted_loop(Variable* counter, Expr begin, Expr end, Block body) {
    Stmt loop = ir::make(Kind::For, ir::binary(Op::Less, reference(counter), std::move(end)), std::move(body));
    loop.init = {ir::declare(counter, std::move(begin))};
    loop.step = ir::unary(Op::PostIncrement, reference(counter));
    return loop;
}

Block loop_over_share(ir::Kernel& kernel, BlockProgram& program, bool is_flat) {
    return Looper(kernel, program, is_flat ? kernel.form.loop_axes : kernel.form.thread_axes).share(is_flat);
}

Block loop_over_grid(ir::Kernel& kernel, BlockProgram& program, const Block& locals, bool is_flat) {
    Looper looper(kernel, program, is_flat ? kernel.form.loop_axes : kernel.form.thread_axes);
    return is_flat ? looper.flat() : looper.by_blocks(locals);
}

Block loop_over_block(ir::Kernel& kernel, BlockProgram& program) {
    return Looper(kernel, program, kernel.form.thread_axes).one_block();
}

std::string name_of(Query query, std::int64_t axis) {
    static constexpr std::array names{"local_id", "group_id", "local_size", "num_groups", "global_id", "global_size"};
    return std::string(names.at(static_cast<std::size_t>(query))) + "_" + "xyz"[axis];
}

}  // namespace cu2cl::passes
