#include "ir/uses.hpp"

#include <algorithm>

#include "ir/walk.hpp"

namespace cu2cl::ir {
namespace {

class Collector {
public:
    void add(const Function& function) {
        add(function.result);
        for (const Variable* variable : variables_of(function)) add(variable->type);
        for_each_expr(function.body, [&](const Expr& expr) { add(expr); });
    }

    Uses finish() {
        while (!deferred_.empty()) {
            Record* record = deferred_.back();
            deferred_.pop_back();
            define(record);
        }
        return std::move(uses_);
    }

private:
    void add(const Expr& expr) {
        const bool is_printed = (expr.is(Expr::Kind::Cast) && !expr.implicit) || expr.is(Expr::Kind::Aggregate);
        if (is_printed) add(expr.type);
        if (expr.subject) add(expr.subject);
        uses_.has_doubles |= expr.type->is(Scalar::Double);
        const auto add_all = [&](const Expr& whole) { for_each_expr(whole, [&](const Expr& part) { add(part); }); };
        if (expr.constant && uses_.constants.insert(expr.constant).second) {
            if (expr.constant->enumeration != 0) uses_.enumerations.insert(expr.constant->enumeration);
            add_all(expr.constant->value);
        }
        if (expr.variable && expr.variable->storage == Storage::ReadOnly && seen_.insert(expr.variable).second) {
            add(expr.variable->type);
            add_all(*expr.variable->initializer);
            uses_.tables.push_back(expr.variable);
        }
    }

    /// Inside a record, what a pointer points to need not be defined yet.
    void add(const TypeRef& type, bool is_behind_field_pointer = false, bool is_field = false) {
        if (type->is(Type::Kind::Address)) return;
        const bool is_numeric = type->is(Type::Kind::Scalar) || type->is(Type::Kind::Vector);
        uses_.has_doubles |= is_numeric && type->scalar == Scalar::Double;
        if (type->bound) for_each_expr(*type->bound, [&](const Expr& part) { add(part); });
        if (type->element) add(type->element, is_behind_field_pointer || (is_field && type->is_pointer()), is_field);
        if (type->record && is_behind_field_pointer && !defined_.contains(type->record)) {
            uses_.forward.insert(type->record);
            deferred_.push_back(type->record);
        } else if (type->record) {
            define(type->record);
        }
        if (type->alias && seen_.insert(type->alias).second) {
            add(type->alias->type, is_behind_field_pointer);
            uses_.types.emplace_back(nullptr, type->alias);
        }
        const auto is_same = [&](const TypeRef& other) { return same_shape(*other, *type); };
        if (type->may_alias && !type->alias && std::ranges::none_of(uses_.punned, is_same))
            uses_.punned.push_back(scalar_type(type->scalar));
    }

    void define(Record* record) {
        if (record->is_support_code || !seen_.insert(record).second) return;
        for (const auto& field : record->fields) add(field->type, false, true);
        defined_.insert(record);
        uses_.types.emplace_back(record, nullptr);
    }

    Uses uses_;
    std::set<const void*> seen_;
    std::set<const Record*> defined_;
    std::vector<Record*> deferred_;
};

}  // namespace

Uses uses_of(const std::vector<Function*>& functions) {
    Collector collector;
    for (const Function* function : functions) collector.add(*function);
    return collector.finish();
}

}  // namespace cu2cl::ir
