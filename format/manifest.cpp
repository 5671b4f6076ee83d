#include "format/manifest.hpp"

#include <algorithm>
#include <tuple>

namespace cu2cl::format {
namespace {

template <class Item, class Key, class Wanted>
const Item* find_by(const std::vector<Item>& items, Key Item::* key, const Wanted& wanted) {
    const auto found = std::ranges::find(items, wanted, key);
    return found == items.end() ? nullptr : &*found;
}

auto interface_of(const FieldInfo& field) {
    return std::tie(field.name, field.offset, field.type, field.count, field.points_to);
}

auto interface_of(const ParameterInfo& parameter) { return std::tie(parameter.size, parameter.type); }

/// A buffer is known by its place and its elements, and a variable by its name.
auto interface_of(const ArgumentInfo& argument) {
    const bool is_variable = argument.kind == ArgumentKind::variable;
    return std::tuple(argument.kind, argument.parameter, argument.offset,
                      is_variable ? argument.name : argument.element, is_variable ? "" : argument.points_to);
}

template <class Item>
bool agree(const std::vector<Item>& a, const std::vector<Item>& b) {
    return std::ranges::equal(a, b, [](const Item& x, const Item& y) { return interface_of(x) == interface_of(y); });
}

/// A kept file keeps its manifest too, so the arguments that only serve its schedule need not agree.
std::vector<ArgumentInfo> program_arguments(const KernelInfo& kernel) {
    std::vector<ArgumentInfo> arguments = kernel.arguments;
    std::erase_if(arguments, [](const ArgumentInfo& one) {
        return one.is_launch_size() || one.kind == ArgumentKind::local || one.kind == ArgumentKind::log ||
               one.kind == ArgumentKind::residents;
    });
    return arguments;
}

bool has_interface_of(const Manifest& manifest, const Manifest& other) {
    const auto has_type = [&](const TypeInfo& wanted) {
        const TypeInfo* type = manifest.find_type(wanted.name);
        return type != nullptr && type->size == wanted.size && agree(type->fields, wanted.fields);
    };
    const auto has_kernel = [&](const KernelInfo& wanted) {
        const KernelInfo* kernel = manifest.find_kernel(wanted.name);
        return kernel != nullptr && agree(kernel->parameters, wanted.parameters) &&
               agree(program_arguments(*kernel), program_arguments(wanted));
    };
    return std::ranges::all_of(other.types, has_type) && std::ranges::all_of(other.kernels, has_kernel);
}

}  // namespace

bool KernelInfo::answers_to(std::string_view wanted) const {
    return wanted == name || wanted == cuda_name || cuda_name.ends_with("::" + std::string(wanted));
}

const ArgumentInfo* KernelInfo::find(ArgumentKind kind) const { return find_by(arguments, &ArgumentInfo::kind, kind); }

const TypeInfo* Manifest::find_type(std::string_view name) const { return find_by(types, &TypeInfo::name, name); }

const KernelInfo* Manifest::find_kernel(std::string_view name) const {
    return find_by(kernels, &KernelInfo::name, name);
}

bool same_interface(std::string_view manifest_a, std::string_view manifest_b) {
    try {
        const Manifest a = parse_manifest(manifest_a);
        const Manifest b = parse_manifest(manifest_b);
        return has_interface_of(a, b) && has_interface_of(b, a);
    } catch (const UsageError&) {
        return false;
    }
}

}  // namespace cu2cl::format
