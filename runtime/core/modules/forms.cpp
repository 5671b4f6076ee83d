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

/// The forms that the device runs and `qualifies` holds for, the best first. An edited one comes before all others.
template <class Qualifies>
std::vector<const Form*> best_forms(const Program& program, const Device& device, Qualifies qualifies) {
    std::vector<const Form*> forms;
    for (const Form& form : program.forms()) {
        if (rank_of(form, device) && qualifies(form)) forms.push_back(&form);
    }
    std::ranges::stable_sort(forms, {},
                             [&](const Form* form) { return std::pair(!form->edited, rank_of(*form, device)); });
    return forms;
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
    if (const std::vector<const Form*> forms = forms_for(*this, device, kernel); !forms.empty()) return *forms.front();
    if (const Form* any = first_form_with(*this, kernel)) return *any;
    throw PortError(cu2clErrorInvalidDeviceFunction, "the module has no kernel " + std::string(kernel));
}

std::vector<const Form*> forms_for(const Program& program, const Device& device, std::string_view kernel) {
    return best_forms(program, device, [&](const Form& form) { return form.manifest.find_kernel(kernel) != nullptr; });
}

const Form* first_form_with(const Program& program, std::string_view kernel) {
    for (const Form& form : program.forms()) {
        if (form.manifest.find_kernel(kernel) != nullptr) return &form;
    }
    return nullptr;
}

std::string why_left_out(const Program& program, const Device& device, std::string_view kernel) {
    const std::vector<const Form*> forms =
        best_forms(program, device, [](const Form& form) { return !form.manifest.runs_on.empty(); });
    if (forms.empty()) return {};
    const Form* own = forms.front();
    for (const auto& [name, reason] : own->manifest.left_out) {
        if (name == kernel) return "the " + own->manifest.target + " form leaves it out: " + reason;
    }
    return {};
}

}  // namespace cu2cl::runtime
