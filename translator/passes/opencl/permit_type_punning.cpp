// nvcc assumes that pointers to different types may overlap; PoCL, Intel's compiler and Oclgrind assume that they do
// not, and have no option against it. So the types that may overlap others in a kernel get the attribute may_alias. A
// struct or a typedef of the user's gets it where it is defined, and any other type gets a typedef:
//
//     void mark(__global float* values, __global int* flags)    ->    ... __global aliased_int* flags)
#include <algorithm>

#include "analysis/overlapping_types.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/uses.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using Kind = Expr::Kind;

bool is_member(const Expr& place) {
    const bool is_element = (place.is(Kind::Index) || place.is(Kind::Deref)) && place[0].is(Kind::Decay);
    return place.is(Kind::Member) || (is_element && is_member(place[0][0]));
}

class Marker {
public:
    explicit Marker(const analysis::OverlappingTypes& types) : types_(types) {}

    void mark(ir::Record& record) const {
        for (auto& field : record.fields) field->type = with_pointees(field->type);
    }

    void mark(ir::Function& function) const {
        function.result = with_pointees(function.result);
        for (ir::Variable* variable : ir::variables_of(function)) variable->type = with_pointees(variable->type);
        ir::for_each_expr(function.body, [&](Expr& expr) { mark(expr); });
    }

private:
    /// The type, for an object in `space`.
    ir::TypeRef as_object(const ir::TypeRef& type, ir::Space space) const {
        if (type->is_array()) return ir::with_element(type, as_object(type->element, space));
        if (type->is_record() || !types_.contains(*type, space)) return with_pointees(type);
        if (type->alias) type->alias->may_alias = true;
        return ir::modified(type, [](ir::Type& scalar) { scalar.may_alias = true; });
    }

    ir::TypeRef with_pointees(const ir::TypeRef& type) const {
        if (type->is_array()) return ir::with_element(type, with_pointees(type->element));
        if (!type->is_pointer() || (type->is_restrict && type->space == ir::Space::Global && types_.trusts_restrict))
            return type;
        return ir::with_element(type, as_object(type->element, type->space));
    }

    void mark(Expr& expr) const {
        // These become pointers when they are passed down.
        ir::Variable* variable = expr.variable;
        if (variable &&
            (variable->storage == ir::Storage::DeviceSymbol || variable->storage == ir::Storage::DynamicShared)) {
            variable->type = as_object(variable->type, ir::space_of(variable->storage));
        }
        const ir::Variable* root = ir::root_variable(expr);
        const bool is_memory = ir::is_place(expr) && (!root || root->storage != ir::Storage::Automatic);
        expr.type = is_memory ? as_object(expr.type, ir::space_of_place(expr)) : with_pointees(expr.type);
        for (Expr& operand : expr.operands) {
            if (loses_attribute(operand, expr)) operand = ir::cast(operand.type, operand);
        }
    }

    /// A member inherits the attribute from its struct, but a pointer to it has the type that the member declares.
    static bool loses_attribute(const Expr& pointer, const Expr& user) {
        if ((!pointer.is(Kind::AddressOf) && !pointer.is(Kind::Decay)) || !is_member(pointer[0])) return false;
        const bool is_converted = user.callee || user.builtin || user.is(Kind::Assign) || user.is(Kind::Cast) ||
                                  user.is(Kind::Aggregate) || user.is(Kind::Log);
        const bool is_subscript = user.is(Kind::Index) && pointer.is(Kind::Decay);
        return ir::innermost(pointer.type->element)->may_alias && !is_converted && !is_subscript;
    }

    const analysis::OverlappingTypes& types_;
};

}  // namespace

void permit_type_punning(ir::Module& module) {
    std::vector<analysis::OverlappingTypes> by_kernel;
    // All before any is marked, since marking adds casts.
    by_kernel.reserve(module.kernels.size());
    for (const ir::Kernel& kernel : module.kernels)
        by_kernel.push_back(analysis::overlapping_types_of(ir::call_tree(kernel.body)));

    for (std::size_t i = 0; i < by_kernel.size(); ++i) {
        const analysis::OverlappingTypes& types = by_kernel[i];
        if (types.by_space.empty()) continue;
        for (const auto& [space, overlapping] : types.by_space) {
            for (const analysis::AccessType& type : overlapping) {
                if (type.record) type.record->may_alias = true;
            }
        }
        const Marker marker(types);
        const std::vector<ir::Function*> functions = ir::call_tree(module.kernels[i].body);
        for (const auto& [record, alias] : ir::uses_of(functions).types) {
            if (record) marker.mark(*record);
        }
        for (ir::Function* function : functions) marker.mark(*function);
    }
}

}  // namespace cu2cl::passes
