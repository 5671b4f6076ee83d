// How to build a kernel so that a driver does not miscompile it. docs/devices.md lists the faults.
#pragma once

#include <cu2cl/internal/program.hpp>
#include <cu2cl/internal/traits.hpp>

#include <string>

namespace cu2cl::runtime {

struct Remedy {
    /// Each begins with a space.
    std::string options;
    /// Goes before the source, and leaves its line numbers alone.
    std::string preamble;
};

Remedy remedy_for(const DriverTraits& traits, const Form& form, const KernelInfo& kernel);

}  // namespace cu2cl::runtime
