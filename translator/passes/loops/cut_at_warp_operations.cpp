// A warp operation ends one loop over the lanes and begins the next, inside a loop over warps. Where lanes branch, the
// warp runs each side with a mask, as the GPU does:
//
//     if (x > 0) x = __shfl_sync(...);    becomes    for each lane: if (x[lane] > 0) taken |= 1u << lane;
//                                                    others = lanes & ~taken;  lanes = taken;
//                                                    if (lanes) { ... }
//                                                    lanes |= others;
//
// A lane that jumps goes into a mask of the jump's target, and comes back there.
#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/builtins/support.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/exchanges.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::reference;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

/// The mask may be empty.
constexpr auto use = CommonValues::Use::Possible;

Stmt update(Variable* mask, Op op, Expr value) {
    return ir::statement(ir::assign(reference(mask), std::move(value), op));
}

Expr complement(Variable* mask) { return ir::unary(Op::Complement, reference(mask)); }

/// Whether it touches only variables and offers, and is harmless with any values.
bool is_harmless(const Expr& expr, const Variable* lane) {
    if (expr.is(Expr::Kind::Index) && expr[1].variable == lane) return true;
    const bool acts = expr.callee || expr.is(Expr::Kind::Log) || expr.type->is_volatile ||
                      (expr.builtin && (expr.builtin->has_side_effects() || builtins::traits_of(expr).has_loop));
    if (acts || analysis::may_trap(expr) || (analysis::may_read_memory(expr) && !is_shuffle(expr))) return false;
    return std::ranges::all_of(expr.operands, [&](const Expr& operand) { return is_harmless(operand, lane); });
}

class WarpCutter {
public:
    explicit WarpCutter(BlockProgram& program) : program_(program), common_(program.common), lanes_(word("lanes")) {}

    void run(Stmt& region) {
        Block body = cut(std::move(region.body));
        region.scope = Stmt::Scope::Warps;
        program_.masks.insert(lanes_);
        region.body = {ir::declare(lanes_, ir::call_builtin(Id::WarpLanes, lanes_->type,
                                                            {reference(program_.first), reference(program_.threads)}))};
        if (ended_) region.body.push_back(ir::declare(ended_, ir::integer(0)));
        for (const auto& [key, array] : values_) region.body.push_back(ir::declare(array));
        append(region.body, std::move(body));
    }

private:
    /// Null where nothing jumps there.
    struct Targets {
        Variable* of_break = nullptr;
        Variable* of_continue = nullptr;
    };

    bool has_one_axis() const { return program_.kernel.form.thread_axes == 1; }

    Variable* word(const char* name) const { return program_.module.add_variable(name, program_.lane->type); }

    Variable* new_mask(const char* name, Block& out) const {
        return out.emplace_back(ir::declare(word(name), ir::integer(0))).declarators[0].variable;
    }

    Stmt join(Variable* mask) const {
        return update(mask, Op::BitOr,
                      ir::binary(Op::ShiftLeft, ir::integer(1, ir::Scalar::UInt), reference(program_.lane)));
    }

    Block cut(Block block) {
        Block out;
        ++depth_;
        add_all(std::move(block), out);
        close(out);
        --depth_;
        return out;
    }

    void add_all(Block block, Block& out) {
        // Gotos that pass a warp operation come from converge_block, and lead forward.
        for (const Stmt& stmt : block) {
            if (stmt.is(Kind::Label)) labels_[stmt.label] = new_mask("skipping", out);
        }
        for (Stmt& stmt : block) add(std::move(stmt), out);
    }

    void add(Stmt stmt, Block& out) {
        if (stmt.is(Kind::Label)) {
            close(out);
            return out.push_back(update(lanes_, Op::BitOr, reference(labels_.at(stmt.label))));
        }
        if (!meetings_.is_in(stmt)) return add_for_lanes(std::move(stmt), out);
        if (analysis::meeting_of(stmt)) return add_meeting(std::move(stmt), out);
        if (!stmt.trivia.leading.empty()) open_.emplace_back().trivia = std::exchange(stmt.trivia, {});
        if (stmt.is(Kind::Block)) return add_all(std::move(stmt.body), out);

        const bool stays_whole = is_whole_ && jumped_to_.empty() && !analysis::jumps_out_of(stmt).any();
        stmt.braced = true;
        stmt.is(Kind::If) ? add_if(std::move(stmt), out) : add_loop(std::move(stmt), out);
        is_whole_ = stays_whole;
    }

    void add_for_lanes(Stmt stmt, Block& out) {
        const bool may_skip = has_one_axis() && stmt.is(Kind::If) && stmt.otherwise.empty();
        ir::ThreadStride stride = may_skip ? thread_stride(*stmt.value, common_.known_values()) : ir::ThreadStride{};
        if (stride.step > warp_size) stride = {stride.first % warp_size, warp_size};
        if (stride.step != 1) close(out);
        common_.classify(stmt, use);
        Block alone{std::move(stmt)};
        redirect_jumps(alone, targets_);
        append(open_, std::move(alone));
        if (stride.step != 1) close(out, stride);
    }

    void redirect_jumps(Block& block, Targets targets) {
        for (Stmt& stmt : block) {
            const bool captures = stmt.is_loop() || stmt.is(Kind::Switch);
            redirect_jumps(stmt.body,
                           {captures ? nullptr : targets.of_break, stmt.is_loop() ? nullptr : targets.of_continue});
            redirect_jumps(stmt.otherwise, targets);
            Variable* target = target_of(stmt, targets);
            if (!target) continue;
            if (std::ranges::count(jumped_to_, target) == 0) jumped_to_.push_back(target);
            // In a region, a return only ends the lane's turn.
            Block jump{join(target), ir::make(Kind::Return)};
            if (stmt.value) jump.insert(jump.begin(), ir::statement(*stmt.value));
            stmt = ir::make(Kind::Block, {}, std::move(jump));
        }
    }

    Variable* target_of(const Stmt& jump, Targets targets) {
        if (jump.is(Kind::Return)) return ended_ = ended_ ? ended_ : word("ended");
        if (jump.is(Kind::Goto)) return labels_.contains(jump.label) ? labels_.at(jump.label) : nullptr;
        return jump.is(Kind::Break) ? targets.of_break : jump.is(Kind::Continue) ? targets.of_continue : nullptr;
    }

    bool is_private(const Stmt& stmt) const {
        bool is_plain = stmt.is(Kind::Empty) || stmt.is(Kind::Declaration) || stmt.is(Kind::Expression);
        ir::for_each_own_expr(stmt, [&](const Expr& full) { is_plain = is_plain && is_harmless(full, program_.lane); });
        return is_plain;
    }

    /// Ends the loop over lanes.
    void close(Block& out, ir::ThreadStride stride = {}) {
        if (std::ranges::all_of(open_, [](const Stmt& stmt) { return stmt.is(Kind::Empty); }))
            return append(out, std::exchange(open_, {}));
        Stmt& region = out.emplace_back(ir::make(Kind::Region, {}, std::exchange(open_, {})));
        region.scope = Stmt::Scope::Lanes;
        region.stride = stride;
        // What a lane that has ended computes for itself, nobody sees.
        const bool needs_mask = parted_ != 0 || !labels_.empty() ||
                                !std::ranges::all_of(region.body, [&](const Stmt& stmt) { return is_private(stmt); });
        if (!is_whole_ && needs_mask) region.value = reference(lanes_);
        if (jumped_to_.empty()) return;
        for (Variable* target : std::exchange(jumped_to_, {}))
            out.push_back(update(lanes_, Op::BitAnd, complement(target)));
        is_whole_ = false;
        if (depth_ == 1) out.push_back(ir::if_then(ir::logical_not(reference(lanes_)), {ir::make(Kind::Continue)}));
    }

    void add_meeting(Stmt stmt, Block& out) {
        const Exchange exchange(program_.module, std::move(stmt), open_);
        Met met{.lanes = reference(lanes_), .lane = reference(program_.lane)};
        const std::optional<Expr> value = exchange.value();
        if (const std::optional<Expr> vote = exchange.vote()) {
            met.votes = reference(new_mask("votes", out));
            open_.push_back(ir::if_then(*vote, {join(met.votes.variable)}));
        } else if (value) {
            met.values = ir::binary(Op::Add, ir::decay(reference(next_array(value->type))), ir::integer(warp_size));
            open_.push_back(ir::statement(ir::assign(ir::index(met.values, met.lane), *value)));
        }
        close(out);
        if (value)
            out.push_back(ir::statement(ir::call_builtin(Id::ZeroAbsent, ir::void_type(), {met.values, met.lanes})));
        Expr result = exchange.result(met);
        if (exchange.is_reduction() && common_.is_common(exchange.call()[0], use)) {
            Variable* reduced = program_.module.add_variable("reduced", result.type);
            out.push_back(ir::declare(reduced, std::exchange(result, reference(reduced))));
        }
        append(open_, exchange.receive(std::move(result)));
    }

    /// Successive exchanges alternate between two arrays, so that one loop can load from one and store to the other.
    Variable* next_array(const ir::TypeRef& type) {
        uses_second_ = !uses_second_;
        Variable*& array = values_[{type->scalar, uses_second_}];
        if (!array)
            array = program_.module.add_variable("offered", ir::array_of(ir::unqualified(type), 3UL * warp_size));
        return array;
    }

    void add_if(Stmt stmt, Block& out) {
        const bool is_common = common_.is_common(*stmt.value, use);
        const bool is_of_warp = has_one_axis() && is_same_in_warp(*stmt.value, common_.known_values());
        Variable* taken = is_common ? nullptr : new_mask("taken", out);
        if (taken) open_.push_back(ir::if_then(*std::exchange(stmt.value, reference(taken)), {join(taken)}));
        close(out);
        if (is_common || is_of_warp) {
            const bool was_whole = is_whole_;
            stmt.body = cut(std::move(stmt.body));
            is_whole_ = was_whole;
            stmt.otherwise = cut(std::move(stmt.otherwise));
            return out.push_back(std::move(stmt));
        }
        Variable* others = word("others");
        out.push_back(ir::declare(others, ir::binary(Op::BitAnd, reference(lanes_), complement(taken))));
        const auto add_side = [&](Variable* side, Block body) {
            is_whole_ = false;
            out.push_back(update(lanes_, Op::None, reference(side)));
            ++parted_;
            out.push_back(ir::make(Kind::If, reference(lanes_), cut(std::move(body))));
            --parted_;
        };
        add_side(taken, std::move(stmt.body));
        if (stmt.otherwise.empty()) {
            out.push_back(update(lanes_, Op::BitOr, reference(others)));
        } else {
            out.push_back(update(taken, Op::None, reference(lanes_)));
            add_side(others, std::move(stmt.otherwise));
            out.push_back(update(lanes_, Op::BitOr, reference(taken)));
        }
    }

    void add_loop(Stmt loop, Block& out) {
        const bool is_common = common_.claim_head(loop, use);
        if (!is_common) add_all(std::exchange(loop.init, {}), out);
        close(out);
        const analysis::Jumps jumps = analysis::jumps_out_of(loop.body);
        const Targets outer = targets_;
        const Targets own{jumps.breaks || !is_common ? new_mask("left", out) : nullptr,
                          jumps.continues ? word("continuing") : nullptr};
        targets_ = own;
        const int parts = !is_common || jumps.any() ? 1 : 0;
        parted_ += parts;
        is_whole_ = is_whole_ && is_common && !jumps.any();
        if (!is_whole_) loop.value = has_lanes(is_common ? loop.value : split_head(loop));
        Block end = std::move(loop.otherwise);
        loop.otherwise.clear();
        loop.body = cut(std::move(loop.body));
        if (own.of_continue) {
            loop.body.insert(loop.body.begin(), ir::declare(own.of_continue, ir::integer(0)));
            loop.body.push_back(update(lanes_, Op::BitOr, reference(own.of_continue)));
        }
        append(loop.body, cut(std::move(end)));
        // Unrolling would repeat each loop over lanes.
        loop.hints = {};
        targets_ = outer;
        parted_ -= parts;
        out.push_back(std::move(loop));
        if (own.of_break) out.push_back(update(lanes_, Op::BitOr, reference(own.of_break)));
    }

    /// Leaves the test and the step to each lane. What ends a round goes into `loop.otherwise`. No test is left.
    static std::optional<Expr> split_head(Stmt& loop) {
        if (loop.step) loop.otherwise.push_back(ir::statement(*std::exchange(loop.step, {})));
        Block& tested = loop.is(Kind::DoWhile) ? loop.otherwise : loop.body;
        if (loop.value)
            tested.insert(tested.begin(), ir::if_then(ir::logical_not(*loop.value), {ir::make(Kind::Break)}));
        loop.kind = Kind::While;
        return {};
    }

    Expr has_lanes(const std::optional<Expr>& test) const {
        return test ? ir::binary(Op::And, reference(lanes_), *test) : reference(lanes_);
    }

    BlockProgram& program_;
    CommonValues& common_;
    analysis::Synchronization meetings_;
    /// The lanes that run, and those that have returned.
    Variable* lanes_;
    Variable* ended_ = nullptr;
    /// Whether all lanes of the warp are known to run.
    bool is_whole_ = true;
    int depth_ = 0;
    /// How many statements around this one may have set lanes aside that will come back.
    int parted_ = 0;
    /// The statements of the next loop over lanes, and the masks that lanes jump to from there.
    Block open_;
    std::vector<Variable*> jumped_to_;
    Targets targets_;
    std::map<std::string, Variable*> labels_;
    std::map<std::pair<ir::Scalar, bool>, Variable*> values_;
    bool uses_second_ = true;
};

}  // namespace

void cut_at_warp_operations(BlockProgram& program, Stmt& region) { WarpCutter(program).run(region); }

}  // namespace cu2cl::passes
