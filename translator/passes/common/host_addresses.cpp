#include "passes/common/host_addresses.hpp"

#include <algorithm>
#include <set>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/host_pointers.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Op;
using Kind = Expr::Kind;

Expr table(ir::Module& module) { return ir::decay(ir::reference(module.pointer_table())); }

bool is_lookup(const Expr& expr) { return is(expr, builtins::Id::PointerAt); }

bool retypes_pointer(const Expr& expr) {
    return (expr.is(Kind::Paren) || expr.is(Kind::Cast)) && expr[0].type->is_pointer();
}

bool moves_pointer(const Expr& expr) { return expr.is(Op::Add) || expr.is(Op::Subtract); }

Expr look_up_address(ir::Module& module, Expr pointer) {
    // A tag says that it is in no allocation, so the support code takes it as it is.
    const ir::TypeRef global = ir::pointer_to(pointer.type->element, ir::Space::Global);
    pointer = ir::cast(global, std::move(pointer));
    pointer.implicit = true;
    return ir::call_builtin(builtins::Id::AddressOf, ir::scalar_type(ir::Scalar::ULong),
                            {table(module), std::move(pointer)});
}

Expr moved(ir::Module& module, Expr pointer, Op direction, Expr count) {
    const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(size_of(*pointer.type->element), 1));
    Expr bytes = ir::binary(Op::Multiply, ir::integer(size, ir::Scalar::Long), std::move(count));
    return ir::binary(direction, host_address(module, std::move(pointer)), std::move(bytes));
}

Expr address_of_place(ir::Module& module, Expr place) {
    switch (place.kind) {
    case Kind::Paren: return address_of_place(module, std::move(place[0]));
    case Kind::Deref: return host_address(module, std::move(place[0]));
    case Kind::Index: return moved(module, std::move(place[0]), Op::Add, std::move(place[1]));
    case Kind::Member: {
        const auto offset = static_cast<std::int64_t>(place.field->offset);
        Expr whole = address_of_place(module, std::move(place[0]));
        return offset == 0 ? whole : ir::binary(Op::Add, std::move(whole), ir::integer(offset, ir::Scalar::Long));
    }
    default:
        return look_up_address(module,
                               place.type->is_array() ? ir::decay(std::move(place)) : ir::address_of(std::move(place)));
    }
}

class Hoister {
public:
    Hoister(ir::Module& module, const ir::Function& function) : module_(module) {
        ir::for_each_expr(function.body, [&](const Expr& expr) {
            if (ir::is_write(expr) || expr.is(Kind::AddressOf)) changing_.insert(ir::root_variable(expr[0]));
        });
    }

    void hoist_in(ir::Block& block) {
        for (std::size_t i = 0; i < block.size(); ++i) {
            hoist_in(block[i].body);
            hoist_in(block[i].otherwise);
            std::vector<ir::Variable*> declared;
            for (const ir::Declarator& declarator : block[i].declarators) declared.push_back(declarator.variable);
            hoist(declared, block, i + 1);
        }
    }

    /// For the statements of `block` from `first` on.
    void hoist(const std::vector<ir::Variable*>& variables, ir::Block& block, std::size_t first) {
        for (ir::Variable* address : variables) {
            if (!is_address(*address->type) || address->storage != ir::Storage::Automatic) continue;
            if (changing_.contains(address)) continue;
            const ir::TypeRef type = ir::unqualified(
                ir::modified(address->type, [](ir::Type& made) { made.kind = ir::Type::Kind::Pointer; }));
            ir::Variable* pointer = nullptr;
            const auto replace = [&](Expr& expr) {
                const Expr* source = expr.is(Kind::Cast) ? address_behind(expr) : nullptr;
                if (!source || source->variable != address || expr.type->space != type->space) return;
                if (!pointer) pointer = module_.add_variable(address->name + "_pointer", type);
                const bool is_retyped = !ir::same_shape(*expr.type, *type) ||
                                        expr.type->element->is_const != type->element->is_const ||
                                        expr.type->element->is_volatile != type->element->is_volatile;
                expr = is_retyped ? ir::cast(expr.type, ir::reference(pointer)) : ir::reference(pointer);
            };
            for (std::size_t i = first; i < block.size(); ++i) ir::for_each_expr(block[i], replace);
            if (!pointer) continue;
            pointer->where = address->where;
            block.insert(block.begin() + static_cast<std::ptrdiff_t>(first),
                         ir::declare(pointer, pointer_at(module_, ir::reference(address), type)));
        }
    }

private:
    ir::Module& module_;
    std::set<const ir::Variable*> changing_;
};

}  // namespace

Expr pointer_at(ir::Module& module, Expr address, const ir::TypeRef& pointer) {
    // A signed or a wider number wraps round as a 32-bit host's pointer does.
    if (ir::host_pointer_bytes() == 4 && !is_address(*address.type)) {
        address = ir::cast(ir::scalar_type(ir::Scalar::UInt), std::move(address));
    }
    const ir::TypeRef untyped = ir::pointer_to(ir::void_type(), pointer->space);
    return ir::cast(pointer, ir::call_builtin(builtins::Id::PointerAt, untyped, {table(module), std::move(address)}));
}

Expr* address_behind(Expr& pointer) {
    Expr& inner = pointer.is(Kind::Cast) && pointer[0].type->is_pointer() ? pointer[0] : pointer;
    return is_lookup(inner) ? &inner[1] : nullptr;
}

bool comes_from_address(const Expr& pointer) {
    if (is_lookup(pointer) || ir::is_null(pointer)) return true;
    if (retypes_pointer(pointer)) return comes_from_address(pointer[0]);
    if (moves_pointer(pointer) || pointer.is(Op::Comma)) {
        return comes_from_address(pointer[moves_pointer(pointer) && pointer[0].type->is_pointer() ? 0 : 1]);
    }
    if (pointer.is(Kind::Conditional)) return comes_from_address(pointer[1]) && comes_from_address(pointer[2]);
    const Expr* root = pointer.is(Kind::AddressOf) || pointer.is(Kind::Decay) ? ir::root_pointer(pointer[0]) : nullptr;
    return root && comes_from_address(*root);
}

Expr host_address(ir::Module& module, Expr pointer) {
    if (ir::is_null(pointer)) return ir::integer(0, ir::Scalar::ULong);
    if (is_lookup(pointer)) {
        const bool is_wide = size_of(*ir::as_printed(pointer[1]).type) == 8;
        return is_wide ? std::move(pointer[1]) : ir::cast(ir::scalar_type(ir::Scalar::ULong), std::move(pointer[1]));
    }
    if (retypes_pointer(pointer)) return host_address(module, std::move(pointer[0]));
    if (moves_pointer(pointer)) {
        const std::size_t base = pointer[0].type->is_pointer() ? 0 : 1;
        return moved(module, std::move(pointer[base]), pointer.op, std::move(pointer[1 - base]));
    }
    if (pointer.is(Op::Comma)) {
        return ir::binary(Op::Comma, std::move(pointer[0]), host_address(module, std::move(pointer[1])));
    }
    if (pointer.is(Kind::Conditional)) {
        const auto branch = [&](std::size_t which) {
            return ir::implicit_cast(ir::scalar_type(ir::Scalar::ULong),
                                     host_address(module, std::move(pointer[which])));
        };
        return ir::conditional(std::move(pointer[0]), branch(1), branch(2));
    }
    if (pointer.is(Kind::AddressOf) || pointer.is(Kind::Decay)) return address_of_place(module, std::move(pointer[0]));
    return look_up_address(module, std::move(pointer));
}

void hoist_lookups(ir::Module& module, ir::Function& function) {
    Hoister hoister(module, function);
    hoister.hoist_in(function.body);
    hoister.hoist(function.parameters, function.body, 0);
}

}  // namespace cu2cl::passes
