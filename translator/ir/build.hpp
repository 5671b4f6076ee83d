// Makes well-typed expressions and statements, and folds what would read badly, such as `*&x`.
#pragma once

#include <string_view>

#include "ir/ir.hpp"

namespace cu2cl::ir {

Expr make(Expr::Kind kind, TypeRef type, std::vector<Expr> operands = {});

Expr integer(std::int64_t value, Scalar scalar = Scalar::Int);
Expr boolean(bool value);
/// The shortest literal that has exactly this value.
Expr floating(double value, Scalar scalar);
Expr string(std::string bytes);
/// Zero, null, or an aggregate of them.
Expr zero(const TypeRef& type);
Expr reference(Variable* variable);
Expr work_item(Query query, int dimension);

Expr unary(Op op, Expr operand);
/// Typed as its left operand, or as bool; the caller has converted the operands.
Expr binary(Op op, Expr left, Expr right);
Expr assign(Expr target, Expr value, Op op = Op::None);
Expr conditional(Expr condition, Expr then, Expr otherwise);
Expr logical_not(Expr condition);
/// `first, then`; a place if `then` is one and `as_place`.
Expr sequence(Expr first, Expr then, bool as_place = false);

/// A cast that is always printed.
Expr cast(const TypeRef& type, Expr operand);
/// Converts a scalar as C does by itself in an assignment, if its type differs.
Expr implicit_cast(const TypeRef& type, Expr operand);
/// Gives a scalar exactly this type in print, as OpenCL's overloaded functions need.
Expr exactly(const TypeRef& type, Expr operand);

/// Casts the sizes and pointer differences among an operator's operands to 64 bits, where the 32 that they have on a
/// DSP could change the result.
Expr with_host_widths(Expr operation);

Expr address_of(Expr place);
Expr deref(Expr pointer);
Expr decay(Expr array);
Expr index(Expr pointer, Expr position);
Expr member(Expr record, Field* field);
Expr lane(Expr vector, int position);
Expr call(Function* callee, std::vector<Expr> arguments);
Expr call_builtin(builtins::Id id, TypeRef result, std::vector<Expr> arguments);
/// For the front end, which has CUDA's names.
Expr call_builtin(std::string_view name, TypeRef result, std::vector<Expr> arguments);

Stmt make(Stmt::Kind kind, std::optional<Expr> value = {}, Block body = {});
void append(Block& block, Block more);
Stmt statement(Expr expr);
Stmt declare(Variable* variable, std::optional<Expr> initializer = {});
/// Assigns, also where the place is an array.
Block store(Module& module, const Expr& place, Expr value);
/// Printed on one line where the body is one simple statement.
Stmt if_then(Expr condition, Block body);

}  // namespace cu2cl::ir
