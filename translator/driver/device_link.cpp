#include "driver/device_link.hpp"

#include <fmt/core.h>

#include <utility>

#include <algorithm>

#include "ir/build.hpp"
#include "ir/copier.hpp"
#include "ir/walk.hpp"

namespace cu2cl::driver {
namespace {

using frontend::Linkage;
using Files = std::deque<frontend::ParsedFile>;

Diagnostic undefined(const Linkage::Need& need) {
    return {need.use, fmt::format("'{}' has no definition", need.name),
            "translate the file that defines it together with this one; under cu2cl-nvcc, compile both with -dc"};
}

bool differs_in_qualifiers(const ir::Type& a, const ir::Type& b) {
    return a.element && b.element &&
           (a.element->is_const != b.element->is_const || a.element->is_volatile != b.element->is_volatile ||
            differs_in_qualifiers(*a.element, *b.element));
}

/// The declaration of an `extern "C"` function may have other qualifiers than its definition.
void redirect(ir::Expr& call, ir::Function* definition) {
    const auto requalify = [](ir::Expr& value, const ir::TypeRef& wanted) {
        if (differs_in_qualifiers(*value.type, *wanted)) value = ir::cast(wanted, std::move(value));
    };
    call.callee = definition;
    for (std::size_t i = 0; i < call.operands.size(); ++i) requalify(call[i], definition->parameters[i]->type);
    if (differs_in_qualifiers(*call.type, *definition->result))
        requalify(call, std::exchange(call.type, definition->result));
}

/// Links one file. It changes no function that the file had, since other files have yet to copy those.
class Linker {
public:
    Linker(Files& files, std::size_t own, DeviceLink& result)
        : files_(files), own_(own), result_(result), own_symbols_(files[own].module->symbols) {}

    void resolve_kernels() {
        frontend::ParsedFile& file = files_[own_];
        std::erase_if(file.module->kernels, [&](const ir::Kernel& kernel) {
            try {
                std::set<const ir::Function*> seen;
                resolve_calls(kernel.body, seen);
                return false;
            } catch (const Refusal& refusal) {
                file.refusals.push_back(refusal.diagnostic);
                file.refused_kernels.push_back({kernel.name, kernel.cuda_name, kernel.body->where, refusal.diagnostic});
                return true;
            }
        });
        borrow_symbols();
    }

    void redirect_calls() {
        for (ir::Function& function : files_[own_].module->functions) {
            ir::for_each_expr(function.body, [&](ir::Expr& expr) {
                if (const auto found = targets_.find(expr.callee); found != targets_.end())
                    redirect(expr, found->second);
                if (const auto found = twins_.find(expr.variable); found != twins_.end()) expr.variable = found->second;
            });
        }
    }

private:
    static bool is_external(const frontend::ParsedFile& file, const ir::Variable* symbol) {
        return file.linkage.needed_variables.contains(symbol) || file.linkage.definitions.contains(symbol->host_name);
    }

    /// A variable that several files name must be one argument, since compilers take two for two objects.
    void borrow_symbols() {
        std::vector<ir::Variable*>& symbols = files_[own_].module->symbols;
        std::map<std::string, ir::Variable*> external;
        for (ir::Variable* symbol : own_symbols_) {
            if (is_external(files_[own_], symbol)) external.emplace(symbol->host_name, symbol);
        }
        for (const auto& [lender, copier] : copiers_) {
            for (const auto& [original, copy] : copier.symbols()) {
                if (is_external(files_[lender], original) && !external.emplace(original->host_name, copy).second) {
                    ir::Variable& twin = *(twins_[copy] = external.at(original->host_name));
                    // An initialiser may point to one whose type this file does not know.
                    if (ir::size_of(*twin.type) == 0) {
                        twin.type = copy->type;
                        twin.storage = copy->storage;
                        twin.is_managed = copy->is_managed;
                    }
                    std::erase(symbols, copy);
                } else {
                    result_.borrowed.push_back({own_, lender, copy, original});
                }
            }
        }
    }

    /// Null unless `function` is one without a body, of any file.
    const Linkage::Need* need_of(const ir::Function* function) const {
        for (const frontend::ParsedFile& file : files_) {
            const auto found = file.linkage.needed_functions.find(function);
            if (found != file.linkage.needed_functions.end()) return &found->second;
        }
        return nullptr;
    }

    ir::Function* definition_for(const Linkage::Need& need) {
        std::optional<std::size_t> owner;
        for (std::size_t i = 0; i < files_.size(); ++i) {
            if (!files_[i].linkage.definitions.contains(need.key)) continue;
            if (owner) {
                throw Refusal(need.use,
                              fmt::format("'{}' is defined in both {} and {}", need.name, files_[*owner].source->name,
                                          files_[i].source->name),
                              "translate each program's files apart");
            }
            owner = i;
        }
        if (!owner) {
            result_.missing.insert(need.key);
            const Diagnostic error = undefined(need);
            throw Refusal(error.where, error.cause, error.way_out);
        }
        const Linkage::Definition& definition = files_[*owner].linkage.definitions.at(need.key);
        if (const auto& error = definition.refusal) throw Refusal(error->where, error->cause, error->way_out);
        return own_copy(*owner, definition.function);
    }

    ir::Function* own_copy(std::size_t owner, ir::Function* function) {
        if (owner == own_) return function;
        const auto keep_bodiless = [this](const ir::Function* one) {
            return need_of(one) ? const_cast<ir::Function*>(one) : nullptr;
        };
        return copiers_.try_emplace(owner, *files_[owner].module, *files_[own_].module, keep_bodiless)
            .first->second.copy(function);
    }

    void add_choices(std::size_t owner, const ir::Function& chooser, std::vector<ir::Choice>& choices) {
        const Linkage& linkage = files_[owner].linkage;
        if (const auto error = linkage.refused_choices.find(chooser.chooses); error != linkage.refused_choices.end())
            throw Refusal(error->second.where, error->second.cause, error->second.way_out);
        if (!linkage.choices.contains(chooser.chooses)) return;
        for (ir::Choice choice : linkage.choices.at(chooser.chooses)) {
            if (std::ranges::count(choices, choice.number, &ir::Choice::number) > 0) continue;
            choice.target = own_copy(owner, choice.target);
            if (owner == own_ || ir::suits(chooser, *choice.target)) choices.push_back(std::move(choice));
        }
    }

    /// A pointer or an object may come from any file.
    ir::Function* chooser_for_all(const ir::Function& chooser) {
        if (choosers_.contains(chooser.chooses)) return choosers_.at(chooser.chooses);
        std::vector<ir::Choice> choices;
        add_choices(own_, chooser, choices);
        for (std::size_t i = 0; i < files_.size(); ++i) add_choices(i, chooser, choices);
        ir::Function* whole = files_[own_].module->clone(chooser);
        ir::write_chooser(*files_[own_].module, *whole, choices);
        return choosers_[chooser.chooses] = whole;
    }

    void resolve_calls(ir::Function* function, std::set<const ir::Function*>& seen) {
        if (!seen.insert(function).second) return;
        ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
            if (!expr.callee) return;
            ir::Function* callee = expr.callee;
            if (const Linkage::Need* need = need_of(callee)) callee = targets_[expr.callee] = definition_for(*need);
            if (!callee->chooses.empty()) callee = targets_[expr.callee] = chooser_for_all(*callee);
            resolve_calls(callee, seen);
        });
    }

    Files& files_;
    std::size_t own_;
    DeviceLink& result_;
    std::vector<ir::Variable*> own_symbols_;
    std::map<const ir::Variable*, ir::Variable*> twins_;
    std::map<std::size_t, ir::Copier> copiers_;
    std::map<const ir::Function*, ir::Function*> targets_;
    std::map<std::string, ir::Function*> choosers_;
};

}  // namespace

bool needs_link(const frontend::ParsedFile& file) {
    return std::ranges::any_of(ir::reachable_functions(*file.module), [&](const ir::Function* function) {
        return file.linkage.needed_functions.contains(function) || !function->chooses.empty();
    });
}

DeviceLink link_device_code(Files& files, bool has_all_files) {
    DeviceLink result;
    std::deque<Linker> linkers;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (needs_link(files[i])) linkers.emplace_back(files, i, result).resolve_kernels();
    }
    for (Linker& linker : linkers) linker.redirect_calls();

    for (frontend::ParsedFile& file : files) {
        for (const auto& [variable, need] : file.linkage.needed_variables) {
            const auto defines = [key = need.key](const auto& other) {
                return other.linkage.definitions.contains(key);
            };
            if (!has_all_files || std::ranges::any_of(files, defines)) continue;
            result.missing.insert(need.key);
            file.refusals.push_back(undefined(need));
        }
    }
    return result;
}

}  // namespace cu2cl::driver
