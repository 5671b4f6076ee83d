// A kernel that is given `data - first` has to add `first` again. So the integers that a launch has tell where such a
// pointer may have come from.
#pragma once

#include <cu2cl/internal/hybrid.hpp>

#include <cstdint>
#include <set>
#include <span>
#include <vector>

namespace cu2cl::interop {

using Counts = std::set<std::uint64_t>;
/// Sorted, and without repeats.
using Biases = std::vector<std::uint64_t>;

/// The 32-bit words of `bytes` that could be counts of elements, without their signs.
void add_counts(Counts& counts, std::span<const std::byte> bytes);

/// The counts of elements that a launch may add to a pointer: its integer parameters, `others` and its module's
/// macros; those with a halo of one or two; and products of them and of its extents, as in `first_row * width`.
/// `with_literals` adds every whole number in the source.
Biases possible_biases(const runtime::RoutedKernel& kernel, const runtime::Geometry& geometry, void* const* parameters,
                       Counts others, bool with_literals);

/// Of a manifest's type; 1 for one that it does not describe.
std::size_t size_of_type(const runtime::Manifest& manifest, const std::string& type);

}  // namespace cu2cl::interop
