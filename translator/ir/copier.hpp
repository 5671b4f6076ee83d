// Copies functions from one module into another, with all that they use. For modules whose variables have not been
// passed down.
#pragma once

#include <functional>
#include <map>

#include "ir/ir.hpp"

namespace cu2cl::ir {

/// A struct, typedef or constant that the destination has already is not copied again.
class Copier {
public:
    /// May return a function of the destination that is to take the place of one of the source.
    using Substitute = std::function<Function*(const Function*)>;

    Copier(const Module& from, Module& to, Substitute substitute = {});

    Function* copy(const Function* function);
    Kernel copy(const Kernel& kernel);

    /// A module of its own, with all that the kernels reach, and with nothing merged or put in another order.
    static std::unique_ptr<Module> clone(const Module& module);

    /// The __device__ and __constant__ variables that came along, each after its original.
    const std::vector<std::pair<const Variable*, Variable*>>& symbols() const { return symbols_; }

private:
    TypeRef copy(const TypeRef& type);
    Record* copy(const Record* record);
    Alias* copy(const Alias* alias);
    Constant* copy(const Constant* constant);
    Variable* copy(const Variable* variable);
    void redirect(Expr& expr);
    Record* add_copy(const Record& record);
    void pair_fields(const Record& original, Record& copy);
    void copy_definitions(const Module& from);

    Module& to_;
    Substitute substitute_;
    std::map<TypeRef, TypeRef> types_;
    std::map<const Function*, Function*> functions_;
    std::map<const Record*, Record*> records_;
    std::map<const Field*, Field*> fields_;
    std::map<const Field*, const Record*> owners_;
    std::map<const Alias*, Alias*> aliases_;
    std::map<const Constant*, Constant*> constants_;
    std::map<int, int> enumerations_;
    std::map<const Variable*, Variable*> variables_;
    std::vector<std::pair<const Variable*, Variable*>> symbols_;
};

}  // namespace cu2cl::ir
