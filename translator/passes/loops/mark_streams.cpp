// Finds the buffers of which each thread touches only its own element, so that an image can fuse the kernels that hand
// one on. docs/module-format.md has the spelling of the marks.
#include <algorithm>
#include <span>
#include <utility>

#include "analysis/variables.hpp"
#include "base/text.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/loops/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using ir::Stmt;
using Statements = std::span<const Stmt>;

/// The factors of a product: numbers, and `#` with the number of a parameter.
using Bound = std::vector<std::string>;
/// By axis.
using Bounds = std::map<std::int64_t, Bound>;

bool jumps(const Stmt& stmt) {
    if (ir::has_statement(stmt, Stmt::Kind::Return) || ir::has_statement(stmt, Stmt::Kind::Goto)) return true;
    return stmt.is(Stmt::Kind::Label);
}

/// Reads ids and bounds through the variables that never change.
class Terms {
public:
    explicit Terms(const ir::Kernel& kernel)
        : kernel_(kernel), changed_(analysis::changed_variables(kernel.body->body)) {
        ir::for_each_stmt(kernel.body->body, [&](const Stmt& stmt) {
            for (const auto& [variable, initializer] : stmt.declarators) {
                if (initializer && is_wide(*variable->type) && !changed_.contains(variable))
                    values_[variable] = &*initializer;
            }
        });
    }

    /// Adds the bounds that hold where the condition is `outcome`. False if it tests anything else.
    bool read_bounds(const Expr& condition, bool outcome, Bounds& bounds) const {
        const Expr& test = ir::as_printed(ir::without_parens(condition));
        if (test.is(outcome ? Op::And : Op::Or))
            return read_bounds(test[0], outcome, bounds) && read_bounds(test[1], outcome, bounds);
        const bool id_is_left = test.is(outcome ? Op::Less : Op::GreaterEqual);
        if (!id_is_left && !test.is(outcome ? Op::Greater : Op::LessEqual)) return false;
        const std::optional<std::int64_t> axis = axis_of(test[id_is_left ? 0 : 1]);
        const std::optional<Bound> bound = bound_of(test[id_is_left ? 1 : 0]);
        return axis && bound && bounds.emplace(*axis, *bound).second;
    }

    /// `x`, or `y * width + x` where `width` bounds x.
    bool is_own_index(const Expr& index, const Bounds& bounds) const {
        if (kernel_.form.named_axes == 1) return axis_of(index) == 0;
        const Expr& sum = plain(index);
        if (!sum.is(Op::Add) || bounds.size() != 2 || !bounds.contains(0) || !bounds.contains(1)) return false;
        const std::size_t column = axis_of(sum[0]) == 0 ? 0 : 1;
        const Expr& row = plain(sum[1 - column]);
        if (axis_of(sum[column]) != 0 || !row.is(Op::Multiply)) return false;
        const std::size_t id = axis_of(row[0]) == 1 ? 0 : 1;
        return axis_of(row[id]) == 1 && bound_of(row[1 - id]) == bounds.at(0);
    }

    bool is_changed(const ir::Variable* variable) const { return changed_.contains(variable); }

private:
    /// The runtime fuses only launches whose ids and bounds are below 2^31, which such a type keeps.
    static bool is_wide(const ir::Type& type) { return type.is_integer() && size_of(type) >= 4; }

    const Expr& plain(const Expr& value) const {
        if ((value.is(Expr::Kind::Cast) || value.is(Expr::Kind::Paren)) && is_wide(*value.type)) return plain(value[0]);
        const auto known = value.is(Expr::Kind::Variable) ? values_.find(value.variable) : values_.end();
        return known != values_.end() ? plain(*known->second) : value;
    }

    std::optional<std::int64_t> axis_of(const Expr& value) const {
        const Expr& id = plain(value);
        if (!id.is(Expr::Kind::WorkItem) || id.query != ir::Query::GlobalId) return std::nullopt;
        return id.integer;
    }

    std::optional<Bound> bound_of(const Expr& value) const {
        const Expr& term = plain(value);
        if (!term.type->is_integer()) return std::nullopt;
        if (const auto number = ir::constant_value(term); number && *number > 0) return Bound{std::to_string(*number)};
        if (term.is(Op::Multiply)) {
            std::optional<Bound> left = bound_of(term[0]);
            const std::optional<Bound> right = bound_of(term[1]);
            if (!left || !right) return std::nullopt;
            left->insert(left->end(), right->begin(), right->end());
            return left;
        }
        const auto& parameters = kernel_.body->parameters;
        const auto number = static_cast<std::size_t>(std::ranges::find(parameters, term.variable) - parameters.begin());
        if (!term.is(Expr::Kind::Variable) || number >= kernel_.parameters.size() || !is_wide(*term.type) ||
            is_changed(term.variable))
            return std::nullopt;
        return Bound{"#" + std::to_string(number)};
    }

    const ir::Kernel& kernel_;
    analysis::Variables changed_;
    std::map<const ir::Variable*, const Expr*> values_;
};

class Buffer {
public:
    Buffer(const Terms& terms, const ir::Variable* pointer) : terms_(terms), pointer_(pointer) {}

    std::string mark(const ir::Block& body) {
        const Statements guarded = enter_guards(body);
        if (terms_.is_changed(pointer_) || !stays_in_own_element(body)) return {};
        std::string text = parts_stored(guarded).size() == part_count() ? "fills" : "visits";
        for (const auto& [axis, bound] : bounds_) text += " " + join(bound, "*");
        return text;
    }

private:
    bool is_in(const Stmt& stmt) const {
        return ir::any_expr(stmt, [&](const Expr& expr) { return expr.variable == pointer_; });
    }

    /// Collects the bounds that hold at every use, and returns the statements that run whenever they do.
    Statements enter_guards(Statements code) {
        for (std::size_t at = 0; at < code.size(); ++at) {
            const Stmt& stmt = code[at];
            const Statements rest = code.subspan(at + 1);
            Bounds more = bounds_;
            if (stmt.is(Stmt::Kind::If) && stmt.otherwise.empty()) {
                const bool returns = stmt.body.size() == 1 && stmt.body[0].is(Stmt::Kind::Return);
                const bool holds_all =
                    is_in(stmt) && std::ranges::none_of(rest, [&](const Stmt& later) { return is_in(later); });
                if ((returns || holds_all) && terms_.read_bounds(*stmt.value, !returns, more)) {
                    bounds_ = std::move(more);
                    return enter_guards(returns ? rest : stmt.body);
                }
            }
            if (is_in(stmt) || jumps(stmt)) return code.subspan(at);
        }
        return {};
    }

    bool is_element(const Expr& expr) const {
        return expr.is(Expr::Kind::Index) && expr[0].variable == pointer_ && terms_.is_own_index(expr[1], bounds_);
    }

    bool stays_in_own_element(const ir::Block& body) const {
        int other_uses = 0;
        ir::for_each_expr(body, [&](const Expr& expr) {
            const bool takes_address = expr.is(Expr::Kind::AddressOf) || expr.is(Expr::Kind::Decay);
            const Expr* through = takes_address ? ir::root_pointer(expr[0]) : nullptr;
            other_uses += static_cast<int>(expr.variable == pointer_) - static_cast<int>(is_element(expr)) +
                          static_cast<int>(through != nullptr && through->variable == pointer_);
        });
        return other_uses == 0;
    }

    std::size_t part_count() const {
        const ir::Type& element = *pointer_->type->element;
        if (element.is(ir::Type::Kind::Vector)) return element.count;
        return element.is_record() ? element.record->fields.size() : 1;
    }

    /// The lanes or fields that are stored whichever way the thread goes.
    std::set<std::size_t> parts_stored(Statements code) const {
        std::set<std::size_t> parts;
        for (const Stmt& stmt : code) {
            if (stmt.is(Stmt::Kind::Block)) parts.merge(parts_stored(stmt.body));
            if (stmt.is(Stmt::Kind::If)) {
                std::ranges::set_intersection(parts_stored(stmt.body), parts_stored(stmt.otherwise),
                                              std::inserter(parts, parts.end()));
            }
            if (stmt.is(Stmt::Kind::Expression) && ir::is_write(*stmt.value)) add_parts((*stmt.value)[0], parts);
            if (jumps(stmt)) break;
        }
        return parts;
    }

    void add_parts(const Expr& place, std::set<std::size_t>& parts) const {
        const bool is_whole = is_element(place);
        const bool is_part = (place.is(Expr::Kind::Lane) || place.is(Expr::Kind::Member)) && is_element(place[0]);
        for (std::size_t part = 0; part < part_count() && (is_whole || is_part); ++part) {
            if (is_whole || (place.is(Expr::Kind::Lane) ? std::cmp_equal(part, place.integer)
                                                        : place[0].type->record->fields[part].get() == place.field))
                parts.insert(part);
        }
    }

    const Terms& terms_;
    const ir::Variable* pointer_;
    Bounds bounds_;
};

bool knows_only_global_ids(const ir::Kernel& kernel) {
    const auto tells_blocks_apart = [](const Expr& expr) {
        return expr.is(Expr::Kind::WorkItem) && (expr.query == ir::Query::LocalId || expr.query == ir::Query::GroupId);
    };
    return kernel.form.is_scheduled && kernel.form.named_axes <= 2 &&
           !ir::any_expr(kernel.body->body, tells_blocks_apart);
}

}  // namespace

void mark_streams(ir::Module& module) {
    for (ir::Kernel& kernel : module.kernels) {
        if (!knows_only_global_ids(kernel)) continue;
        const Terms terms(kernel);
        for (ir::PointerArgument& pointer : kernel.pointers) {
            const ir::Variable* parameter = kernel.body->parameters[pointer.parameter];
            const bool is_used = pointer.access.reads || pointer.access.writes;
            if (!is_used || !parameter->type->is_pointer()) continue;
            const ir::Type& element = *parameter->type->element;
            if (element.is_volatile || element.is_array() || ir::contains_pointers(element)) continue;
            pointer.stream = Buffer(terms, parameter).mark(kernel.body->body);
        }
    }
}

}  // namespace cu2cl::passes
