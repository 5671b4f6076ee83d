#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "base/text.hpp"
#include "ir/builtins/table.hpp"
#include "ir/uses.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"
#include "passes/opencl/reserved_names.hpp"

namespace cu2cl::passes {
namespace {

using Names = std::set<std::string>;

/// Makes `name` one that `is_taken` does not hold for: `local_`, or `i_2`.
template <class IsTaken>
void make_free(std::string& name, const IsTaken& is_taken) {
    // Drivers keep their own names behind two underscores.
    if (name.starts_with("__")) name = name.substr(std::min(name.find_first_not_of('_'), name.size() - 1));
    if (std::isdigit(name[0]) != 0) name.insert(0, "_");
    if (is_reserved_word(name) || (is_opencl_function(name) && is_taken(name))) name += '_';
    const std::string stem = name.ends_with('_') ? name : name + "_";
    for (int i = 2; is_taken(name); ++i)
        name = stem + std::to_string(i) + (is_reserved_word(stem + "2") || is_opencl_function(stem + "2") ? "_" : "");
}

class Namer {
public:
    explicit Namer(ir::Module& module) : uses_(ir::uses_of(ir::reachable_functions(module))) {
        const std::vector<ir::Function*> functions = ir::reachable_functions(module);
        std::map<std::string, int> overloads;
        for (const ir::Function* function : functions) ++overloads[function->name];
        for (ir::Kernel& kernel : module.kernels) claim(kernel.body->name);
        for (ir::Constant& constant : module.constants) {
            if (!uses_.prints(constant)) continue;
            claim(constant.name);
            if (constant.enumeration == 0) macros_.insert(constant.name);
        }
        for (const auto& [record, alias] : uses_.types) claim_type(record ? record->name : alias->name);
        for (ir::Variable* table : uses_.tables) claim(table->name);
        for (ir::Function* function : functions) {
            if (std::ranges::count(module.kernels, function, &ir::Kernel::body) > 0) continue;
            // Overloads are told apart by their parameters' types.
            const bool is_overloaded = overloads[function->name] > 1;
            for (const ir::Variable* parameter : function->parameters) {
                const ir::Type& type = *parameter->type;
                if (is_overloaded && !parameter->stands_for && parameter->name != "self") {
                    const std::string word = "_" + ir::word_for(type.is_pointer() ? *type.element : type);
                    if (!function->name.ends_with(word)) function->name += word;
                }
            }
            claim(function->name);
        }
        for (const auto& [record, alias] : uses_.types) {
            if (record) name_fields(*record);
        }
        for (ir::Function* function : functions) {
            name_scope(function->parameters, function->body, nullptr);
            ir::for_each_stmt(function->body, [&](ir::Stmt& stmt) {
                const bool is_label = stmt.is(ir::Stmt::Kind::Label) || stmt.is(ir::Stmt::Kind::Goto);
                if (is_label) make_free(stmt.label, [&](const std::string& name) { return macros_.contains(name); });
            });
        }
    }

private:
    void claim(std::string& name) {
        make_free(name,
                  [&](const std::string& other) { return globals_.contains(other) || is_opencl_function(other); });
        globals_.insert(name);
    }

    void claim_type(std::string& name) {
        // Intel's driver tells the kind of an argument by how the name of its type begins.
        for (const char* start : {"image1d_", "image2d_", "image3d_", "sampler_t", "queue_t", "clk_event_t"}) {
            if (name.starts_with(start)) name.insert(0, "own_");
        }
        claim(name);
    }

    void name_fields(ir::Record& record) {
        Names taken = macros_;
        for (auto& field : record.fields) {
            make_free(field->name, [&](const std::string& name) { return taken.contains(name); });
            taken.insert(field->name);
        }
    }

    /// The names that code in a scope uses for things outside it, which its own variables must not hide.
    template <class Tree>
    void add_outside_names(const Tree& code, Names& names) const {
        const auto add_type = [&](const ir::Type& whole) {
            for (const ir::Type* type = &whole; type; type = type->element.get()) {
                if (type->alias) names.insert(type->alias->name);
                if (type->record) names.insert(type->record->name);
            }
        };
        ir::for_each_stmt(code, [&](const ir::Stmt& stmt) {
            for (const ir::Declarator& declarator : stmt.declarators) add_type(*declarator.variable->type);
        });
        ir::for_each_expr(code, [&](const ir::Expr& expr) {
            if (expr.variable && (named_.contains(expr.variable) || expr.variable->storage == ir::Storage::ReadOnly)) {
                names.insert(expr.variable->name);
            }
            if (expr.callee) names.insert(expr.callee->name);
            if (expr.constant) names.insert(expr.constant->name);
            if (expr.subject) add_type(*expr.subject);
            if (expr.is(ir::Expr::Kind::Cast) || expr.is(ir::Expr::Kind::Aggregate)) add_type(*expr.type);
            if (!expr.builtin) return;
            for (const std::string& word : words_in(builtins::pattern_for(expr))) {
                if (is_opencl_function(word)) names.insert(word);
            }
        });
    }

    /// `head` is the loop whose scope this is, if any.
    void name_scope(std::vector<ir::Variable*> variables, ir::Block& block, const ir::Stmt* head) {
        Names taken = macros_;
        for (const ir::Variable* parameter : variables) {
            for (const ir::Type* type = parameter->type.get(); type; type = type->element.get()) {
                if (type->alias || type->record) taken.insert(type->alias ? type->alias->name : type->record->name);
            }
        }
        head ? add_outside_names(*head, taken) : add_outside_names(block, taken);
        for (const ir::Stmt& stmt : block) {
            for (const ir::Declarator& declarator : stmt.declarators) variables.push_back(declarator.variable);
        }
        for (ir::Variable* variable : variables) {
            named_.insert(variable);
            make_free(variable->name, [&](const std::string& name) {
                return taken.contains(name) ||
                       (is_opencl_function(name) && name.find('_') != std::string::npos && !name.ends_with('_'));
            });
            taken.insert(variable->name);
        }
        for (ir::Stmt& stmt : block) {
            if (!stmt.init.empty()) name_scope({}, stmt.init, &stmt);
            if (!stmt.body.empty()) name_scope({}, stmt.body, nullptr);
            if (!stmt.otherwise.empty()) name_scope({}, stmt.otherwise, nullptr);
        }
    }

    ir::Uses uses_;
    Names globals_;
    Names macros_;
    std::set<const ir::Variable*> named_;
};

}  // namespace

void assign_names(ir::Module& module) { const Namer namer(module); }

}  // namespace cu2cl::passes
