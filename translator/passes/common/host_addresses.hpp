// Converts between a kernel's pointers and the addresses that the host sees and device memory holds.
//
// A pointer outside its allocation does not say where it belongs: a device packs its buffers, and may have 32 bits. An
// address does. So one that is wanted is computed from the address that its pointer came from.
#pragma once

#include "ir/ir.hpp"

namespace cu2cl::passes {

inline bool is_address(const ir::Type& type) { return type.is(ir::Type::Kind::Address); }

/// Looks `address` up in the pointer table.
ir::Expr pointer_at(ir::Module& module, ir::Expr address, const ir::TypeRef& pointer);
/// The address that `pointer` was just made from, or null.
ir::Expr* address_behind(ir::Expr& pointer);
/// Whether `pointer` is null or computed from an address, so that its own needs no lookup.
bool comes_from_address(const ir::Expr& pointer);
/// The address of a pointer into global memory or any space.
ir::Expr host_address(ir::Module& module, ir::Expr pointer);

/// Looks up each address that `function` never changes once, where it is declared.
void hoist_lookups(ir::Module& module, ir::Function& function);

}  // namespace cu2cl::passes
