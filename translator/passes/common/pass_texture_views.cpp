// A texture object is the address of its description, its view, so a fetch would look up two pointers in the table.
// Where a kernel takes the object as a parameter, it gets the view itself, which the runtime fills in:
//
//     void blur(ulong image) { ... tex2D(make_cu2clTextureView(image), x, y) ... if (image) ... }
//     void blur(cu2clTextureView image) { ... tex2D(image, x, y) ... if (image.handle) ... }
//
// So do copies of the functions to which it hands the object on.
#include <algorithm>
#include <map>

#include "analysis/variables.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/common/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Function;
using Positions = std::vector<std::size_t>;

/// See cuda_headers/cu2cl_detail/texture_object.h.
bool loads_view(const Function& function) {
    return function.result->is_record() && function.result->record->name == "cu2clTextureView" &&
           function.parameters.size() == 1 && function.parameters[0]->type->is(ir::Scalar::ULong);
}

ir::Variable* variable_in(const Expr& argument) {
    const bool keeps_value = argument.is(Expr::Kind::Cast) && ir::same_shape(*argument.type, *argument[0].type);
    return keeps_value ? variable_in(argument[0]) : argument.variable;
}

class Views {
public:
    Views(ir::Module& module, ir::TypeRef view) : module_(module), view_(std::move(view)) {}

    void pass_to(ir::Kernel& kernel) {
        Positions positions;
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
            if (!is_fetched_from(*kernel.body, i)) continue;
            positions.push_back(i);
            kernel.parameters[i].type = view_;
        }
        if (!positions.empty()) retype(*kernel.body, positions);
    }

private:
    /// Whether the parameter reaches a fetch, and never changes.
    bool is_fetched_from(const Function& function, std::size_t position) {
        const ir::Variable* parameter = function.parameters[position];
        if (!parameter->type->is(ir::Scalar::ULong)) return false;
        const auto [known, is_new] = fetched_.try_emplace(parameter, loads_view(function));
        if (!is_new || known->second) return known->second;
        const auto hands_it_on = [&](const Expr& call) {
            for (std::size_t i = 0; call.callee && i < call.operands.size(); ++i) {
                if (variable_in(call[i]) == parameter && is_fetched_from(*call.callee, i)) return true;
            }
            return false;
        };
        return known->second = ir::any_expr(function.body, hands_it_on) &&
                               !analysis::changed_variables(function.body).contains(parameter);
    }

    void retype(Function& function, const Positions& positions) {
        std::set<const ir::Variable*> views;
        for (const std::size_t position : positions) {
            function.parameters[position]->type = view_;
            views.insert(function.parameters[position]);
        }
        ir::for_each_stmt(function.body, [&](ir::Stmt& stmt) {
            ir::for_each_own_expr(stmt, [&](Expr& full) { use_views(full, views); });
        });
    }

    void use_views(Expr& expr, const std::set<const ir::Variable*>& views) {
        if (views.contains(expr.variable)) {
            expr = ir::member(ir::reference(expr.variable), view_->record->fields[0].get());
            return;
        }
        Positions passed;
        for (std::size_t i = 0; i < expr.operands.size(); ++i) {
            if (expr.callee && views.contains(variable_in(expr[i])) && is_fetched_from(*expr.callee, i)) {
                passed.push_back(i);
                expr[i] = ir::reference(variable_in(expr[i]));
            } else {
                use_views(expr[i], views);
            }
        }
        if (passed.empty()) return;
        if (loads_view(*expr.callee)) {
            expr = Expr(std::move(expr[0]));
            return;
        }
        Function*& copy = copies_[{expr.callee, passed}];
        if (!copy) retype(*(copy = module_.clone(*expr.callee)), passed);
        expr.callee = copy;
    }

    ir::Module& module_;
    ir::TypeRef view_;
    std::map<const ir::Variable*, bool> fetched_;
    std::map<std::pair<const Function*, Positions>, Function*> copies_;
};

}  // namespace

void pass_texture_views(ir::Module& module) {
    const std::vector<Function*> functions = ir::reachable_functions(module);
    const auto loader = std::ranges::find_if(functions, [](const Function* function) { return loads_view(*function); });
    if (loader == functions.end()) return;
    Views views(module, (*loader)->result);
    for (ir::Kernel& kernel : module.kernels) views.pass_to(kernel);
}

}  // namespace cu2cl::passes
