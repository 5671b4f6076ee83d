#include <cu2cl/internal/error.hpp>
#include <cu2cl/internal/manifest.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cinttypes>
#include <cstdio>

namespace cu2cl::runtime {
namespace {

using Json = nlohmann::json;

constexpr std::size_t newest_format = 2;
constexpr std::size_t pointer_size = sizeof(std::uint64_t);

[[noreturn]] void reject(const std::string& cause) {
    throw PortError(cu2clErrorInvalidKernelImage, "a module's manifest is damaged: " + cause);
}

/// The library would turn a negative number into a huge one.
std::size_t natural(const Json& value) {
    if (!value.is_number_unsigned()) reject("a size, an offset or an index is not a natural number");
    return value.get<std::size_t>();
}

std::size_t natural_or(const Json& object, const char* key, std::size_t otherwise) {
    return object.contains(key) ? natural(object.at(key)) : otherwise;
}

/// The members of an array or object that may be left out.
const Json& members(const Json& object, const char* key) {
    static const Json& none = *new Json(Json::array());
    return object.contains(key) ? object.at(key) : none;
}

/// `names` are in the order of the enumerators.
template <class Enum>
Enum enumerator(const std::string& name, std::initializer_list<std::string_view> names) {
    const auto* found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) reject("'" + name + "' is no kind of argument or access");
    return static_cast<Enum>(found - names.begin());
}

bool holds_pointer(std::size_t size, std::size_t offset) {
    return size >= pointer_size && offset <= size - pointer_size;
}

TypeInfo parse_type(const Json& json) {
    TypeInfo type{natural(json.at("size")), {}};
    for (const Json& field : members(json, "fields")) {
        type.fields.push_back({field.at("name"), natural(field.at("offset")), field.at("type"),
                               natural_or(field, "count", 1), field.value("points_to", "")});
        if (type.fields.back().offset > type.size) reject("field " + type.fields.back().name + " is outside its type");
    }
    return type;
}

InitialValue parse_initial(const Json& json, const VariableInfo& variable) {
    InitialValue initial;
    const std::string digits = json.at("bytes");
    for (std::size_t at = 0; at < digits.size(); at += 2) {
        std::uint8_t byte = 0;
        const char* end = digits.data() + at + 2;
        if (at + 2 > digits.size() || std::from_chars(&digits[at], end, byte, 16).ptr != end)
            reject("the bytes of variable " + variable.name + " are not hexadecimal");
        initial.bytes.push_back(std::byte{byte});
    }
    if (initial.bytes.size() > variable.size) reject("variable " + variable.name + " has too many bytes");
    for (const Json& pointer : members(json, "pointers")) {
        const std::size_t offset = natural(pointer.at("offset"));
        if (!holds_pointer(variable.size, offset)) reject("a pointer is outside variable " + variable.name);
        initial.pointers.push_back({offset, pointer.at("variable"), pointer.at("addend")});
    }
    return initial;
}

void check_initial_pointers(const Manifest& manifest) {
    for (const VariableInfo& variable : manifest.variables) {
        if (!variable.initial) continue;
        for (const InitialValue::Pointer& pointer : variable.initial->pointers) {
            if (std::ranges::count(manifest.variables, pointer.variable, &VariableInfo::name) == 0)
                reject(variable.name + " points to the unknown variable " + pointer.variable);
        }
    }
}

VariableInfo parse_variable(const Json& json) {
    VariableInfo variable{
        json.at("name"), natural(json.at("size")), json.value("type", "u8"), {}, json.value("points_to", "")};
    variable.managed = json.value("managed", false);
    if (json.contains("initial")) variable.initial = parse_initial(json.at("initial"), variable);
    for (const Json& offset : members(json, "pointer_offsets")) {
        variable.pointer_offsets.push_back(natural(offset));
        if (!holds_pointer(variable.size, natural(offset))) reject("a pointer is outside variable " + variable.name);
    }
    return variable;
}

ArgumentInfo parse_argument(const Json& json, const KernelInfo& kernel, const Manifest& manifest) {
    using enum ArgumentKind;
    ArgumentInfo argument;
    argument.kind = enumerator<ArgumentKind>(
        json.at("kind"), {"value", "buffer", "buffer_offset", "variable", "dynamic_shared", "local", "pointer_table",
                          "log", "value_buffer", "block_size", "grid_size", "global_size"});
    argument.name = json.value("name", "");
    argument.element = json.value("element", "");
    argument.points_to = json.value("points_to", "");
    argument.is_const = json.value("const", false);
    if (argument.kind == buffer || argument.kind == variable || argument.kind == pointer_table) {
        argument.access =
            enumerator<Access>(json.value("access", "read_write"), {"none", "read", "write", "read_write"});
    }
    const bool is_whole = argument.kind == value || argument.kind == value_buffer;
    if (is_whole || argument.kind == buffer || argument.kind == buffer_offset) {
        argument.parameter = natural(json.at("parameter"));
        argument.offset = natural_or(json, "offset", 0);
        if (argument.parameter >= kernel.parameters.size() ||
            (!is_whole && !holds_pointer(kernel.parameters[argument.parameter].size, argument.offset))) {
            reject("an argument of " + kernel.name + " is outside its parameters");
        }
        if (argument.name.empty()) argument.name = kernel.parameters[argument.parameter].name;
    } else if (argument.kind == variable) {
        argument.name = json.at("variable");
        const auto found = std::find_if(manifest.variables.begin(), manifest.variables.end(),
                                        [&](const VariableInfo& known) { return known.name == argument.name; });
        if (found == manifest.variables.end()) reject(kernel.name + " uses the unknown variable " + argument.name);
        argument.variable = static_cast<std::size_t>(found - manifest.variables.begin());
        argument.element = found->type;
        argument.points_to = found->points_to;
    } else if (argument.kind == local) {
        argument.size = natural(json.at("size"));
    } else if (argument.is_launch_size()) {
        argument.axis = natural(json.at("axis"));
        if (argument.axis > 2) reject("an argument of " + kernel.name + " names no axis");
    }
    return argument;
}

KernelInfo parse_kernel(const Json& json, const Manifest& manifest) {
    KernelInfo kernel;
    kernel.name = json.at("name");
    kernel.cuda_name = json.value("cuda_name", kernel.name);
    kernel.file = json.value("file", manifest.source);
    kernel.line = static_cast<unsigned>(natural_or(json, "line", 0));
    kernel.entry = json.value("entry", kernel.name);
    kernel.static_shared_bytes = natural_or(json, "static_shared_bytes", 0);
    kernel.max_threads = static_cast<unsigned>(natural_or(json, "max_threads", 0));
    kernel.uses_atomics = json.value("uses_atomics", false);
    kernel.loop_axes = natural_or(json, "loop_axes", 0);
    kernel.distinct_buffers = json.value("distinct_buffers", false);
    kernel.loops_over_block = json.value("loops_over_block", false);
    kernel.number = natural_or(json, "number", 0);
    for (std::size_t axis = 0; axis < 3 && json.contains("max_block"); ++axis) {
        kernel.max_block[axis] = natural(json.at("max_block").at(axis));
    }
    for (const Json& need : members(json, "needs")) kernel.needs.push_back(need);
    for (const Json& parameter : members(json, "parameters")) {
        kernel.parameters.push_back(
            {parameter.value("name", ""), natural(parameter.at("size")), parameter.value("type", "")});
    }
    for (const Json& argument : members(json, "arguments")) {
        kernel.arguments.push_back(parse_argument(argument, kernel, manifest));
    }
    return kernel;
}

Manifest parse(const Json& json) {
    if (const std::size_t format = natural(json.at("format")); format < 1 || format > newest_format) {
        throw PortError(cu2clErrorInvalidKernelImage, "a module has format " + std::to_string(format) +
                                                          ", and this version of cu2cl reads only formats up to " +
                                                          std::to_string(newest_format));
    }
    Manifest manifest;
    manifest.target = json.value("target", "portable");
    manifest.source = json.value("source", "");
    manifest.checksum = json.value("checksum", "");
    manifest.fast_math = json.value("fast_math", false);
    manifest.architecture = json.value("architecture", lowest_architecture);
    for (const auto& type : members(json, "types").items()) manifest.types[type.key()] = parse_type(type.value());
    for (const Json& variable : members(json, "variables")) manifest.variables.push_back(parse_variable(variable));
    check_initial_pointers(manifest);
    for (const Json& kernel : json.at("kernels")) manifest.kernels.push_back(parse_kernel(kernel, manifest));
    return manifest;
}

}  // namespace

bool KernelInfo::answers_to(std::string_view wanted) const {
    return wanted == name || wanted == cuda_name || cuda_name.ends_with("::" + std::string(wanted));
}

const ArgumentInfo* KernelInfo::find(ArgumentKind kind) const {
    for (const ArgumentInfo& argument : arguments) {
        if (argument.kind == kind) return &argument;
    }
    return nullptr;
}

const KernelInfo* Manifest::find_kernel(std::string_view name) const {
    for (const KernelInfo& kernel : kernels) {
        if (kernel.name == name) return &kernel;
    }
    return nullptr;
}

Manifest parse_manifest(std::string_view json) {
    try {
        return parse(Json::parse(json));
    } catch (const Json::exception& error) {
        reject(error.what());
    }
}

std::string source_checksum(std::string_view source) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : source) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    std::array<char, 17> text{};
    std::snprintf(text.data(), text.size(), "%016" PRIx64, hash);
    return text.data();
}

}  // namespace cu2cl::runtime
