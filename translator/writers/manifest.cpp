#include "writers/manifest.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <filesystem>

#include "analysis/needs.hpp"
#include "support/text.hpp"

namespace cu2cl::writers {
namespace {

using Json = nlohmann::ordered_json;
using Kind = ir::Argument::Kind;

bool holds_address(const ir::Type& type) { return type.is_pointer() || type.is(ir::Type::Kind::Address); }

void add_pointer_offsets(const ir::Type& type, std::uint64_t offset, Json& offsets) {
    if (holds_address(type)) return offsets.push_back(offset);
    if (!ir::contains_pointers(type)) return;
    for (std::uint64_t i = 0; type.is_array() && i < type.count; ++i) {
        add_pointer_offsets(*type.element, offset + i * size_of(*type.element), offsets);
    }
    if (!type.is_record()) return;
    for (const auto& field : type.record->fields) add_pointer_offsets(*field->type, offset + field->offset, offsets);
}

const char* name_of(ir::Access access) {
    if (access.writes) return access.reads ? "read_write" : "write";
    return access.reads ? "read" : "none";
}

std::vector<std::string> names_of(const analysis::Needs& needs, const ir::Kernel& kernel) {
    std::vector<std::string> names;
    if (needs.doubles) names.emplace_back("fp64");
    if (needs.int64_atomics) names.emplace_back("int64_atomics");
    if (needs.pointer_differences) names.emplace_back("pointer_differences");
    if (kernel.needs_nvidia) names.emplace_back("nvidia_form");
    if (kernel.has_irregular_loops) names.emplace_back("irregular_loops");
    if (!kernel.has_plain_barriers) names.emplace_back("general_barriers");
    return names;
}

class Describer {
public:
    Json variable(const ir::Variable& symbol) {
        Json out{{"name", symbol.host_name}, {"size", size_of(*symbol.type)}};
        describe(out, "type", *ir::innermost(symbol.type));
        add_pointer_offsets(*symbol.type, 0, out["pointer_offsets"] = Json::array());
        if (symbol.is_managed) out["managed"] = true;
        if (!symbol.initial_value) return out;
        Json& initial = out["initial"] = {{"bytes", fmt::format("{:02x}", fmt::join(symbol.initial_value->bytes, ""))}};
        for (const auto& [offset, target, addend] : symbol.initial_value->pointers)
            initial["pointers"].push_back({{"offset", offset}, {"variable", target->host_name}, {"addend", addend}});
        return out;
    }

    Json kernel(const ir::Kernel& kernel) {
        const Location& where = kernel.body->where;
        Json out{{"name", kernel.name},
                 {"cuda_name", kernel.cuda_name},
                 {"file", std::filesystem::path(where.file->name).filename().string()},
                 {"line", where.line()},
                 {"entry", kernel.entry->name},
                 {"parameters", Json::array()},
                 {"arguments", Json::array()}};
        for (const ir::Variable& parameter : kernel.parameters) {
            Json& entry =
                out["parameters"].emplace_back(Json{{"name", parameter.name}, {"size", size_of(*parameter.type)}});
            entry["type"] = type_name(*parameter.type);
        }
        for (const ir::Argument& one : kernel.arguments) out["arguments"].push_back(argument(kernel, one));
        std::uint64_t static_shared_bytes = kernel.static_shared_bytes;
        for (const ir::Argument& one : kernel.arguments) {
            if (one.kind == Kind::Local) static_shared_bytes += size_of(*one.variable->type);
        }
        out["static_shared_bytes"] = static_shared_bytes;
        out["max_threads"] = kernel.max_threads;
        const analysis::Needs needs = analysis::needs_of(kernel);
        out["needs"] = names_of(needs, kernel);
        out["uses_atomics"] = needs.atomics;
        if (kernel.form.loop_axes != 0) out["loop_axes"] = kernel.form.loop_axes;
        if (kernel.form.max_block[0] != 0) out["max_block"] = kernel.form.max_block;
        if (kernel.form.has_distinct_buffers) out["distinct_buffers"] = true;
        if (kernel.form.loops_over_block) out["loops_over_block"] = true;
        if (kernel.form.number != 0) out["number"] = kernel.form.number;
        return out;
    }

    Json types = Json::object();

private:
    Json argument(const ir::Kernel& kernel, const ir::Argument& argument) {
        const auto found =
            std::ranges::find(kernel.variable_access, argument.variable, [](const auto& one) { return one.first; });
        const ir::Access access = found == kernel.variable_access.end() ? ir::Access{true, true} : found->second;
        switch (argument.kind) {
        case Kind::Value: return {{"kind", "value"}, {"parameter", argument.index}};
        case Kind::ValueBuffer: return {{"kind", "value_buffer"}, {"parameter", argument.index}};
        case Kind::LaunchSize:
            return {{"kind", argument.query == ir::Query::LocalSize    ? "block_size"
                             : argument.query == ir::Query::GroupCount ? "grid_size"
                                                                       : "global_size"},
                    {"axis", argument.index}};
        case Kind::Variable:
            return {{"kind", "variable"},
                    {"variable", argument.variable->host_name},
                    {"access", name_of(access)},
                    {"const", argument.variable->storage == ir::Storage::ConstantSymbol}};
        case Kind::DynamicShared: return {{"kind", "dynamic_shared"}};
        case Kind::Local: return {{"kind", "local"}, {"size", size_of(*argument.variable->type)}};
        case Kind::PointerTable: return {{"kind", "pointer_table"}, {"access", name_of({true, access.writes})}};
        case Kind::Log: return {{"kind", "log"}};
        default: break;
        }
        const ir::PointerArgument& pointer = kernel.pointers.at(argument.index);
        Json out{{"kind", argument.kind == Kind::Buffer ? "buffer" : "buffer_offset"},
                 {"parameter", pointer.parameter},
                 {"offset", pointer.offset}};
        if (argument.kind == Kind::BufferOffset) return out;
        const ir::Type& element = *ir::innermost(pointer.type->element);
        out["name"] = pointer.path;
        describe(out, "element", element);
        out["access"] = name_of(pointer.access);
        out["const"] = element.is_const && !pointer.access.writes;
        return out;
    }

    void describe(Json& out, const char* key, const ir::Type& type) {
        out[key] = type_name(type);
        std::string stars;
        const ir::Type* pointee = &type;
        for (; holds_address(*pointee); pointee = ir::innermost(pointee->element).get()) stars += '*';
        if (!stars.empty() && !pointee->is_void()) out["points_to"] = type_name(*pointee) + stars.substr(1);
    }

    std::string type_name(const ir::Type& type) {
        static constexpr std::array scalars{"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
        if (holds_address(type)) return "ptr";
        if (type.is_void()) return "u8";
        std::string scalar = scalars.at(static_cast<std::size_t>(type.scalar));
        if (type.is(ir::Type::Kind::Scalar)) return scalar;

        // Records that are not printed have not been given unique names.
        std::string name = ir::word_for(type);
        for (int i = 2; records_.emplace(name, type.record).first->second != type.record; ++i) {
            name = ir::word_for(type) + "_" + std::to_string(i);
        }
        if (types.contains(name)) return name;
        types[name] = {{"size", size_of(type)}};
        Json fields = Json::array();
        for (std::uint64_t i = 0; !type.is_record() && i < type.count; ++i) {
            fields.push_back({{"name", std::string(1, "xyzw"[i])},
                              {"offset", i * size_of(type) / type.count},
                              {"type", scalar},
                              {"count", 1}});
        }
        for (std::size_t i = 0; type.is_record() && i < type.record->fields.size(); ++i) {
            const ir::Field& field = *type.record->fields[i];
            if (field.is_padding) continue;
            const ir::Type& element = *ir::innermost(field.type);
            Json entry{{"name", field.name}, {"offset", field.offset}};
            describe(entry, "type", element);
            entry["count"] = size_of(*field.type) / size_of(element);
            fields.push_back(std::move(entry));
        }
        types[name]["fields"] = std::move(fields);
        return name;
    }

    std::map<std::string, const ir::Record*> records_;
};

/// What a .cl file must agree with.
Json interface_of(const std::string& manifest_text) {
    const Json all = Json::parse(manifest_text, nullptr, false);
    if (!all.is_object() || !all.contains("kernels")) return {};
    Json kernels = Json::object();
    for (Json kernel : all["kernels"]) {
        for (Json& argument : kernel["arguments"]) {
            for (const char* key : {"access", "const", "name"}) argument.erase(key);
        }
        for (Json& parameter : kernel["parameters"]) parameter.erase("name");
        kernels[kernel["entry"].dump()] = {kernel["parameters"], kernel["arguments"]};
    }
    return {all.value("types", Json()), kernels};
}

}  // namespace

std::string manifest(const ir::Module& module, const std::string& source, const TargetInfo& target,
                     const std::vector<passes::LeftOut>& left_out) {
    Describer describer;
    Json variables = Json::array();
    for (const ir::Variable* symbol : module.symbols) variables.push_back(describer.variable(*symbol));
    Json kernels = Json::array();
    for (const ir::Kernel& kernel : module.kernels) kernels.push_back(describer.kernel(kernel));
    const bool has_initial_values = std::ranges::any_of(
        module.symbols, [](const ir::Variable* symbol) { return symbol->initial_value.has_value(); });
    Json all{{"format", has_initial_values ? 2 : 1},
             {"target", target.name},
             {"runs_on", target.runs_on},
             {"opencl_c", target.opencl_c},
             {"architecture", module.architecture},
             {"source", module.source_name},
             {"checksum", checksum(source)},
             {"types", describer.types},
             {"variables", variables},
             {"kernels", kernels}};
    if (module.allows_fast_math) all["fast_math"] = true;
    for (const passes::LeftOut& one : left_out)
        all["left_out"].push_back({{"name", one.kernel}, {"reason", one.reason}});
    return all.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool same_interface(const std::string& manifest_a, const std::string& manifest_b) {
    try {
        return nlohmann::json(interface_of(manifest_a)) == nlohmann::json(interface_of(manifest_b));
    } catch (const Json::exception&) {
        return false;
    }
}

std::optional<std::string> recorded_checksum(const std::string& manifest_text) {
    const Json all = Json::parse(manifest_text, nullptr, false);
    if (!all.is_object() || !all.contains("checksum") || !all["checksum"].is_string()) return {};
    return all["checksum"].get<std::string>();
}

}  // namespace cu2cl::writers
