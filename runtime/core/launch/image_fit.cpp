#include "core/launch/image_fit.hpp"

#include <algorithm>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "board/specialise.hpp"
#include "core/build/image.hpp"
#include "core/launch/checks.hpp"

namespace cu2cl::runtime {
namespace {

using std::to_string;

/// In hexadecimal; empty for an argument that is no number.
std::string scalar_bytes(const KernelInfo& kernel, const ArgumentInfo& argument, const Geometry& geometry,
                         void* const* parameters) {
    if (argument.is_launch_size()) {
        const cl_uint size = launch_size(argument, geometry);
        return to_hex(std::as_bytes(std::span(&size, 1)));
    }
    if (argument.kind != ArgumentKind::value) return {};
    const ParameterInfo& parameter = kernel.parameters[argument.parameter];
    if (format::scalar_size(parameter.type) != parameter.size) return {};
    return to_hex({static_cast<const std::byte*>(parameters[argument.parameter]), parameter.size});
}

/// What the launch has, and what the image has in its place; empty if it fits.
std::string misfit(const KernelInfo& kernel, const format::ImageFit& fit, const Geometry& geometry,
                   void* const* parameters) {
    const auto block = [&] { return "its block is " + extent_text(geometry.block) + ", and the image is for "; };
    if (fit.block[0] != 0 && fit.block != geometry.block) return block() + extent_text(fit.block);
    if (fit.threads != 0 && thread_count(geometry) > fit.threads)
        return block() + "at most " + to_string(fit.threads) + " threads";
    for (const auto& [index, constant] : fit.constants) {
        const ArgumentInfo& argument = kernel.arguments[index];
        const std::string bytes = scalar_bytes(kernel, argument, geometry, parameters);
        if (bytes == constant) continue;
        const std::string wanted = board::value_text(kernel, index, constant);
        const std::string along = std::string(" along ") + "xyz"[argument.axis];
        if (argument.kind == ArgumentKind::block_size) return formatted("{}{} threads{}", block(), wanted, along);
        const std::string name =
            argument.is_launch_size() ? "size" + along : kernel.parameters[argument.parameter].name;
        return formatted("its {} is {}, and the image has the constant {}", name,
                         board::value_text(kernel, index, bytes), wanted);
    }
    const ArgumentInfo* dynamic = kernel.find(ArgumentKind::dynamic_shared);
    if (dynamic != nullptr && fit.shared_bytes != 0 && geometry.shared_bytes + dynamic->size > fit.shared_bytes) {
        return "it has " + to_string(geometry.shared_bytes) +
               " bytes of dynamic shared memory, and the image is for at most " +
               to_string(fit.shared_bytes - dynamic->size);
    }
    return {};
}

}  // namespace

void note_launch(format::SeenLaunches& seen, const KernelInfo& kernel, const Geometry& geometry,
                 void* const* parameters) {
    seen.blocks.insert(geometry.block);
    seen.shared_bytes = std::max(seen.shared_bytes, geometry.shared_bytes);
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        std::string bytes = scalar_bytes(kernel, kernel.arguments[index], geometry, parameters);
        if (!bytes.empty() && seen.values[index].size() < 2) seen.values[index].insert(std::move(bytes));
    }
}

void check_image_fit(const BuiltKernel& kernel, const Geometry& geometry, void* const* parameters) {
    if (kernel.image == nullptr) return;
    const KernelInfo& info = *kernel.info;
    if (kernel.fit == nullptr)
        kernel.image->refuse_absent(kernel_label(info), kernel.program_id, form_label(*kernel.form));
    const std::string problem = misfit(info, *kernel.fit, geometry, parameters);
    if (problem.empty()) return;
    throw PortError(cu2clErrorInvalidConfiguration, kernel_label(info) + " does not fit " + kernel.image->label() +
                                                        ": " + problem + "; " + kernel.image->advice() +
                                                        ", or make it with --widen " + info.name);
}

}  // namespace cu2cl::runtime
