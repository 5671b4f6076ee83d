//     for (t...) if (x[t] > limit) atomicAdd(count, 1);
//
// becomes
//
//     total = 0;  for (t...) if (x[t] > limit) total += 1;  if (total != 0) atomicAdd(count, total);
//
// It is the last thing that each thread does in the loop, so it may wait until all have got there. Floats must be added
// to the memory one by one, or they would round as in no order of the threads; they are kept, and added in one go.
#include <algorithm>

#include "ir/build.hpp"
#include "ir/builtins/atomic_operations.hpp"
#include "ir/query.hpp"
#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {
namespace {

using builtins::AtomicOperation;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::reference;
using ir::Stmt;

constexpr std::int64_t most_addends = 256;

/// The last expression of a thread, if it gets there.
Expr* last_expression(Block& block) {
    const auto last =
        std::find_if(block.rbegin(), block.rend(), [](const Stmt& stmt) { return !stmt.is(Stmt::Kind::Empty); });
    if (last == block.rend()) return nullptr;
    if (last->is(Stmt::Kind::Expression) && last->value) return &*last->value;
    const bool is_plain = last->is(Stmt::Kind::Block) || (last->is(Stmt::Kind::If) && last->otherwise.empty());
    return is_plain ? last_expression(last->body) : nullptr;
}

Block gather_integers(Tuning& tuning, Stmt& loop, Expr& atomic, AtomicOperation operation) {
    const ir::TypeRef type = ir::scalar_type(atomic.type->scalar);
    const bool compares = operation == AtomicOperation::Min || operation == AtomicOperation::Max;
    // Unsigned sums wrap, as the atomic does.
    const ir::TypeRef own =
        compares ? type : ir::scalar_type(size_of(*type) == 8 ? ir::Scalar::ULong : ir::Scalar::UInt);
    const analysis::Range range = analysis::range_of(*own);
    const bool starts_high = operation == AtomicOperation::Min || operation == AtomicOperation::And;
    const Expr neutral =
        ir::integer(static_cast<std::int64_t>(starts_high ? range.greatest : range.least), own->scalar);
    const Expr total = reference(tuning.module.add_variable("total", own));

    Expr once = atomic;
    once[1] = ir::exactly(type, total);
    const Expr value = ir::exactly(own, ir::exactly(type, atomic[1]));
    const auto pick = operation == AtomicOperation::Min ? builtins::Id::Min : builtins::Id::Max;
    const Op op = operation == AtomicOperation::And   ? Op::BitAnd
                  : operation == AtomicOperation::Or  ? Op::BitOr
                  : operation == AtomicOperation::Xor ? Op::BitXor
                                                      : Op::Add;
    atomic = compares ? ir::assign(total, ir::call_builtin(pick, own, {total, value})) : ir::assign(total, value, op);
    return {ir::declare(total.variable, neutral), loop,
            ir::if_then(ir::binary(Op::NotEqual, total, neutral), {ir::statement(std::move(once))})};
}

Block gather_floats(Tuning& tuning, Stmt& loop, Expr& atomic) {
    const Expr first = reference(tuning.module.add_variable("strip", counter_of(loop)->type));
    tuning.ranges.note(first.variable, tuning.ranges.of(*counter_of(loop)));
    ir::Variable* array =
        tuning.module.add_variable("addends", ir::array_of(ir::unqualified(atomic.type), most_addends));
    const Expr addends = ir::decay(reference(array));
    const Expr count = reference(tuning.module.add_variable("addend_count", first.type));
    const Expr flush = ir::call_builtin("cu2cl_atomic_add_each", ir::void_type(), {atomic[0], addends, count});
    atomic = ir::assign(ir::index(addends, ir::unary(Op::PostIncrement, count)), atomic[1]);

    Block strip{ir::declare(array), ir::declare(count.variable, ir::integer(0))};
    const Expr last = tuning.declare_bound(
        "strip_end", call_support("cu2cl_end_of_strip", {first, ir::integer(most_addends), end_of(loop)}), loop, strip);
    strip.push_back(tuning.make_loop(loop, first, last, loop.body));
    strip.push_back(ir::statement(flush));
    Stmt strips = counted_loop(first.variable, begin_of(loop), end_of(loop), std::move(strip));
    strips.step = ir::assign(first, ir::integer(most_addends), Op::Add);
    return {std::move(strips)};
}

}  // namespace

Rewritten gather_atomics(Tuning& tuning, const Stmt& loop) {
    const analysis::Range rounds = tuning.ranges.of(*counter_of(loop));
    Stmt changed = loop;
    Expr* atomic = last_expression(changed.body);
    const auto operation = atomic ? builtins::atomic_operation(*atomic) : std::nullopt;
    if (!operation || operation == AtomicOperation::Other || rounds.greatest - rounds.least < 4 ||
        (*atomic)[0].type->space != ir::Space::Global)
        return {};
    // `&counts[block]` reads nothing.
    const Expr& address = (*atomic)[0];
    const bool is_element = address.is(Expr::Kind::AddressOf) && address[0].is(Expr::Kind::Index);
    const analysis::LinearForms forms = tuning.forms_for(loop);
    const auto is_invariant = [&](const Expr& part) { return forms.is_invariant(part); };
    if (is_element ? !std::ranges::all_of(address[0].operands, is_invariant) : !is_invariant(address)) return {};
    if (atomic->type->is_integer()) return gather_integers(tuning, changed, *atomic, *operation);
    return atomic->type->is(ir::Scalar::Float) ? Rewritten(gather_floats(tuning, changed, *atomic)) : std::nullopt;
}

}  // namespace cu2cl::passes
