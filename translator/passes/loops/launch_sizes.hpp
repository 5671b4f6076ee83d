// Where loops get the sizes of their launch: from arguments, or from OpenCL where a work-item's group is its block.
#pragma once

#include <map>

#include "ir/ir.hpp"

namespace cu2cl::passes {

class LaunchSizes {
public:
    /// Blocks have one thread along all but the first `axes` axes.
    LaunchSizes(ir::Module& module, ir::Kernel& kernel, unsigned axes)
        : module_(module), kernel_(kernel), axes_(axes) {}

    /// The block's position is then no longer that of the work-item's group. It is 0 along the axes that are left out.
    void set_group_ids(std::vector<ir::Variable*> ids) { group_ids_ = std::move(ids); }

    /// Any query but a thread's id.
    ir::Expr of(ir::Query query, std::size_t axis);
    /// Over the first `axes` axes.
    ir::Expr product(ir::Query query, unsigned axes);

    /// They go at the top of the kernel.
    ir::Block declarations;

private:
    ir::Expr argument(ir::Query query, std::size_t axis);
    ir::Expr constant(ir::Query query, std::size_t axis);

    ir::Module& module_;
    ir::Kernel& kernel_;
    unsigned axes_;
    std::vector<ir::Variable*> group_ids_;
    std::map<std::pair<ir::Query, std::size_t>, ir::Variable*> constants_;
};

}  // namespace cu2cl::passes
