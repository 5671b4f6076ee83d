#include "core/launch/pointers.hpp"

#include <cu2cl/internal/hybrid.hpp>

#include <cstring>

namespace cu2cl::runtime {

std::uint64_t pointer_of(const ArgumentInfo& argument, void* const* parameters) {
    std::uint64_t pointer = 0;
    std::memcpy(&pointer, static_cast<const std::byte*>(parameters[argument.parameter]) + argument.offset,
                argument.pointer_bytes);
    return pointer;
}

LaunchPointers::LaunchPointers(const KernelInfo& kernel, void* const* parameters, const AddressSpace& space,
                               std::span<Allocation* const> variables)
    : parameters_(parameters), space_(space), variables_(variables) {
    turn_to(kernel);
}

void LaunchPointers::turn_to(const KernelInfo& kernel) {
    if (std::exchange(kernel_, &kernel) == &kernel) return;
    targets_.clear();
    targets_.reserve(kernel.arguments.size());
    for (const ArgumentInfo& argument : kernel.arguments) targets_.push_back(look_up(argument));
}

LaunchPointers::Target LaunchPointers::look_up(const ArgumentInfo& argument) const {
    if (argument.kind == ArgumentKind::variable) return {0, variables_[argument.variable]};
    if (argument.kind != ArgumentKind::buffer && argument.kind != ArgumentKind::buffer_offset) return {};
    const Address pointer = pointer_of(argument, parameters_);
    if (pointer == 0) return {};
    // An offset follows its buffer.
    if (!targets_.empty() && targets_.back().pointer == pointer) return targets_.back();
    return {pointer, space_.owner_of(pointer)};
}

std::optional<Overlap> LaunchPointers::find_overlap() const {
    const std::vector<ArgumentInfo>& arguments = kernel_->arguments;
    // An offset has no access of its own.
    const auto is_used = [&](std::size_t i) {
        return targets_[i].owner != nullptr && arguments[i].access != Access::none;
    };
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        if (!is_used(i)) continue;
        const ArgumentInfo& argument = arguments[i];
        const Allocation* allocation = targets_[i].owner;
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            if (!is_used(earlier)) continue;
            const ArgumentInfo* other = &arguments[earlier];
            const Allocation* its_allocation = targets_[earlier].owner;
            const bool are_neighbours = allocation->cluster && allocation->cluster == its_allocation->cluster;
            // Variables are named, and so never taken for each other.
            const bool are_named = argument.kind == ArgumentKind::variable && other->kind == ArgumentKind::variable;
            if (its_allocation != allocation && (!are_neighbours || are_named)) continue;
            if (writes(other->access)) return Overlap{other, &argument};
            if (writes(argument.access)) return Overlap{&argument, other};
        }
    }
    return std::nullopt;
}

bool LaunchPointers::has_offsets() const {
    for (std::size_t i = 0; i < targets_.size(); ++i) {
        if (kernel_->arguments[i].kind != ArgumentKind::buffer_offset) continue;
        const auto& [pointer, owner] = targets_[i];
        if ((owner != nullptr ? owner->offset_of(pointer) : pointer) != 0) return true;
    }
    return false;
}

}  // namespace cu2cl::runtime
