#include "writers/opencl/opencl.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analysis/needs.hpp"
#include "ir/builtins/support.hpp"
#include "ir/host_pointers.hpp"
#include "ir/uses.hpp"
#include "ir/walk.hpp"
#include "writers/opencl/spelling.hpp"
#include "writers/opencl/statements.hpp"

namespace cu2cl::writers {
namespace {

/// What only the kernels with doubles need stands in `#ifndef CU2CL_NO_DOUBLES`, so that a device without doubles can
/// build the others.
class DoublesGuard {
public:
    /// Guards nothing.
    DoublesGuard() = default;
    explicit DoublesGuard(std::set<std::string> needed_without_doubles) : plain_(std::move(needed_without_doubles)) {}

    /// Call before writing each definition.
    void before(CodeWriter& out, const std::string& name) {
        const bool is_guarded = plain_ && !plain_->contains(name);
        if (!is_guarded) return end(out);
        if (std::exchange(is_open_, true)) return;
        out.blank_line();
        out.unbroken_line("#ifndef CU2CL_NO_DOUBLES");
    }

    void end(CodeWriter& out) {
        if (!std::exchange(is_open_, false)) return;
        out.blank_line();
        out.unbroken_line("#endif");
        out.blank_line();
    }

private:
    std::optional<std::set<std::string>> plain_;
    bool is_open_ = false;
};

void write_constants(CodeWriter& out, const ir::Module& module, const ir::Uses& uses) {
    for (const ir::Constant& constant : module.constants) {
        if (constant.enumeration != 0 || !uses.prints(constant)) continue;
        out.leading(constant.trivia);
        out.unbroken_line("#define " + constant.name + " " + spell_term(constant.value), constant.trivia.trailing);
    }
    for (const int enumeration : uses.enumerations) {
        out.blank_line();
        out.line("enum {");
        out.indent(1);
        for (const ir::Constant& constant : module.constants) {
            if (constant.enumeration != enumeration) continue;
            out.leading(constant.trivia);
            out.line(constant.name + " = " + spell(constant.value) + ",", constant.trivia.trailing);
        }
        out.indent(-1);
        out.line("};");
    }
}

void write_record(CodeWriter& out, const ir::Record& record, bool is_declared) {
    std::string head = record.is_union ? "union" : "struct";
    if (record.may_alias) head += " CU2CL_MAY_ALIAS";
    if (record.is_packed) head += " __attribute__((packed))";
    if (record.is_overaligned) head += fmt::format(" __attribute__((aligned({})))", record.alignment);
    out.blank_line();
    out.leading(record.trivia);
    out.line(is_declared ? head + " " + record.name + " {" : "typedef " + head + " {");
    out.indent(1);
    const bool has_wide_pointers = record.is_parameter && ir::host_pointer_bytes() == 8;
    bool follows_pointer = false;
    for (const auto& field : record.fields) {
        const bool is_pointer = ir::innermost(field->type)->is_pointer();
        const bool is_wide =
            has_wide_pointers && !record.is_packed && (is_pointer || (follows_pointer && field->offset % 8 == 0));
        out.leading(field->trivia);
        out.line(spell_declaration(*field->type, field->name) + (is_wide ? " CU2CL_WIDE;" : ";"),
                 field->trivia.trailing);
        follows_pointer = is_pointer;
        if (!has_wide_pointers || !is_pointer || !field->type->is_array()) continue;
        // The entry sets each pointer, so only the array's size must be the host's.
        out.unbroken_line("#if __SIZEOF_POINTER__ == 4");
        out.line(fmt::format("uint {}_padding[{}];", field->name, size_of(*field->type) / 8));
        out.unbroken_line("#endif");
    }
    out.indent(-1);
    out.line(is_declared ? "};" : "} " + record.name + ";");

    // OpenCL leaves the sizes of these to the device.
    const auto has = [&](bool (*matches)(const ir::Type&)) {
        return std::ranges::any_of(record.fields,
                                   [&](const auto& field) { return ir::contains(*field->type, matches); });
    };
    const bool has_pointers = has([](const ir::Type& type) { return type.is_pointer(); });
    const bool has_bools = has([](const ir::Type& type) { return type.is(ir::Scalar::Bool); });
    if (has_pointers ? record.is_parameter : has_bools)
        out.line(fmt::format("CU2CL_EXPECT_SIZE({}, {});", record.name, record.size));
    out.blank_line();
}

void write_types(CodeWriter& out, const ir::Uses& uses, DoublesGuard& guard) {
    for (const auto& [record, alias] : uses.types) {
        if (!uses.forward.contains(record)) continue;
        out.line(fmt::format("typedef {0} {1} {1};", record->is_union ? "union" : "struct", record->name));
    }
    for (const ir::TypeRef& type : uses.punned) {
        guard.before(out, aliased_name(*type));
        out.line(fmt::format("typedef {} CU2CL_MAY_ALIAS {};", ir::word_for(*type), aliased_name(*type)));
    }
    out.blank_line();
    for (const auto& [record, alias] : uses.types) {
        guard.before(out, record ? record->name : alias->name);
        if (record) {
            write_record(out, *record, uses.forward.contains(record));
        } else {
            out.leading(alias->trivia);
            const std::string declarator = (alias->may_alias ? "CU2CL_MAY_ALIAS " : "") + alias->name;
            out.line("typedef " + spell_declaration(*alias->type, declarator) + ";", alias->trivia.trailing);
        }
    }
}

void write_functions(CodeWriter& out, const std::vector<ir::Function*>& functions, DoublesGuard guard = {}) {
    for (const ir::Function* function : functions) {
        guard.before(out, function->name);
        out.blank_line();
        write_function(out, *function);
    }
    guard.end(out);
}

/// Everything but the support code.
std::string own_code(const ir::Module& module, const std::vector<ir::Function*>& functions, const ir::Uses& uses,
                     DoublesGuard guard = {}) {
    CodeWriter out;
    write_constants(out, module, uses);
    out.blank_line();
    write_types(out, uses, guard);
    for (const ir::Variable* table : uses.tables) {
        guard.before(out, table->name);
        out.blank_line();
        out.leading(table->trivia);
        out.line(spell_variable(*table, table->initializer) + ";", table->trivia.trailing);
    }
    write_functions(out, functions, guard);
    return out.text();
}

DoublesGuard guard_for(const ir::Module& module) {
    std::set<std::string> plain;
    std::size_t plain_kernels = 0;
    for (const ir::Kernel& kernel : module.kernels) {
        if (analysis::needs_of(kernel).doubles) continue;
        ++plain_kernels;
        const std::vector<ir::Function*> functions = ir::call_tree(kernel.entry);
        const ir::Uses uses = ir::uses_of(functions);
        for (const ir::Function* function : functions) plain.insert(function->name);
        for (const auto& [record, alias] : uses.types) plain.insert(record ? record->name : alias->name);
        for (const ir::TypeRef& type : uses.punned) plain.insert(aliased_name(*type));
        for (const ir::Variable* table : uses.tables) plain.insert(table->name);
        for (const ir::Snippet& snippet : builtins::support_for(own_code(module, functions, uses), module.snippets)) {
            plain.insert(snippet.name);
        }
    }
    const bool is_mixed = plain_kernels != 0 && plain_kernels != module.kernels.size();
    return is_mixed ? DoublesGuard(std::move(plain)) : DoublesGuard();
}

std::string opencl_source(const ir::Module& module) {
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    const ir::Uses uses = ir::uses_of(functions);
    DoublesGuard guard = guard_for(module);
    const std::string code = own_code(module, functions, uses, guard);
    // The macros for a launch come first, since other support code must see them.
    const bool has_variants = !module.kernels.empty() && module.kernels[0].form.number != 0;
    const std::string first = has_variants ? "CU2CL_BUILDS " + attribute_of(*module.kernels[0].entry) + " " : "";
    const std::vector<ir::Snippet> support = builtins::support_for(first + code, module.snippets);

    CodeWriter out;
    out.line(fmt::format("// Translated from {} by cu2cl. You may edit it: cu2cl keeps an edited file.",
                         module.source_name));
    if (!module.fuses_multiply_add) out.unbroken_line("#pragma OPENCL FP_CONTRACT OFF", "// nvcc -fmad=false");
    out.leading({true, module.banner, {}});
    out.blank_line();
    if (uses.has_doubles || std::ranges::any_of(support, [](const auto& one) { return one.traits.uses_doubles; })) {
        guard.before(out, "cl_khr_fp64");
        out.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    }
    // Before the user's macros, which must not reach into it.
    for (const ir::Snippet& snippet : support) {
        guard.before(out, snippet.name);
        out.blank_line();
        out.unbroken_line(snippet.text);
    }
    guard.end(out);
    out.blank_line();
    return out.text() + code;
}

class OpenClWriter : public Writer {
public:
    std::string extension() const override { return ".cl"; }
    std::string source(const ir::Module& module) const override { return opencl_source(module); }
    std::string listing(const ir::Module& module) const override {
        const std::vector<ir::Function*> functions = ir::reachable_functions(module);
        return own_code(module, functions, ir::uses_of(functions));
    }
    std::string spelling(const ir::Expr& expr) const override { return spell(expr); }
};

}  // namespace

const Writer& opencl() {
    static const OpenClWriter writer;
    return writer;
}

}  // namespace cu2cl::writers
