// A pointer of Space::Any is printed as a global one whose top bits tell the true space, so arithmetic and comparison
// need nothing. Only an access does: it moves into a function that tries each space.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

using ir::Expr;
using ir::Space;
using Kind = Expr::Kind;

bool is_any(const Expr& expr) { return expr.type->is_pointer() && expr.type->space == Space::Any; }

Expr narrowed(const Expr& pointer, Space space) {
    const ir::TypeRef type = ir::modified(pointer.type, [&](ir::Type& placed) { placed.space = space; });
    if (space == Space::Global) return ir::cast(type, pointer);
    return ir::cast(type, ir::call_builtin(builtins::Id::FromAny, ir::pointer_to(ir::void_type(), space), {pointer}));
}

class Lowering {
public:
    explicit Lowering(ir::Module& module) : module_(module) {}

    void lower(ir::Block& body) {
        ir::for_each_stmt(body, [&](ir::Stmt& stmt) { ir::for_each_own_expr(stmt, [&](Expr& full) { value(full); }); });
    }

private:
    /// The operands of a place that are not places themselves.
    void inside(Expr& place) {
        const bool is_part = place.is(Kind::Member) || place.is(Kind::Lane) || place.is(Kind::Decay);
        for (Expr& operand : place.operands) is_part&& ir::is_place(operand) ? inside(operand) : value(operand);
    }

    void value(Expr& expr) {
        const bool takes_place = ir::is_write(expr) || expr.is(Kind::AddressOf) || expr.is(Kind::Decay);
        if (ir::is_place(expr)) {
            inside(expr);
            if (ir::space_of_place(expr) != Space::Any) return;
            Expr load = ir::make(Kind::Deref, ir::unqualified(expr.type), {ir::address_of(expr)});
            expr = dispatch(std::move(load), 0, "load");
            return;
        }
        for (Expr& operand : expr.operands)
            takes_place && &operand == expr.operands.data() ? inside(operand) : value(operand);

        if (ir::is_write(expr) && ir::space_of_place(expr[0]) == Space::Any) {
            expr[0] = ir::address_of(std::move(expr[0]));
            const char* name = expr.op == ir::Op::None ? "store" : "update";
            expr = dispatch(std::move(expr), 0, name);
        } else if (expr.builtin || expr.is(Kind::Log)) {
            const auto pointer = std::ranges::find_if(expr.operands, is_any);
            if (pointer == expr.operands.end() || is(expr, builtins::Id::FromAny)) return;
            if (is(expr, builtins::Id::IsIn)) return;
            const auto position = static_cast<std::size_t>(pointer - expr.operands.begin());
            const std::string name = expr.builtin ? expr.builtin->name : "print";
            expr = dispatch(std::move(expr), position, name);
        }
    }

    /// A call that does `operation`, whose operand at `position` is the tagged pointer.
    Expr dispatch(Expr operation, std::size_t position, const std::string& name) {
        std::string key = fmt::format("{} {} {}", name, static_cast<int>(operation.op), position);
        for (const Expr& operand : operation.operands) {
            for (const ir::Type* part = operand.type.get(); part; part = part->element.get()) {
                key += fmt::format(" {}{}{}{}{}{}", ir::word_for(*part), ir::name_of(part->space), part->is_const,
                                   part->is_volatile, part->may_alias, static_cast<const void*>(part->record));
            }
        }
        std::vector<Expr> arguments = operation.operands;
        ir::Function*& function = functions_[key];
        if (!function) function = dispatcher(std::move(operation), position, name);
        return ir::call(function, std::move(arguments));
    }

    ir::Function* dispatcher(Expr operation, std::size_t position, const std::string& name) {
        const ir::TypeRef pointee = operation[position].type->element;
        // memcpy and memset return their first argument.
        const bool returns_target = operation.builtin && operation.type->is_pointer();
        ir::Function* function = module_.add_function(name + "_any", operation.type);
        for (Expr& operand : operation.operands) {
            function->parameters.push_back(
                module_.add_variable(operand.type->is_pointer() ? "p" : "value", ir::unqualified(operand.type)));
            operand = ir::reference(function->parameters.back());
        }
        const Expr pointer = operation[position];
        const bool is_atomic = operation.builtin && operation.builtin->effect == builtins::Effect::Atomic;
        const bool writes = ir::is_write(operation) ||
                            (operation.builtin && operation.builtin->has_side_effects() && !pointee->is_const);

        for (const Space space : {Space::Local, Space::Private, Space::Constant, Space::Global}) {
            if ((space == Space::Private && is_atomic) || (space == Space::Constant && writes)) continue;
            Expr access = operation;
            access[position] = narrowed(pointer, space);
            if (ir::is_write(access)) access[0] = ir::deref(std::move(access[0]));
            if (returns_target)
                access.type = ir::modified(access.type, [&](ir::Type& type) { type.space = access[0].type->space; });

            ir::Block finish;
            std::optional<Expr> result = access;
            if (returns_target || access.type->is_void()) {
                finish.push_back(ir::statement(std::move(access)));
                result = returns_target ? std::optional(operation[0]) : std::nullopt;
            }
            finish.push_back(ir::make(ir::Stmt::Kind::Return, std::move(result)));
            if (space == Space::Global) {
                for (ir::Stmt& stmt : finish) function->body.push_back(std::move(stmt));
            } else {
                Expr tag = ir::make(Kind::Literal, ir::scalar_type(ir::Scalar::Int));
                tag.text = space == Space::Local     ? "CU2CL_LOCAL"
                           : space == Space::Private ? "CU2CL_PRIVATE"
                                                     : "CU2CL_CONSTANT";
                Expr test = ir::call_builtin(builtins::Id::IsIn, ir::scalar_type(ir::Scalar::Bool), {pointer, tag});
                function->body.push_back(ir::if_then(std::move(test), std::move(finish)));
            }
        }
        // Another operand may be tagged too.
        lower(function->body);
        return function;
    }

    ir::Module& module_;
    std::map<std::string, ir::Function*> functions_;
};

}  // namespace

void lower_any_space(ir::Module& module) {
    Lowering lowering(module);
    for (ir::Function* function : ir::reachable_functions(module)) lowering.lower(function->body);
}

}  // namespace cu2cl::passes
