// OpenCL C 1.2 has no variadic functions, so each list of argument types gets a function of its own, which writes one
// record of the log (docs/module-format.md).
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/text.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

struct Item {
    char letter;
    std::string parameter_type;
    /// These two name the argument as {0}.
    std::string words;
    std::string store;
};

Item item_for(const ir::Type& type) {
    if (type.is_pointer()) {
        const std::string space = ir::name_of(type.space);
        return {type.space == ir::Space::Constant ? 's' : static_cast<char>(std::toupper(space[0])),
                "__" + space + " const char*", "cu2cl_text_words_" + space + "({0})",
                "cu2cl_log_text_" + space + "(item, {0})"};
    }
    if (type.is(ir::Scalar::Float)) return {'f', "float", "2", "cu2cl_log_32(item, 3, as_uint({0}))"};
    if (type.is(ir::Scalar::Double)) return {'d', "double", "3", "cu2cl_log_64(item, 4, as_ulong({0}))"};
    if (size_of(type) == 8) return {'l', "ulong", "3", "cu2cl_log_64(item, 2, {0})"};
    return {'i', "uint", "2", "cu2cl_log_32(item, 1, {0})"};
}

ir::Snippet printer_for(const ir::Expr& call) {
    std::string name = "cu2cl_printf_";
    std::string parameters;
    std::vector<std::string> words;
    std::string stores;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
        const Item item = item_for(*call[i].type);
        const std::string argument = i == 0 ? "format" : fmt::format("a{}", i);
        name += item.letter;
        parameters += fmt::format(", {} {}", item.parameter_type, argument);
        words.push_back(fmt::format(fmt::runtime(item.words), argument));
        stores += "    item = " + fmt::format(fmt::runtime(item.store), argument) + ";\n";
    }
    const std::size_t count = call.operands.size() - 1;
    return {name, fmt::format("int {}(__global uint* log_words{}) {{\n"
                              "    __global uint* item = cu2cl_log_reserve(log_words, 1, {});\n"
                              "    if (!item) return {};\n{}    return {};\n}}",
                              name, parameters, join(words, " + "), count, stores, count)};
}

}  // namespace

void lower_printf(ir::Module& module) {
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [&](ir::Expr& expr) {
            if (!expr.is(ir::Expr::Kind::Log)) return;
            ir::Snippet printer = printer_for(expr);
            expr.text = printer.name;
            expr.operands.insert(expr.operands.begin(), ir::decay(ir::reference(module.log())));
            if (std::ranges::count(module.snippets, printer.name, &ir::Snippet::name) == 0) {
                module.snippets.push_back(std::move(printer));
            }
        });
    }
}

}  // namespace cu2cl::passes
