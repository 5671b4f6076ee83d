#include "test_module.hpp"

#include <map>
#include <stdexcept>
#include <utility>

#include "base/checksum.hpp"

namespace cu2cl::test {
namespace {

constexpr const char* support_code = R"(
typedef struct { int tag; ulong data; } Tagged;
ulong convert(__global const ulong* table, ulong value, int from) {
    for (ulong n = table[0], row = 0; row < n; ++row) {
        __global const ulong* r = table + 1 + 3 * (from == 0 ? row : n + row);
        if (value - r[from] < r[1]) return value - r[from] + r[2 - from];
    }
    return table[0] == 0 ? value : 0;
}
#define LOAD(address) ((__global int*)(size_t)convert(table, address, 0))
#define STORE(pointer) convert(table, (size_t)(pointer), 2)
)";

struct Scalar {
    std::string name;
    std::string size;
};

Scalar scalar(const std::string& type) {
    const std::map<std::string, Scalar> scalars{{"int", {"i32", "4"}},   {"uint", {"u32", "4"}},
                                                {"long", {"i64", "8"}},  {"ulong", {"u64", "8"}},
                                                {"float", {"f32", "4"}}, {"char", {"i8", "1"}}};
    return scalars.at(type);
}

std::string parameter_json(const std::string& name, const Scalar& type) {
    return R"({"name": ")" + name + R"(", "size": )" + type.size + R"(, "type": ")" + type.name + R"("})";
}

std::string access_json(const std::string& access) {
    return R"("access": ")" + access + R"(", "const": )" + (access == "read" ? "true" : "false");
}

std::string pointer_type(const std::string& type, const std::string& access) {
    return (access == "read" ? "__global const " : "__global ") + type + "* ";
}

Argument pointer_at(const std::string& type, const std::string& name, const std::string& access,
                    const std::string& offset) {
    const std::string declared = pointer_type(type, access);
    const std::string place = R"("parameter": @, "offset": )" + offset;
    return {declared + name + "_base, long " + name + "_offset",
            declared + name + " = (" + declared + ")((__global char*)" + name + "_base + " + name + "_offset);\n", "",
            R"({"kind": "buffer", )" + place + R"(, "name": ")" + name + R"(", "element": ")" + scalar(type).name +
                R"(", )" + access_json(access) + R"(}, {"kind": "buffer_offset", )" + place + "}"};
}

void append_item(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

/// Module takes an initializer list, whose length is fixed at compile time; the last binding fills it up.
template <std::size_t... Index>
std::unique_ptr<Module> register_module(const std::vector<FormText>& texts, const std::vector<Binding>& bindings,
                                        std::index_sequence<Index...> /*indices*/) {
    if (bindings.size() > sizeof...(Index)) throw std::length_error("too many bindings for a test module");
    std::vector<EmbeddedForm> forms;
    forms.reserve(texts.size());
    for (const FormText& text : texts) forms.push_back({text.source.c_str(), text.manifest.c_str()});
    const std::initializer_list<Binding> list{bindings[std::min(Index, bindings.size() - 1)]...};
    return std::make_unique<Module>(EmbeddedModule{forms.data(), forms.size()}, list);
}

}  // namespace

Argument pointer(const std::string& type, const std::string& name, const std::string& access) {
    Argument argument = pointer_at(type, name, access, "0");
    argument.parameter = parameter_json(name, {"ptr", "8"});
    return argument;
}

Argument value(const std::string& type, const std::string& name) {
    return {type + " " + name, "", parameter_json(name, scalar(type)), R"({"kind": "value", "parameter": @})"};
}

Argument tagged_pointer(const std::string& name) {
    const Argument data = pointer_at("int", name + "_data", "read_write", "8");
    return {"Tagged " + name + ", " + data.declaration, data.prologue + "int " + name + "_tag = " + name + ".tag;\n",
            parameter_json(name, {"Tagged", "16"}), R"({"kind": "value", "parameter": @}, )" + data.manifest};
}

Argument variable(const std::string& type, const std::string& name, const std::string& access) {
    return {pointer_type(type, access) + name, "", "",
            R"({"kind": "variable", "variable": ")" + name + R"(", )" + access_json(access) + "}"};
}

Argument dynamic_shared() { return {"__local int* shared", "", "", R"({"kind": "dynamic_shared"})"}; }

Argument pointer_table(const std::string& access) {
    return {"__global const ulong* table", "", "", R"({"kind": "pointer_table", "access": ")" + access + R"("})"};
}

Argument log_buffer() { return {"__global uint* log", "", "", R"({"kind": "log"})"}; }

FormText make_form(const std::vector<Kernel>& kernels, const std::vector<Variable>& variables,
                   const std::string& target) {
    std::string source = support_code;
    std::string kernel_list;
    for (const Kernel& kernel : kernels) {
        std::string signature;
        std::string prologue = "int i = get_global_id(0);\n";
        std::string parameters;
        std::string arguments;
        int index = 0;
        for (const Argument& argument : kernel.arguments) {
            append_item(signature, argument.declaration);
            prologue += argument.prologue;
            std::string manifest = argument.manifest;
            for (std::size_t at = manifest.find('@'); at != std::string::npos; at = manifest.find('@')) {
                manifest.replace(at, 1, std::to_string(index));
            }
            append_item(arguments, manifest);
            if (argument.parameter.empty()) continue;
            append_item(parameters, argument.parameter);
            ++index;
        }
        source.append("__kernel void ").append(kernel.name).append("(").append(signature).append(") {\n");
        source.append(prologue).append(kernel.body).append("\n}\n");
        std::string entry = "{" + kernel.manifest + R"("name": ")" + kernel.name + R"(", "line": 7, "parameters": [)";
        append_item(kernel_list,
                    entry.append(parameters).append(R"(], "arguments": [)").append(arguments).append("]}"));
    }
    std::string variable_list;
    for (const Variable& known : variables) {
        append_item(variable_list, R"({"name": ")" + known.name + R"(", "size": )" + std::to_string(known.size) +
                                       R"(, "type": "u8", "pointer_offsets": )" + known.pointer_offsets + "}");
    }
    return {source, R"({"format": 1, "source": "test.cu", "target": ")" + target + R"(", "checksum": ")" +
                        checksum(source) + R"(", "variables": [)" + variable_list + R"(], "kernels": [)" + kernel_list +
                        "]}"};
}

TestModule::TestModule(const std::vector<Kernel>& kernels, const std::vector<Variable>& variables) {
    std::vector<Binding> bindings;
    bindings.reserve(kernels.size() + variables.size());
    for (const Kernel& kernel : kernels) bindings.push_back({kernel.name.c_str(), kernel.address});
    for (const Variable& known : variables) bindings.push_back({known.name.c_str(), known.address});
    module_ = register_module({make_form(kernels, variables)}, bindings, std::make_index_sequence<200>());
}

TestModule::TestModule(const std::vector<FormText>& forms, const Kernel& kernel)
    : module_(register_module(forms, {{kernel.name.c_str(), kernel.address}}, std::make_index_sequence<1>())) {}

}  // namespace cu2cl::test
