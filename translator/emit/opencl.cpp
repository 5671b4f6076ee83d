#include "emit/opencl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "builtins/support.hpp"
#include "emit/spelling.hpp"
#include "emit/statements.hpp"
#include "ir/uses.hpp"
#include "ir/walk.hpp"
#include "support/text.hpp"

namespace cu2cl::emit {
namespace {

bool names_doubles(const ir::Snippet& snippet) {
    return std::ranges::any_of(words_in(snippet.text),
                               [](const std::string& word) { return word.starts_with("double"); });
}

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
    if (record.is_packed) head += " __attribute__((packed))";
    if (record.is_overaligned) head += fmt::format(" __attribute__((aligned({})))", record.alignment);
    out.blank_line();
    out.leading(record.trivia);
    out.line(is_declared ? head + " " + record.name + " {" : "typedef " + head + " {");
    out.indent(1);
    bool follows_pointer = false;
    for (const auto& field : record.fields) {
        const bool is_pointer = ir::innermost(field->type)->is_pointer();
        const bool is_wide =
            record.is_parameter && !record.is_packed && (is_pointer || (follows_pointer && field->offset % 8 == 0));
        out.leading(field->trivia);
        out.line(spell_declaration(*field->type, field->name) + (is_wide ? " CU2CL_WIDE;" : ";"),
                 field->trivia.trailing);
        follows_pointer = is_pointer;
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

void write_types(CodeWriter& out, const ir::Uses& uses) {
    for (const auto& [record, alias] : uses.types) {
        if (!uses.forward.contains(record)) continue;
        out.line(fmt::format("typedef {0} {1} {1};", record->is_union ? "union" : "struct", record->name));
    }
    if (!uses.punned.empty()) out.line("// For memory that is also used as another type.");
    for (const ir::TypeRef& type : uses.punned) {
        out.line(fmt::format("typedef {} __attribute__((may_alias)) {};", ir::word_for(*type), aliased_name(*type)));
    }
    out.blank_line();
    for (const auto& [record, alias] : uses.types) {
        if (record) {
            write_record(out, *record, uses.forward.contains(record));
        } else {
            out.leading(alias->trivia);
            out.line("typedef " + spell_declaration(*alias->type, alias->name) + ";", alias->trivia.trailing);
        }
    }
}

void write_functions(CodeWriter& out, const std::vector<ir::Function*>& functions) {
    for (const ir::Function* function : functions) {
        out.blank_line();
        write_function(out, *function);
    }
}

/// Everything but the support code.
std::string own_code(const ir::Module& module, const std::vector<ir::Function*>& functions, const ir::Uses& uses) {
    CodeWriter out;
    write_constants(out, module, uses);
    out.blank_line();
    write_types(out, uses);
    for (const ir::Variable* table : uses.tables) {
        out.blank_line();
        out.leading(table->trivia);
        out.line(spell_variable(*table, table->initializer) + ";", table->trivia.trailing);
    }
    write_functions(out, functions);
    return out.text();
}

}  // namespace

std::string opencl_source(const ir::Module& module) {
    const std::vector<ir::Function*> functions = ir::reachable_functions(module);
    const ir::Uses uses = ir::uses_of(functions);
    const std::string code = own_code(module, functions, uses);
    const std::vector<ir::Snippet> support = builtins::support_for(code, module.snippets);

    CodeWriter out;
    out.line(fmt::format("// Translated from {} by cu2cl. You may edit it: cu2cl keeps an edited file.",
                         module.source_name));
    out.leading({true, module.banner, {}});
    out.blank_line();
    if (uses.has_doubles || std::ranges::any_of(support, names_doubles))
        out.line("#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    // Before the user's macros, which must not reach into it.
    for (const ir::Snippet& snippet : support) {
        out.blank_line();
        out.unbroken_line(snippet.text);
    }
    out.blank_line();
    return out.text() + code;
}

std::string dump(const ir::Module& module) {
    CodeWriter out;
    write_functions(out, ir::reachable_functions(module));
    return out.text();
}

std::vector<std::string> needs_of(const ir::Module& module, const ir::Kernel& kernel) {
    const std::vector<ir::Function*> functions = ir::call_tree(kernel.entry);
    const ir::Uses uses = ir::uses_of(functions);
    const std::vector<ir::Snippet> support = builtins::support_for(own_code(module, functions, uses), module.snippets);
    std::vector<std::string> needs;
    if (uses.has_doubles || std::ranges::any_of(support, names_doubles)) needs.emplace_back("fp64");
    if (std::ranges::count(support, "CU2CL_INT64_ATOMICS", &ir::Snippet::name) > 0) needs.emplace_back("int64_atomics");
    if (!kernel.has_plain_barriers) needs.emplace_back("general_barriers");
    return needs;
}

}  // namespace cu2cl::emit
