// The types that a kernel may use for memory that it also uses as another type.
//
// It follows no pointer. A type that may overlap another does so wherever the kernel names it in that address space,
// so the way by which a pointer came does not matter.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <set>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// What a compiler's analysis by type tells apart: a record, or a scalar without its sign.
struct AccessType {
    ir::Record* record = nullptr;
    ir::Scalar scalar = ir::Scalar::Int;

    auto operator<=>(const AccessType&) const = default;
};

/// Of the type, or of an array's elements. Unset for one that compilers let overlap anything.
std::optional<AccessType> access_type_of(const ir::Type& type);

struct OverlappingTypes {
    std::map<ir::Space, std::set<AccessType>> by_space;
    /// Whether restrict still says that a pointer to global memory is the only way to it.
    bool trusts_restrict = true;

    bool contains(const ir::Type& type, ir::Space space) const;
};

/// `functions` are a kernel and all that it calls.
OverlappingTypes overlapping_types_of(const std::vector<ir::Function*>& functions);

}  // namespace cu2cl::analysis
