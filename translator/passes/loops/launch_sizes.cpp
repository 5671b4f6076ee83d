#include "passes/loops/launch_sizes.hpp"

#include <algorithm>

#include "ir/build.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {

using ir::Expr;
using ir::Query;

Expr LaunchSizes::of(Query query, std::size_t axis) {
    if (query == Query::LocalSize && axis >= axes_) return ir::integer(1, ir::Scalar::UInt);
    if (query == Query::GroupId && !group_ids_.empty())
        return axis < group_ids_.size() ? ir::reference(group_ids_[axis]) : ir::integer(0, ir::Scalar::UInt);
    if (query == Query::LocalSize && kernel_.form.has_fixed_block) return constant(query, axis);
    const bool is_of_opencl = kernel_.form.loops_over_block && (group_ids_.empty() || query != Query::GroupCount);
    return is_of_opencl ? constant(query, axis) : argument(query, axis);
}

Expr LaunchSizes::product(Query query, unsigned axes) {
    Expr all = of(query, 0);
    for (unsigned axis = 1; axis < axes; ++axis) all = ir::binary(ir::Op::Multiply, std::move(all), of(query, axis));
    return all;
}

Expr LaunchSizes::argument(Query query, std::size_t axis) {
    auto& arguments = kernel_.form.loop_arguments;
    const auto found = std::ranges::find_if(arguments, [&](const auto& one) {
        return one.second.kind == ir::Argument::Kind::LaunchSize && one.second.query == query &&
               one.second.index == axis;
    });
    if (found != arguments.end()) return ir::reference(found->first);
    arguments.emplace_back(
        module_.add_variable(name_of(query, static_cast<std::int64_t>(axis)), ir::scalar_type(ir::Scalar::UInt)),
        ir::Argument{ir::Argument::Kind::LaunchSize, axis, nullptr, query});
    return ir::reference(arguments.back().first);
}

Expr LaunchSizes::constant(Query query, std::size_t axis) {
    ir::Variable*& known = constants_[{query, axis}];
    if (known) return ir::reference(known);
    const auto position = static_cast<int>(axis);
    Expr value = ir::work_item(query, position);
    value.implicit = true;
    ir::TypeRef type = ir::scalar_type(ir::Scalar::UInt);
    if (kernel_.form.has_fixed_block) {
        value = ir::implicit_cast(type, ir::integer(kernel_.form.max_block.at(axis)));
        type = ir::modified(type, [](ir::Type& size) { size.is_const = true; });
    } else if (query == Query::GlobalSize) {
        value = ir::binary(ir::Op::Multiply, of(Query::GroupCount, axis), of(Query::LocalSize, axis));
    } else if (query == Query::LocalSize) {
        const Expr size = argument(query, axis);
        size.variable->name = std::string("block_") + "xyz"[axis];
        value = ir::call_builtin(builtins::Id::BlockSize, size.type, {ir::integer(position), size});
    }
    known = module_.add_variable(name_of(query, position), type);
    declarations.push_back(ir::declare(known, std::move(value)));
    return ir::reference(known);
}

}  // namespace cu2cl::passes
