#include "core/modules/forms.hpp"

#include <cu2cl/internal/lock.hpp>

#include <algorithm>
#include <limits>
#include <optional>

#include "base/checksum.hpp"
#include "base/errors.hpp"
#include "base/system/environment.hpp"
#include "core/modules/kernels.hpp"

namespace cu2cl::runtime {
namespace {

Manifest parse(std::string_view text) {
    try {
        return format::parse_manifest(text);
    } catch (const UsageError& error) {
        throw PortError(cu2clErrorInvalidKernelImage, error.what());
    }
}

/// The lower, the better the form suits the device. Nothing if the device does not run it.
std::optional<std::size_t> rank_of(const Form& form, const Device& device) {
    const auto& classes = form.manifest.runs_on;
    if (classes.empty()) return std::numeric_limits<std::size_t>::max();
    const auto found = std::ranges::find(classes, device.traits.device_class);
    if (found == classes.end() || system::environment("CU2CL_PORTABLE") == "1") return std::nullopt;
    return static_cast<std::size_t>(found - classes.begin());
}

/// Among the forms that the device runs and `qualifies` holds for, or null. An edited one comes before all others.
template <class Qualifies>
const Form* best_form(const Program& program, const Device& device, Qualifies qualifies) {
    const auto order = [&](const Form& form) { return std::pair(!form.edited, rank_of(form, device)); };
    const Form* best = nullptr;
    for (const Form& form : program.forms()) {
        if (rank_of(form, device) && qualifies(form) && (best == nullptr || order(form) < order(*best))) best = &form;
    }
    return best;
}

}  // namespace

Form::Form(std::string form_source, std::string form_manifest)
    : source(std::move(form_source)),
      manifest_text(std::move(form_manifest)),
      manifest(parse(manifest_text)),
      edited(checksum(source) != manifest.checksum) {
    if (!edited) return;
    for (KernelInfo& kernel : manifest.kernels) {
        kernel.number = 0;
        for (ArgumentInfo& argument : kernel.arguments) {
            if (argument.kind == ArgumentKind::buffer || argument.kind == ArgumentKind::variable) {
                argument.access = argument.is_const ? Access::read : Access::read_write;
            } else if (argument.kind == ArgumentKind::pointer_table) {
                argument.access = Access::read_write;
            }
        }
    }
}

Program::Program(std::vector<Form> forms) : forms_(std::move(forms)), builds_(std::make_unique<Builds>()) {}

Program::~Program() {
    const std::scoped_lock lock(runtime_mutex());
    builds_.reset();
}

const Form& Program::form_for(const Device& device, std::string_view kernel) const {
    const auto has_kernel = [&](const Form& form) { return form.manifest.find_kernel(kernel) != nullptr; };
    if (const Form* best = best_form(*this, device, has_kernel)) return *best;
    if (const Form* any = first_form_with(*this, kernel)) return *any;
    throw PortError(cu2clErrorInvalidDeviceFunction, "the module has no kernel " + std::string(kernel));
}

const Form* first_form_with(const Program& program, std::string_view kernel) {
    for (const Form& form : program.forms()) {
        if (form.manifest.find_kernel(kernel) != nullptr) return &form;
    }
    return nullptr;
}

std::string why_left_out(const Program& program, const Device& device, std::string_view kernel) {
    const Form* own = best_form(program, device, [](const Form& form) { return !form.manifest.runs_on.empty(); });
    if (own == nullptr) return {};
    for (const auto& [name, reason] : own->manifest.left_out) {
        if (name == kernel) return "the " + own->manifest.target + " form leaves it out: " + reason;
    }
    return {};
}

}  // namespace cu2cl::runtime
