#include "ir/copier.hpp"

#include <algorithm>
#include <set>

#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::ir {
namespace {

/// Pairs that are being compared count as equal, since a struct may point to its own kind.
using Assumed = std::set<std::pair<const Record*, const Record*>>;

bool same_record(const Record& a, const Record& b, Assumed& assumed);

bool same_type(const Type& a, const Type& b, Assumed& assumed) {
    if (a.kind != b.kind || a.scalar != b.scalar || a.count != b.count || a.is_const != b.is_const ||
        a.is_volatile != b.is_volatile) {
        return false;
    }
    if (a.record) return same_record(*a.record, *b.record, assumed);
    return !a.element || same_type(*a.element, *b.element, assumed);
}

bool same_record(const Record& a, const Record& b, Assumed& assumed) {
    if (a.name != b.name || a.size != b.size || a.alignment != b.alignment || a.is_union != b.is_union) return false;
    if (!assumed.emplace(&a, &b).second) return true;
    return std::ranges::equal(a.fields, b.fields, [&](const auto& x, const auto& y) {
        return x->name == y->name && x->offset == y->offset && same_type(*x->type, *y->type, assumed);
    });
}

bool same_place(const Location& a, const Location& b) {
    return a.file && b.file && a.file->path == b.file->path && a.offset == b.offset;
}

}  // namespace

Copier::Copier(const Module& from, Module& to, Substitute substitute) : to_(to), substitute_(std::move(substitute)) {
    for (const Record& record : from.records) {
        for (const auto& field : record.fields) owners_[field.get()] = &record;
    }
    to.assembly.insert(to.assembly.end(), from.assembly.begin(), from.assembly.end());
    for (const Snippet& snippet : from.snippets) {
        if (std::ranges::count(to.snippets, snippet.name, &Snippet::name) == 0) to.snippets.push_back(snippet);
    }
}

Function* Copier::copy(const Function* function) {
    if (const auto known = functions_.find(function); known != functions_.end()) return known->second;
    if (Function* other = substitute_ ? substitute_(function) : nullptr) return other;
    Function* result = functions_[function] = &to_.functions.emplace_back(*function);
    result->result = copy(result->result);
    for (Variable*& parameter : result->parameters) parameter = copy(parameter);
    for_each_stmt(result->body, [&](Stmt& stmt) {
        for (Declarator& declarator : stmt.declarators) declarator.variable = copy(declarator.variable);
    });
    for_each_expr(result->body, [&](Expr& expr) { redirect(expr); });
    return result;
}

Kernel Copier::copy(const Kernel& kernel) {
    Kernel result = kernel;
    result.body = copy(kernel.body);
    for (Variable& parameter : result.parameters) parameter.type = copy(parameter.type);
    for (PointerArgument& pointer : result.pointers) {
        pointer.type = copy(pointer.type);
        if (pointer.field) pointer.field = fields_.at(pointer.field);
    }
    for (auto& [variable, access] : result.variable_access) variable = copy(variable);
    return result;
}

std::unique_ptr<Module> Copier::clone(const Module& module) {
    auto result = std::make_unique<Module>();
    result->source_name = module.source_name;
    result->banner = module.banner;
    result->allows_fast_math = module.allows_fast_math;
    result->fuses_multiply_add = module.fuses_multiply_add;
    result->architecture = module.architecture;
    Copier copier(module, *result);
    copier.copy_definitions(module);
    for (const Variable* symbol : module.symbols) copier.copy(symbol);
    for (const Variable* symbol : module.symbols) {
        std::optional<InitialValue>& value = copier.copy(symbol)->initial_value = symbol->initial_value;
        if (!value) continue;
        for (InitialValue::Pointer& pointer : value->pointers) pointer.target = copier.copy(pointer.target);
    }
    for (const Kernel& kernel : module.kernels) result->kernels.push_back(copier.copy(kernel));
    return result;
}

/// First each gets its place, since they name each other.
void Copier::copy_definitions(const Module& from) {
    for (const Record& record : from.records) pair_fields(record, *add_copy(record));
    for (const Alias& alias : from.aliases) aliases_[&alias] = &to_.aliases.emplace_back(alias);
    for (const Constant& constant : from.constants) constants_[&constant] = &to_.constants.emplace_back(constant);
    for (Record& record : to_.records) {
        for (auto& field : record.fields) field->type = copy(field->type);
    }
    for (Alias& alias : to_.aliases) alias.type = copy(alias.type);
    for (Constant& constant : to_.constants) for_each_expr(constant.value, [&](Expr& expr) { redirect(expr); });
}

Record* Copier::add_copy(const Record& record) {
    Record& result = to_.records.emplace_back(Record{record.name,
                                                     record.where,
                                                     record.trivia,
                                                     record.is_union,
                                                     record.is_packed,
                                                     record.is_overaligned,
                                                     record.is_parameter,
                                                     record.may_alias,
                                                     record.is_support_code,
                                                     record.size,
                                                     record.alignment,
                                                     {}});
    for (const auto& field : record.fields) result.fields.push_back(std::make_unique<Field>(*field));
    return &result;
}

void Copier::pair_fields(const Record& original, Record& copy) {
    records_[&original] = &copy;
    for (std::size_t i = 0; i < original.fields.size(); ++i) fields_[original.fields[i].get()] = copy.fields[i].get();
}

void Copier::redirect(Expr& expr) {
    expr.type = copy(expr.type);
    expr.subject = copy(expr.subject);
    if (expr.variable) expr.variable = copy(expr.variable);
    if (expr.constant) expr.constant = copy(expr.constant);
    if (expr.callee) expr.callee = copy(expr.callee);
    if (!expr.field) return;
    copy(owners_.at(expr.field));
    expr.field = fields_.at(expr.field);
}

TypeRef Copier::copy(const TypeRef& type) {
    if (!type || (!type->element && !type->record && !type->alias)) return type;
    if (const auto known = types_.find(type); known != types_.end()) return known->second;
    return types_[type] = modified(type, [&](Type& result) {
               result.element = copy(result.element);
               if (result.record) result.record = copy(result.record);
               if (result.alias) result.alias = copy(result.alias);
               if (!result.bound) return;
               Expr bound = *result.bound;
               for_each_expr(bound, [&](Expr& expr) { redirect(expr); });
               result.bound = std::make_shared<const Expr>(std::move(bound));
           });
}

Record* Copier::copy(const Record* record) {
    if (const auto known = records_.find(record); known != records_.end()) return known->second;
    Record* result = nullptr;
    for (Record& candidate : to_.records) {
        const bool is_taken =
            std::ranges::any_of(records_, [&](const auto& pair) { return pair.second == &candidate; });
        Assumed assumed;
        if (is_taken || !same_record(*record, candidate, assumed)) continue;
        if (!result || same_place(record->where, candidate.where)) result = &candidate;
    }
    const bool is_new = !result;
    if (is_new) result = add_copy(*record);
    pair_fields(*record, *result);
    for (std::size_t i = 0; is_new && i < record->fields.size(); ++i)
        result->fields[i]->type = copy(record->fields[i]->type);
    return result;
}

Alias* Copier::copy(const Alias* alias) {
    if (const auto known = aliases_.find(alias); known != aliases_.end()) return known->second;
    const TypeRef type = copy(alias->type);
    for (Alias& candidate : to_.aliases) {
        Assumed assumed;
        if (candidate.name == alias->name && same_shape(*candidate.type, *type) &&
            same_type(*candidate.type, *type, assumed)) {
            return aliases_[alias] = &candidate;
        }
    }
    Alias* result = aliases_[alias] = &to_.aliases.emplace_back(*alias);
    result->type = type;
    return result;
}

Constant* Copier::copy(const Constant* constant) {
    if (const auto known = constants_.find(constant); known != constants_.end()) return known->second;
    Constant result = *constant;
    for_each_expr(result.value, [&](Expr& expr) { redirect(expr); });
    int last_enumeration = 0;
    for (Constant& candidate : to_.constants) {
        if (candidate.name == result.name && same_shape(*candidate.value.type, *result.value.type) &&
            same_expression(candidate.value, result.value)) {
            return constants_[constant] = &candidate;
        }
        last_enumeration = std::max(last_enumeration, candidate.enumeration);
    }
    if (result.enumeration != 0)
        result.enumeration = enumerations_.try_emplace(result.enumeration, last_enumeration + 1).first->second;
    return constants_[constant] = &to_.constants.emplace_back(std::move(result));
}

Variable* Copier::copy(const Variable* variable) {
    if (const auto known = variables_.find(variable); known != variables_.end()) return known->second;
    if (variable->storage >= Storage::PointerTable)
        return to_.support_variable(variable->name, variable->type, variable->storage);
    Variable* result = variables_[variable] = &to_.variables.emplace_back(*variable);
    result->type = copy(result->type);
    // The module that defines it gives it its value.
    result->initial_value.reset();
    if (result->initializer) for_each_expr(*result->initializer, [&](Expr& expr) { redirect(expr); });
    if (!result->host_name.empty()) {
        to_.symbols.push_back(result);
        symbols_.emplace_back(variable, result);
    }
    return result;
}

}  // namespace cu2cl::ir
