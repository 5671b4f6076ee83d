#include "passes/common/space_inference.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Space;
using Kind = Expr::Kind;

/// The runtime keeps this much of an address's alignment on every device.
constexpr std::int64_t kept_alignment = 128;

bool holds_pointers(const ir::TypeRef& type) { return ir::innermost(type)->is_pointer(); }

bool is_seen_by_host(Space space) { return space == Space::Global || space == Space::Constant || space == Space::Any; }

std::string key_of(const ir::Type& type) {
    if (type.is_array()) return key_of(*type.element);
    if (type.is_pointer()) return key_of(*type.element) + "*";
    return fmt::format("{} {}", ir::word_for(type), static_cast<const void*>(type.record));
}

bool is_cast_to_integer(const Expr& expr) {
    return expr.is(Kind::Cast) && expr[0].type->is_pointer() && expr.type->is_integer() &&
           !expr.type->is(ir::Scalar::Bool);
}

/// Whether `part` can be a base at the start of `whole`. Its pointers are then the same fields either way.
bool may_begin_with(const ir::Type& whole, const ir::Type& part) {
    if (!whole.is_record() || !part.is_record() || whole.record->is_union) return false;
    const auto is_padding = [](const auto& field) { return field->is_padding; };
    if (whole.record == part.record || std::ranges::all_of(part.record->fields, is_padding)) return true;
    return !whole.record->fields.empty() && may_begin_with(*whole.record->fields[0]->type, part);
}

/// The value of a constant such as `~(size_t)15`, complemented.
std::optional<std::int64_t> cleared_bits(const Expr& mask) {
    if (mask.is(Kind::Paren) || mask.is(Kind::Cast)) return cleared_bits(mask[0]);
    if (mask.is(ir::Op::Complement)) return ir::constant_value(mask[0]);
    const std::optional<std::int64_t> value = ir::constant_value(mask);
    return value ? std::optional(~*value) : std::nullopt;
}

/// Whether arithmetic on a pointer's bits looks only at those that a device shares with the host.
bool needs_only_kept_alignment(const Expr& integer) {
    if (is_cast_to_integer(integer) || !ir::any_expr(integer, is_cast_to_integer)) return true;
    if (integer.is(ir::Op::BitAnd)) {
        const std::int64_t cleared = cleared_bits(integer[1]).value_or(-1);
        return cleared >= 0 && cleared < kept_alignment && needs_only_kept_alignment(integer[0]);
    }
    const bool is_linear =
        integer.is(Kind::Paren) || integer.is(Kind::Cast) || integer.is(ir::Op::Add) || integer.is(ir::Op::Subtract);
    return is_linear && std::ranges::all_of(integer.operands, needs_only_kept_alignment);
}

std::uint64_t count_pointers(const ir::Type& type) {
    if (type.is_array()) return type.count * count_pointers(*type.element);
    std::uint64_t count = type.is_pointer() ? 1 : 0;
    if (!type.is_record()) return count;
    for (const auto& field : type.record->fields) count += count_pointers(*field->type);
    return count;
}

}  // namespace

SpaceInference::SpaceInference(ir::Module& module) : module_(module) {
    for (const ir::Variable* symbol : module.symbols) keep_as_addresses(*symbol->type);
    for (ir::Record& record : module.records) {
        // Another member may give the same bytes a different meaning.
        if (record.is_union) keep_as_addresses(*ir::record_type(&record));
    }
    for (const ir::Kernel& kernel : module.kernels) {
        for (const ir::Variable* parameter : kernel.body->parameters) {
            // Each would take two arguments, and devices allow only so many.
            constexpr std::uint64_t max_pointers = 24;
            if (count_pointers(*parameter->type) > max_pointers) keep_as_addresses(*parameter->type);
        }
    }

    const std::function<void(const ir::Type&)> seed_fields = [&](const ir::Type& type) {
        if (type.is_array()) seed_fields(*type.element);
        if (!type.is_record()) return;
        for (const auto& field : type.record->fields) {
            if (holds_pointers(field->type)) join(slot_of(*field).space, Space::Global);
            seed_fields(*field->type);
        }
    };
    for (const bool is_defaulting : {false, true}) {
        is_defaulting_ = is_defaulting;
        do {
            changed_ = false;
            visited_.clear();
            flows_ = {};
            for (const ir::Kernel& kernel : module.kernels) {
                for (const ir::Variable* parameter : kernel.body->parameters) {
                    seed_fields(*parameter->type);
                    if (!parameter->type->is_pointer()) continue;
                    join(slot_of(*parameter).space, Space::Global);
                    keep_as_addresses(*parameter->type->element);
                }
                visit(*kernel.body);
            }
        } while (changed_);
    }
    spread_addresses();
}

const Expr* SpaceInference::origin_of(const Expr& integer) {
    std::vector<const Expr*> origins;
    const std::function<void(const Expr&)> search = [&](const Expr& part) {
        if (is_cast_to_integer(part)) return origins.push_back(&part);
        if (!part.is(Kind::Binary) && !part.is(Kind::Paren) && !part.is(Kind::Cast)) return;
        for (const Expr& operand : part.operands) search(operand);
    };
    search(integer);
    return origins.size() == 1 ? origins[0] : nullptr;
}

const Expr* SpaceInference::alignment_test_in(const Expr& expr) {
    if (!expr.is(ir::Op::BitAnd) && !expr.is(ir::Op::Remainder)) return nullptr;
    const Expr& tested = ir::as_printed(expr[0]);
    const std::optional<std::int64_t> operand = ir::constant_value(expr[1]);
    if (!is_cast_to_integer(tested) || !operand || *operand <= 0) return nullptr;
    return (expr.is(ir::Op::BitAnd) ? *operand < kept_alignment : kept_alignment % *operand == 0) ? &tested : nullptr;
}

void SpaceInference::join(Space& into, Space space) {
    if (space == Space::Unknown || space == into || into == Space::Any) return;
    into = into == Space::Unknown ? space : Space::Any;
    changed_ = true;
}

void SpaceInference::keep_as_addresses(const ir::Type& type) {
    if (type.is_array()) keep_as_addresses(*type.element);
    if (!type.is_record()) return;
    for (const auto& field : type.record->fields) {
        if (!holds_pointers(field->type)) {
            keep_as_addresses(*field->type);
        } else if (address_fields_.insert(field.get()).second) {
            changed_ = true;
            keep_as_addresses(*ir::innermost(field->type)->element);
        }
    }
}

SpaceInference::Slot& SpaceInference::slot(const void* owner, const ir::Type& type, bool is_address) {
    const bool is_typed = !owner || escaped_.contains(owner);
    is_address = is_address || (is_typed && address_types_.contains(key_of(type)));
    Slot& found = is_typed ? typed_slots_[{key_of(type), is_address}] : slots_[owner];
    if (is_address) {
        found.is_address = true;
        join(found.space, Space::Global);
    }
    return found;
}

SpaceInference::Slot& SpaceInference::slot_of(const ir::Variable& variable) {
    return slot(&variable, *variable.type, is_seen_by_host(ir::space_of(variable.storage)));
}

SpaceInference::Slot& SpaceInference::slot_of(const ir::Field& field) {
    return slot(&field, *field.type, address_fields_.contains(&field));
}

SpaceInference::Slot& SpaceInference::slot_in_memory(const ir::Type& type, Space space) {
    if (space == Space::Any) note(address_types_, key_of(type));
    return slot(nullptr, type, is_seen_by_host(space));
}

Space SpaceInference::read(Slot& slot) {
    if (is_defaulting_ && slot.space == Space::Unknown) join(slot.space, Space::Global);
    return slot.space;
}

ir::Function* SpaceInference::instance(ir::Function* function, const std::vector<Space>& spaces) {
    ir::Function*& copy = instances_[{function, spaces}];
    if (!copy) copy = module_.clone(*function);
    return copy;
}

void SpaceInference::visit(ir::Function& function) {
    if (!visited_.insert(&function).second) return;
    ir::for_each_stmt(function.body, [&](const ir::Stmt& stmt) {
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (initializer) store(holds_pointers(variable->type) ? &slot_of(*variable) : nullptr, *initializer);
        }
        const bool returns_pointer = stmt.is(ir::Stmt::Kind::Return) && function.result->is_pointer();
        if (stmt.value) store(returns_pointer ? &slots_[&function] : nullptr, *stmt.value);
        if (stmt.step) value(*stmt.step);
    });
}

void SpaceInference::store(Slot* slot, const Expr& source) {
    if (source.is(Kind::Aggregate) && source.type->is_array()) {
        for (const Expr& element : source.operands) store(slot, element);
        return;
    }
    const Space space = value(source);
    if (!slot) return;
    join(slot->space, space);
    flows_.stores.emplace_back(slot, &source);
}

SpaceInference::Place SpaceInference::place(const Expr& expr) {
    const bool has_slot = holds_pointers(expr.type);
    switch (expr.kind) {
    case Kind::Variable:
        return {ir::space_of(expr.variable->storage), has_slot ? &slot_of(*expr.variable) : nullptr, expr.variable};
    case Kind::String: return {Space::Constant};
    case Kind::Paren:
    case Kind::Lane: return place(expr[0]);
    case Kind::Member: {
        const Space space = place(expr[0]).space;
        return {space, has_slot ? &slot_of(*expr.field) : nullptr, expr.field};
    }
    case Kind::Index: value(expr[1]); [[fallthrough]];
    case Kind::Deref: {
        if (expr[0].is(Kind::Decay)) return place(expr[0][0]);
        const Space space = value(expr[0]);
        return {space, has_slot && space != Space::Unknown ? &slot_in_memory(*expr.type, space) : nullptr};
    }
    default: value(expr); return {Space::Private};
    }
}

Space SpaceInference::address(const Expr& object) {
    const Place found = place(object);
    if (!found.slot || !holds_pointers(object.type)) return found.space;
    if (found.owner) note(escaped_, found.owner);
    // Whoever follows this pointer must know that it leads to an address, and its space does not say so.
    if (found.slot->is_address && found.space != Space::Unknown && !is_seen_by_host(found.space)) {
        note(address_types_, key_of(*object.type));
    }
    return found.space;
}

Space SpaceInference::value(const Expr& expr) {
    const Space space = bare_value(expr);
    if (!expr.type->is_pointer()) return Space::Unknown;
    if (is_seen_by_host(space)) keep_as_addresses(*expr.type->element);
    if (space == Space::Any && holds_pointers(expr.type->element)) note(address_types_, key_of(*expr.type->element));
    return space;
}

Space SpaceInference::bare_value(const Expr& expr) {
    switch (expr.kind) {
    case Kind::Variable:
    case Kind::Member:
    case Kind::Index:
    case Kind::Deref: {
        Slot* slot = place(expr).slot;
        if (slot) flows_.reads[&expr] = slot;
        return slot ? read(*slot) : Space::Unknown;
    }
    case Kind::AddressOf:
    case Kind::Decay: return address(expr[0]);
    case Kind::Cast: return cast(expr);
    case Kind::Call: return call(expr);
    case Kind::Assign: {
        Slot* slot = place(expr[0]).slot;
        if (slot) flows_.reads[&expr] = slot;
        store(expr.op == ir::Op::None ? slot : nullptr, expr[1]);
        return slot ? read(*slot) : Space::Unknown;
    }
    case Kind::Aggregate:
        for (std::size_t i = 0; i < expr.operands.size(); ++i) {
            const ir::Field* field =
                expr.type->is_record() && !expr.field ? expr.type->record->fields[i].get() : expr.field;
            store(field && holds_pointers(field->type) ? &slot_of(*field) : nullptr, expr[i]);
        }
        return Space::Unknown;
    default: break;
    }

    if (const Expr* tested = alignment_test_in(expr)) native_casts_.insert(tested);
    if (expr.is(ir::Op::Subtract) && expr[1].type->is_pointer()) flows_.differences.push_back(&expr);
    Space result = Space::Unknown;
    for (const Expr& operand : expr.operands) {
        const Space space = value(operand);
        const bool is_first = &operand == expr.operands.data();
        const bool flows_out =
            expr.builtin ? is_first : !is_first || !(expr.is(ir::Op::Comma) || expr.is(Kind::Conditional));
        if (flows_out && space != Space::Unknown)
            result = result == Space::Unknown || result == space ? space : Space::Any;
    }
    return result == Space::Unknown && is_defaulting_ && !ir::is_null(expr) ? Space::Global : result;
}

Space SpaceInference::cast(const Expr& expr) {
    if (expr.type->is_pointer() && !expr[0].type->is_pointer()) {
        const Expr* origin = origin_of(expr[0]);
        if (origin) native_casts_.insert(origin);
        value(expr[0]);
        if (!origin) return integers_;
        const Space space = value((*origin)[0]);
        if (space == Space::Global) flows_.rebuilt.insert(&expr);
        return space;
    }
    Space space = value(expr[0]);
    if (ir::is_null(expr[0])) space = Space::Global;
    if (is_cast_to_integer(expr) && !native_casts_.contains(&expr)) {
        join(integers_, space);
        flows_.exposed.push_back(&expr[0]);
    }
    if (expr.type->is_pointer() && !ir::same_shape(*expr.type, *expr[0].type) &&
        !may_begin_with(*expr.type->element, *expr[0].type->element) &&
        !may_begin_with(*expr[0].type->element, *expr.type->element)) {
        // The bytes of these pointers may be copied to or from anywhere.
        for (const ir::TypeRef& pointee : {expr.type->element, expr[0].type->element}) {
            keep_as_addresses(*pointee);
            if (holds_pointers(pointee)) note(address_types_, key_of(*pointee));
        }
    }
    return space;
}

Space SpaceInference::call(const Expr& expr) {
    std::vector<Space> spaces;
    for (const Expr& argument : expr.operands) {
        const Space space = value(argument);
        if (argument.type->is_pointer()) spaces.push_back(ir::is_null(argument) ? Space::Global : space);
    }
    if (std::ranges::count(spaces, Space::Unknown) > 0) return Space::Unknown;

    ir::Function* callee = instance(expr.callee, spaces);
    auto space = spaces.begin();
    for (std::size_t i = 0; i < callee->parameters.size(); ++i) {
        if (!callee->parameters[i]->type->is_pointer()) continue;
        Slot& parameter = slot_of(*callee->parameters[i]);
        join(parameter.space, *space++);
        flows_.stores.emplace_back(&parameter, &expr[i]);
    }
    visit(*callee);
    if (callee->result->is_pointer()) flows_.reads[&expr] = &slots_[callee];
    return callee->result->is_pointer() ? read(slots_[callee]) : Space::Unknown;
}

void SpaceInference::for_each_source(const Expr& pointer, const std::function<void(const Expr&)>& visit) const {
    if (!pointer.type->is_pointer() || pointer.builtin) return;
    if (flows_.reads.contains(&pointer)) return visit(pointer);
    if (flows_.rebuilt.contains(&pointer)) {
        visit(pointer);
        return for_each_source((*origin_of(pointer[0]))[0], visit);
    }
    if (pointer.is(Kind::AddressOf) || pointer.is(Kind::Decay)) {
        if (const Expr* root = ir::root_pointer(pointer[0])) for_each_source(*root, visit);
        return;
    }
    const std::size_t first = pointer.is(ir::Op::Comma) || pointer.is(Kind::Conditional) ? 1 : 0;
    for (std::size_t i = first; i < pointer.operands.size(); ++i) for_each_source(pointer[i], visit);
}

bool SpaceInference::follows_address(const Expr& pointer) const {
    bool follows = false;
    for_each_source(pointer, [&](const Expr& source) {
        const auto read = flows_.reads.find(&source);
        follows |= read != flows_.reads.end() && (read->second->is_address || read->second->follows_address);
    });
    return follows;
}

void SpaceInference::want_address(const Expr& pointer) {
    for_each_source(pointer, [&](const Expr& source) {
        if (flows_.rebuilt.contains(&source)) return note(made_from_addresses_, &source);
        Slot& held = *flows_.reads.at(&source);
        if (held.space == Space::Global || held.space == Space::Any) changed_ |= !std::exchange(held.is_address, true);
    });
}

void SpaceInference::spread_addresses() {
    for (const Expr* pointer : flows_.exposed) want_address(*pointer);
    for (const Expr* cast : flows_.rebuilt) {
        if (!needs_only_kept_alignment((*cast)[0])) want_address(*cast);
    }
    do {
        changed_ = false;
        for (const auto& [slot, source] : flows_.stores) {
            if (slot->is_address) want_address(*source);
            if (follows_address(*source)) changed_ |= !std::exchange(slot->follows_address, true);
        }
        // A launch cannot tell how far outside its allocation a loaded pointer is, and 32 bits may not hold this.
        for (const Expr* difference : flows_.differences) {
            if (!follows_address((*difference)[0]) && !follows_address((*difference)[1])) continue;
            for (const Expr& operand : difference->operands) want_address(operand);
        }
    } while (changed_);
}

ir::TypeRef SpaceInference::pointer_into(const ir::TypeRef& pointer, Space space) {
    return ir::modified(pointer, [&](ir::Type& placed) {
        placed.kind = ir::Type::Kind::Pointer;
        placed.space = space == Space::Unknown ? Space::Global : space;
        const ir::Type& pointee = *ir::innermost(placed.element);
        if (pointee.is_pointer()) placed.element = object_type(placed.element, slot_in_memory(pointee, placed.space));
    });
}

ir::TypeRef SpaceInference::object_type(const ir::TypeRef& type, const Slot& slot) {
    if (type->is_array()) return ir::with_element(type, object_type(type->element, slot));
    return ir::modified(pointer_into(type, slot.space), [&](ir::Type& placed) {
        if (!slot.is_address) return;
        placed.kind = ir::Type::Kind::Address;
        placed.is_restrict = false;
    });
}

ir::TypeRef SpaceInference::type_of(const ir::Variable& variable) {
    return holds_pointers(variable.type) ? object_type(variable.type, slot_of(variable)) : variable.type;
}

ir::TypeRef SpaceInference::type_of(const ir::Field& field) {
    return holds_pointers(field.type) ? object_type(field.type, slot_of(field)) : field.type;
}

ir::TypeRef SpaceInference::result_of(const ir::Function& function) {
    return function.result->is_pointer() ? object_type(function.result, slots_[&function]) : function.result;
}

}  // namespace cu2cl::passes
