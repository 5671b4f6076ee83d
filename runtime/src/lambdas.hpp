// Kernels that are instantiated with lambdas; see cu2cl/lambdas.hpp.
#pragma once

#include <vector>

namespace cu2cl::runtime {

/// The addresses that stand for the same instance as `kernel`, with tags in place of its lambdas.
std::vector<const void*> tagged_twins(const void* kernel);

}  // namespace cu2cl::runtime
