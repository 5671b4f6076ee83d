#include "ir/verify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::ir {
namespace {

using Kind = Expr::Kind;

/// Unset where it depends on what is called or made.
std::optional<std::size_t> operand_count(Kind kind) {
    switch (kind) {
    case Kind::Literal:
    case Kind::String:
    case Kind::Constant:
    case Kind::Variable:
    case Kind::WorkItem:
    case Kind::SizeOf: return 0;
    case Kind::Paren:
    case Kind::Unary:
    case Kind::Cast:
    case Kind::Decay:
    case Kind::AddressOf:
    case Kind::Deref:
    case Kind::Member:
    case Kind::Lane: return 1;
    case Kind::Binary:
    case Kind::Assign:
    case Kind::Index: return 2;
    case Kind::Conditional: return 3;
    default: return {};
    }
}

bool is_operand_of_operator(const Expr& operand) {
    return !operand.type->is_void() && !operand.type->is_record() && !operand.type->is_array();
}

bool has_right_operand_types(const Expr& expr) {
    switch (expr.kind) {
    case Kind::Unary: return is_operand_of_operator(expr[0]);
    case Kind::Binary: return expr.op == Op::Comma || std::ranges::all_of(expr.operands, is_operand_of_operator);
    case Kind::Conditional: return is_operand_of_operator(expr[0]) && expr[1].type->kind == expr[2].type->kind;
    case Kind::Decay: return expr[0].type->is_array();
    case Kind::Deref: return expr[0].type->is_pointer();
    case Kind::Index: return expr[0].type->is_pointer() && expr[1].type->is_integer();
    case Kind::Lane:
        return expr[0].type->is(Type::Kind::Vector) && static_cast<std::uint64_t>(expr.integer) < expr[0].type->count;
    case Kind::Member:
        return expr[0].type->is_record() && std::ranges::any_of(expr[0].type->record->fields, [&](const auto& one) {
                   return one.get() == expr.field;
               });
    default: return true;
    }
}

class Verifier {
public:
    /// `callable` are the functions that come before this one, callees first.
    Verifier(const Function& function, Stage stage, const std::set<const Function*>& callable)
        : function_(function), stage_(stage), callable_(callable) {}

    /// `kernel` is the one whose body the function is, if any.
    void run(const Kernel* kernel) {
        // Its meetings are replaced, and never completed.
        if (kernel && kernel->form.is_scheduled) stage_ = without(stage_, Stage::CompleteCalls);
        // They are its parameters in all but name, until it gets an entry.
        for (std::size_t i = 0; kernel && i < kernel->form.loop_arguments.size(); ++i)
            visible_.insert(kernel->form.loop_arguments[i].first);
        visible_.insert(function_.parameters.begin(), function_.parameters.end());
        check_block(function_.body, {});
        for (const Stmt* jump : gotos_) require(labels_.contains(jump->label), jump->where, "a goto without its label");
    }

private:
    /// The statements that stand around the one being checked.
    struct Inside {
        bool loop = false;
        bool choice = false;
    };

    void require(bool holds, const Location& where, const char* fault) const {
        if (!holds) report_fault(fault, function_, where);
    }

    void check_copy(const Type& target, const Expr& value) const {
        require(target.kind == value.type->kind, value.where, "a copy between kinds of type");
        if (!has(stage_, Stage::AddressSpaces) || !target.is_pointer() || is_null(value)) return;
        require(target.space == value.type->space, value.where, "a copy between address spaces");
    }

    void check_call(const Expr& call) const {
        if (call.builtin) {
            // Whether the thread takes part, and scratch memory, are added later.
            const bool is_exchange = call.builtin->effect == builtins::Effect::BlockVote ||
                                     call.builtin->effect == builtins::Effect::WarpExchange;
            const std::size_t to_come = is_exchange && !has(stage_, Stage::CompleteCalls) ? 2 : 0;
            require(call.operands.size() + to_come >= call.builtin->argument_count(), call.where,
                    "a wrong argument count");
        }
        if (!call.callee) return;
        require(!has(stage_, Stage::NoRecursion) || callable_.contains(call.callee), call.where, "a cycle of calls");
        require(call.operands.size() == call.callee->parameters.size(), call.where, "a wrong argument count");
        for (std::size_t i = 0; i < call.operands.size(); ++i) check_copy(*call.callee->parameters[i]->type, call[i]);
    }

    void check_variable(const Expr& expr) const {
        const Storage storage = expr.variable->storage;
        if (storage == Storage::Automatic) {
            require(visible_.contains(expr.variable), expr.where, "a variable out of scope");
        } else if (has(stage_, Stage::PassedVariables) && storage != Storage::ReadOnly) {
            require(visible_.contains(expr.variable), expr.where, "a variable that was not passed down");
        }
    }

    void check_expr(const Expr& expr) const {
        require(expr.type != nullptr, expr.where, "an expression without a type");
        require(operand_count(expr.kind).value_or(expr.operands.size()) == expr.operands.size(), expr.where,
                "a wrong operand count");
        require(has_right_operand_types(expr), expr.where, "an operand of a wrong type");
        if (expr.variable) check_variable(expr);
        if (is_write(expr) || expr.is(Kind::AddressOf)) require(is_place(expr[0]), expr.where, "no lvalue");
        if (is_step(expr)) require(!expr.type->is_floating(), expr.where, "++ or -- on a floating type");
        if (expr.is(Kind::Assign) && expr.op == Op::None) check_copy(*expr[0].type, expr[1]);
        check_call(expr);
        if (has(stage_, Stage::AddressSpaces) && expr.type->is_pointer() && !is_null(expr)) {
            require(expr.type->space != Space::Unknown, expr.where, "a pointer without an address space");
        }
    }

    void check_jump(const Stmt& stmt, Inside inside) {
        switch (stmt.kind) {
        case Stmt::Kind::Break:
            return require(inside.loop || inside.choice, stmt.where, "a break with nothing to leave");
        case Stmt::Kind::Continue: return require(inside.loop, stmt.where, "a continue outside a loop");
        case Stmt::Kind::Case:
        case Stmt::Kind::Default: return require(inside.choice, stmt.where, "a case outside a switch");
        case Stmt::Kind::Label:
            return require(labels_.insert(stmt.label).second, stmt.where, "a label that stands twice");
        case Stmt::Kind::Goto: return gotos_.push_back(&stmt);
        default: return;
        }
    }

    void check_block(const Block& block, Inside inside) {
        for (const Stmt& stmt : block) check_stmt(stmt, inside);
        forget(block);
    }

    void check_stmt(const Stmt& stmt, Inside inside) {
        require(!stmt.is(Stmt::Kind::Region), stmt.where, "a region without its loops");
        check_jump(stmt, inside);
        for (const Stmt& first : stmt.init) check_stmt(first, inside);
        for (const Declarator& declarator : stmt.declarators) visible_.insert(declarator.variable);
        for_each_own_expr(stmt, [&](const Expr& full) { for_each_expr(full, [&](const Expr& e) { check_expr(e); }); });
        for (const auto& [variable, initializer] : stmt.declarators) {
            if (initializer) check_copy(*variable->type, *initializer);
        }
        if (stmt.is(Stmt::Kind::Return) && stmt.value) check_copy(*function_.result, *stmt.value);
        check_block(stmt.body, {inside.loop || stmt.is_loop(), inside.choice || stmt.is(Stmt::Kind::Switch)});
        check_block(stmt.otherwise, inside);
        forget(stmt.init);
    }

    void forget(const Block& scope) {
        for (const Stmt& stmt : scope) {
            for (const Declarator& declarator : stmt.declarators) visible_.erase(declarator.variable);
        }
    }

    const Function& function_;
    Stage stage_;
    const std::set<const Function*>& callable_;
    std::set<const Variable*> visible_;
    std::set<std::string> labels_;
    std::vector<const Stmt*> gotos_;
};

/// One work-item runs all the threads, so nothing may wait for another or ask which one it is.
void check_looped(const Kernel& kernel) {
    for (const Function* function : call_tree(kernel.body)) {
        for_each_expr(function->body, [&](const Expr& expr) {
            if (expr.builtin && expr.builtin->synchronizes())
                report_fault("a barrier in a looped form", *function, expr.where);
            if (expr.is(Kind::WorkItem) && (expr.query == Query::LocalId || expr.query == Query::GlobalId))
                report_fault("a work-item's id in a looped form", *function, expr.where);
        });
    }
}

}  // namespace

void report_fault(std::string_view fault, const Function& function, const Location& where) {
    throw InternalError(fmt::format("{} in '{}', near line {}", fault, function.name, where.line()));
}

void verify(const Module& module, Stage stage) {
    std::set<const Function*> earlier;
    for (const Function* function : reachable_functions(module)) {
        const auto kernel = std::ranges::find(module.kernels, function, &Kernel::body);
        Verifier(*function, stage, earlier).run(kernel != module.kernels.end() ? &*kernel : nullptr);
        earlier.insert(function);
    }
    for (const Kernel& kernel : module.kernels) {
        if (kernel.form.is_looped()) check_looped(kernel);
        if (has(stage, Stage::Entries) && (!kernel.entry || kernel.entry->parameters.size() != kernel.arguments.size()))
            report_fault("an entry that does not match its arguments", *kernel.body, kernel.body->where);
    }
}

}  // namespace cu2cl::ir
