#include "analysis/lock_step.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "analysis/accesses.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Op;
using ir::Space;
using ir::Stmt;
using Kind = Stmt::Kind;

/// Calls and nested loops are walked again each time. Past this many statements, each only once more.
constexpr int most_walked = 50000;
/// Each access is compared with this many before it.
constexpr std::size_t most_pending = 64;

std::int64_t row_bytes_of(const Expr& place) {
    const bool is_in_row =
        place.is(Expr::Kind::Index) && place[0].is(Expr::Kind::Decay) && place[0][0].is(Expr::Kind::Index);
    return is_in_row ? static_cast<std::int64_t>(size_of(*place[0][0].type)) : 0;
}

class Walk {
public:
    Walk(ir::Function& kernel, bool is_looped, LockStepPlaces& places)
        : values_(kernel), is_looped_(is_looped), places_(places) {
        for (const ir::Variable* parameter : kernel.parameters) {
            if (parameter->type->is_pointer()) values_.set(parameter, {{}, parameter});
        }
        visit(kernel.body);
    }

private:
    struct Timed {
        LaneAccess access;
        int time;
    };
    using Pending = std::vector<std::shared_ptr<const Timed>>;

    struct Open {
        const Stmt* stmt;
        int entered;
        /// When a loop began its second round.
        int repeated = 0;
    };

    void visit(const ir::Block& block) {
        for (const Stmt& stmt : block) {
            open_.push_back({&stmt, ++time_});
            ++walked_;
            visit(stmt);
            if (meets_before(open_.back())) drop_before(open_.back().entered);
            open_.pop_back();
        }
    }

    void visit(const Stmt& stmt) {
        if (stmt.is_loop()) return visit_loop(stmt);
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (!initializer) continue;
            visit(*initializer);
            if (variable->type->is_integer() || variable->type->is_pointer())
                values_.set(variable, values_.of(*initializer));
        }
        if (stmt.value) visit(*stmt.value);
        if (stmt.is(Kind::Block)) return visit(stmt.body);
        if (stmt.body.empty() && stmt.otherwise.empty()) return;

        const std::size_t outer_guards = guards_.size();
        const Pending before = pending_;
        guards_.push_back({++time_, {}, {}, false});
        if (stmt.is(Kind::If)) add_guards(*stmt.value);
        visit(stmt.body);
        guards_.resize(outer_guards);
        const Pending after_body = std::exchange(pending_, before);
        guards_.push_back({++time_, {}, {}, false});
        visit(stmt.otherwise);
        guards_.resize(outer_guards);
        merge(after_body);
        values_.blur(stmt);
    }

    /// A second round follows the first.
    void visit_loop(const Stmt& loop) {
        for (const Stmt& first : loop.init) visit(first);
        const Pending before = pending_;
        for (int round = 0; round < (walked_ < most_walked ? 2 : 1); ++round) {
            if (round == 1) open_.back().repeated = ++time_;
            values_.blur(loop);
            if (loop.value) visit(*loop.value);
            visit(loop.body);
            if (places_.contains(&loop) && places_.at(&loop).after_body != Evidence::None) pending_.clear();
            if (loop.step) visit(*loop.step);
        }
        values_.blur(loop);
        // Lanes meet in a loop that has a meeting, if any takes part.
        if (!pending_.empty()) merge(before);
    }

    void add_guards(const Expr& condition) {
        const Expr& test = ir::as_printed(condition);
        if (test.is(Op::And)) {
            for (const Expr& operand : test.operands) add_guards(operand);
        }
        const int serial = guards_.back().serial;
        if (test.is(Op::Greater))
            guards_.push_back({serial, values_.of(test[1]).number, values_.of(test[0]).number, false});
        if (test.is(Op::Not)) guards_.push_back({serial, values_.of(test[0]).number, {}, true});
        if (!test.is(Op::Less) && !test.is(Op::LessEqual) && !test.is(Op::Equal)) return;
        const Polynomial limit = values_.of(test[1]).number + Polynomial(test.is(Op::LessEqual) ? 1 : 0);
        guards_.push_back({serial, values_.of(test[0]).number, limit, test.is(Op::Equal)});
    }

    void visit(const Expr& full) {
        std::vector<std::pair<const Expr*, bool>> accesses;
        for_each_access(full, [&](const Expr& place, bool is_store) { accesses.emplace_back(&place, is_store); });
        const auto add_all = [&](bool stores) {
            for (const auto& [place, is_store] : accesses) {
                if (is_store == stores) add(*place, stores ? LaneAccess::Kind::Store : LaneAccess::Kind::Load);
            }
        };
        add_all(false);
        ir::for_each_expr(full, [&](const Expr& expr) {
            if (expr.callee) visit_call(expr);
            if (!expr.builtin) return;
            if (expr.builtin->synchronizes()) pending_.clear();
            if (expr.builtin->effect == builtins::Effect::Atomic) add_atomic(expr[0]);
        });
        add_all(true);
        values_.execute(full);
    }

    void visit_call(const Expr& call) {
        if (!called_.insert(call.callee).second && walked_ >= most_walked) return;
        std::vector<LaneValue> arguments;
        arguments.reserve(call.operands.size());
        for (const Expr& argument : call.operands) arguments.push_back(values_.of(argument));
        for (std::size_t i = 0; i < arguments.size(); ++i) values_.set(call.callee->parameters[i], arguments[i]);
        visit(call.callee->body);
    }

    void add(const Expr& place, LaneAccess::Kind kind) {
        const Space space = ir::space_of_place(place);
        if (space == Space::Private || space == Space::Constant || place.type->is_array()) return;
        note({kind, values_.address_of(place), static_cast<std::int64_t>(size_of(*place.type)), row_bytes_of(place),
              space != Space::Global, place.type->is_volatile, guards_});
    }

    void add_atomic(const Expr& pointer) {
        if (pointer.type->space == Space::Global) return;
        note({LaneAccess::Kind::Atomic, values_.of(pointer), static_cast<std::int64_t>(size_of(*pointer.type->element)),
              0, true, false, guards_});
    }

    void note(LaneAccess access) {
        // The newest first: a meeting after that one comes after the others too.
        for (auto earlier = pending_.rbegin(); earlier != pending_.rend(); ++earlier) {
            const Evidence found = conflict_between((*earlier)->access, access, values_, is_looped_);
            if (found >= (is_looped_ ? Evidence::Remote : Evidence::Certain) && part(**earlier, access, found)) break;
        }
        if (pending_.size() >= most_pending) pending_.erase(pending_.begin());
        pending_.push_back(std::make_shared<const Timed>(Timed{std::move(access), ++time_}));
    }

    bool meets_before(const Open& open) const {
        const auto found = places_.find(open.stmt);
        return found != places_.end() && found->second.before != Evidence::None;
    }

    /// As far out as it can, where most lanes are. Returns whether the lanes now meet after `earlier`.
    bool part(const Timed& earlier, const LaneAccess& later, Evidence found) {
        const auto is_later = [&](const Open& open) { return open.entered > earlier.time; };
        const auto outermost = std::ranges::find_if(open_, is_later);
        const auto met = std::find_if(outermost, open_.end(), [&](const Open& open) { return meets_before(open); });
        const Stmt& own = *open_.back().stmt;
        const bool updates_in_place = earlier.access.address.number == later.address.number;
        // Such a meeting would be deep in a loop, which is too high a price for so little evidence.
        const auto has_repeated = [&](const Open& open) { return open.repeated > earlier.time && !is_later(open); };
        if (found == Evidence::Remote && (outermost == open_.end() || std::ranges::any_of(open_, has_repeated)))
            return false;
        Evidence* place = nullptr;
        if (outermost != open_.end()) {
            place = &places_[(met != open_.end() ? met : outermost)->stmt].before;
        } else if (own.is_loop()) {
            place = &places_[&own].after_body;
        } else if (later.kind == LaneAccess::Kind::Store && !updates_in_place) {
            place = &places_[&own].within;
        }
        if (place) *place = std::max(*place, found);
        if (place && outermost == open_.end()) pending_.clear();
        return place != nullptr;
    }

    void drop_before(int time) {
        std::erase_if(pending_, [&](const auto& one) { return one->time < time; });
    }

    void merge(const Pending& others) {
        Pending all;
        std::ranges::set_union(pending_, others, std::back_inserter(all), {}, &Timed::time, &Timed::time);
        pending_ = std::move(all);
    }

    LaneValues values_;
    bool is_looped_;
    LockStepPlaces& places_;
    /// The accesses since the lanes last met, oldest first.
    Pending pending_;
    std::vector<Open> open_;
    std::vector<Guard> guards_;
    std::set<const ir::Function*> called_;
    int time_ = 0;
    int walked_ = 0;
};

}  // namespace

void find_lock_steps(ir::Function& kernel, bool is_looped, LockStepPlaces& places) {
    const Walk walk(kernel, is_looped, places);
}

}  // namespace cu2cl::analysis
