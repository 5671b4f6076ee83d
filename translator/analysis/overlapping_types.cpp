#include "analysis/overlapping_types.hpp"

#include <algorithm>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::analysis {
namespace {

using ir::Expr;
using ir::Space;
using Kind = Expr::Kind;

const ir::Type& pointee_of(const Expr& pointer) { return *ir::innermost(pointer.type->element); }

/// Looks through byte arithmetic, as in `(float*)((char*)image + y * pitch)`.
const Expr& before_byte_arithmetic(const Expr& pointer) {
    const bool is_bytes = pointer.type->is_pointer() && size_of(pointee_of(pointer)) == 1;
    const bool passes_on =
        pointer.is(Kind::Cast) || pointer.is(Kind::Paren) || pointer.is(ir::Op::Add) || pointer.is(ir::Op::Subtract);
    return is_bytes && passes_on ? before_byte_arithmetic(pointer[0]) : pointer;
}

bool reinterprets(const Expr& cast) {
    const Expr& source = before_byte_arithmetic(cast[0]);
    // A pointer from the table, or one that gets a tag, keeps its type.
    if (source.builtin || ir::is_null(source)) return false;
    if (!source.type->is_pointer()) return true;
    const ir::Type& from = pointee_of(source);
    const ir::Type& to = pointee_of(cast);
    const bool is_lane = from.is(ir::Type::Kind::Vector) && to.is(from.scalar);
    const bool differs_in_sign = access_type_of(from) && access_type_of(from) == access_type_of(to);
    return !(is_lane || differs_in_sign || ir::same_shape(from, to) || to.is_void() || to.is(ir::Scalar::Char) ||
             to.is(ir::Scalar::UChar));
}

bool lies_in_union(const Expr& place) {
    if (place.is(Kind::Member) && place[0].type->record->is_union) return true;
    const bool is_element = (place.is(Kind::Index) || place.is(Kind::Deref)) && place[0].is(Kind::Decay);
    if (is_element) return lies_in_union(place[0][0]);
    return (place.is(Kind::Member) || place.is(Kind::Lane) || place.is(Kind::Paren)) && lies_in_union(place[0]);
}

/// Private and local memory overlap only where the kernel makes them: by a cast, a pointer into a union, or a second
/// extern __shared__ array. Global memory comes from the host, which may pass any buffer as any type.
class Finder {
public:
    void visit(const Expr& expr) {
        if (expr.is(Kind::Cast) && expr.type->is_pointer() && reinterprets(expr))
            add_view(*expr.type->element, expr.type->space);
        if (expr.is(Kind::AddressOf) && lies_in_union(expr[0])) add_view(*expr[0].type, expr.type->space);
        for (const Expr& operand : expr.operands) {
            const bool stays_a_member = expr.is(Kind::Index) && &operand == &expr[0];
            if (operand.is(Kind::Decay) && !stays_a_member && lies_in_union(operand[0]))
                add_view(*operand[0].type, operand.type->space);
        }
        if (expr.variable && expr.variable->storage == ir::Storage::DynamicShared)
            dynamic_shared_.insert(expr.variable);
        note_accesses(expr);
    }

    OverlappingTypes finish() {
        const auto differs_from_first = [&](const ir::Variable* array) {
            return !ir::same_shape(*array->type, *(*dynamic_shared_.begin())->type);
        };
        if (std::ranges::any_of(dynamic_shared_, differs_from_first)) {
            for (const ir::Variable* array : dynamic_shared_) add_view(*array->type, Space::Local);
        }
        choose_global_types();
        return std::move(result_);
    }

private:
    struct GlobalAccess {
        AccessType type;
        bool writes = false;
        bool is_restrict = false;
        /// Made by a function of the driver or of the support code, whose types cannot be changed.
        bool is_fixed = false;
    };

    /// Pointers to its parts can be made from a view, without another cast.
    void add_view(const ir::Type& view, Space space) {
        if (space == Space::Global || space == Space::Any) result_.trusts_restrict = false;
        ir::contains(view, [&](const ir::Type& part) {
            const bool is_vector = part.is(ir::Type::Kind::Vector);
            const std::optional<AccessType> type = access_type_of(is_vector ? *ir::scalar_type(part.scalar) : part);
            for (const Space own : {Space::Private, Space::Local}) {
                if (type && (space == own || space == Space::Any)) result_.by_space[own].insert(*type);
            }
            return false;
        });
    }

    void note(const ir::Type& accessed, const Expr& place, bool writes) {
        const Space space = ir::space_of_place(place);
        const Expr* pointer = ir::root_pointer(place);
        const std::optional<AccessType> type = access_type_of(accessed);
        if (type && (space == Space::Global || space == Space::Any))
            global_.push_back({*type, writes, pointer && pointer->type->is_restrict});
    }

    void note_accesses(const Expr& expr) {
        const bool is_whole_object =
            expr.is(Kind::Variable) || expr.is(Kind::Deref) || (expr.is(Kind::Index) && !expr[0].is(Kind::Decay));
        const bool is_runtimes = expr.variable && expr.variable->storage != ir::Storage::DeviceSymbol;
        if (is_whole_object && !is_runtimes) note(*expr.type, expr, false);
        // Later passes reach these parts through a pointer of their own.
        if (ir::is_place(expr) && ir::space_of_place(expr) == Space::Any) {
            note(*expr.type, expr, false);
            if (lies_in_union(expr)) add_view(*expr.type, Space::Any);
        }
        if (ir::is_write(expr)) {
            const Expr& target = expr[0];
            const Expr* pointer = ir::root_pointer(target);
            const ir::Variable* variable = ir::root_variable(target);
            if (pointer || variable) note(pointer ? pointee_of(*pointer) : *variable->type, target, true);
            if (target.is(Kind::Lane) && lies_in_union(target)) add_view(*target.type, ir::space_of_place(target));
            if (target.is(Kind::Lane) || target.is(Kind::Deref) || ir::space_of_place(target) == Space::Any)
                note(*target.type, target, true);
        }
        if (expr.builtin && expr.builtin->effect != builtins::Effect::Atomic) note_arguments(expr);
    }

    void note_arguments(const Expr& call) {
        // These only convert a pointer.
        if (call.type->is_pointer() || call.type->is(ir::Type::Kind::Address)) return;
        for (const Expr& operand : call.operands) {
            if (!operand.type->is_pointer() ||
                (operand.type->space != Space::Global && operand.type->space != Space::Any))
                continue;
            const bool is_log = operand.is(Kind::Decay) && operand[0].variable &&
                                operand[0].variable->storage != ir::Storage::DeviceSymbol;
            if (const std::optional<AccessType> type = access_type_of(pointee_of(operand)); type && !is_log)
                global_.push_back({*type, !pointee_of(operand).is_const, false, true});
        }
    }

    /// One type can stay as it is, since all the others may overlap it. That is the scalar that is named most often.
    void choose_global_types() {
        if (result_.trusts_restrict) std::erase_if(global_, [](const GlobalAccess& one) { return one.is_restrict; });
        std::map<AccessType, int> uses;
        std::set<AccessType> fixed;
        for (const GlobalAccess& access : global_) {
            // The target of a write has been noted as an access too.
            uses[access.type] += access.writes ? 0 : 1;
            if (access.is_fixed) fixed.insert(access.type);
        }
        if (uses.size() < 2 || std::ranges::none_of(global_, &GlobalAccess::writes)) return;
        std::optional<AccessType> plain;
        for (const auto& [type, count] : uses) {
            const bool can_stay = !type.record && (fixed.empty() || fixed == std::set{type});
            if (can_stay && (!plain || count >= uses.at(*plain))) plain = type;
        }
        for (const auto& [type, count] : uses) {
            if (type != plain) result_.by_space[Space::Global].insert(type);
        }
    }

    OverlappingTypes result_;
    std::vector<GlobalAccess> global_;
    std::set<const ir::Variable*> dynamic_shared_;
};

}  // namespace

std::optional<AccessType> access_type_of(const ir::Type& type) {
    using ir::Scalar;
    if (type.is_array()) return access_type_of(*type.element);
    if (type.is_record()) {
        const bool is_empty = std::ranges::all_of(type.record->fields, &ir::Field::is_padding);
        return is_empty ? std::nullopt : std::optional(AccessType{type.record});
    }
    if (!type.is(ir::Type::Kind::Scalar)) return {};
    switch (type.scalar) {
    case Scalar::Char:
    case Scalar::UChar: return {};
    case Scalar::UShort: return AccessType{nullptr, Scalar::Short};
    case Scalar::UInt: return AccessType{nullptr, Scalar::Int};
    case Scalar::ULong: return AccessType{nullptr, Scalar::Long};
    default: return AccessType{nullptr, type.scalar};
    }
}

bool OverlappingTypes::contains(const ir::Type& type, Space space) const {
    const std::optional<AccessType> accessed = access_type_of(type);
    return accessed && std::ranges::any_of(by_space, [&](const auto& one) {
               return (one.first == space || space == Space::Any) && one.second.contains(*accessed);
           });
}

OverlappingTypes overlapping_types_of(const std::vector<ir::Function*>& functions) {
    Finder finder;
    for (const ir::Function* function : functions)
        ir::for_each_expr(function->body, [&](const Expr& expr) { finder.visit(expr); });
    return finder.finish();
}

}  // namespace cu2cl::analysis
