#include "ir/ir.hpp"

#include <map>

#include "format/runtime_variables.hpp"
#include "ir/walk.hpp"

namespace cu2cl::ir {

Variable* Module::add_variable(std::string name, TypeRef type, Storage storage) {
    Variable& variable = variables.emplace_back();
    variable.name = std::move(name);
    variable.type = std::move(type);
    variable.storage = storage;
    return &variable;
}

Variable* Module::support_variable(const std::string& name, const TypeRef& type, Storage storage) {
    for (Variable& variable : variables) {
        if (variable.storage == storage && variable.name == name) return &variable;
    }
    return add_variable(name, type, storage);
}

Variable* Module::log() { return support_variable("cu2cl_log", array_of(scalar_type(Scalar::UInt), 0), Storage::Log); }

Variable* Module::pointer_table() {
    const TypeRef word = modified(scalar_type(Scalar::ULong), [](Type& type) { type.is_const = true; });
    return support_variable("cu2cl_allocations", array_of(word, 0), Storage::PointerTable);
}

Variable* Module::heap() {
    return support_variable(std::string(format::heap_variable), array_of(scalar_type(Scalar::UInt), 0), Storage::Heap);
}

Variable* Module::child_launches() {
    return support_variable(std::string(format::launches_variable), array_of(scalar_type(Scalar::UInt), 0),
                            Storage::ChildLaunches);
}

Function* Module::add_function(std::string name, TypeRef result) {
    Function& function = functions.emplace_back();
    function.name = std::move(name);
    function.result = std::move(result);
    return &function;
}

Function* Module::clone(const Function& function) {
    Function& copy = functions.emplace_back(function);
    std::map<const Variable*, Variable*> copies;
    const auto remap = [&](Variable*& variable) {
        // A __shared__ variable is one object, however many copies of its function there are.
        if (variable->storage != Storage::Automatic) return;
        auto [entry, is_new] = copies.try_emplace(variable);
        if (is_new) entry->second = &variables.emplace_back(*variable);
        variable = entry->second;
    };
    for (Variable*& parameter : copy.parameters) remap(parameter);
    for_each_stmt(copy.body, [&](Stmt& stmt) {
        for (Declarator& declarator : stmt.declarators) remap(declarator.variable);
    });
    for_each_expr(copy.body, [&](Expr& expr) {
        if (expr.variable) remap(expr.variable);
    });
    return &copy;
}

}  // namespace cu2cl::ir
