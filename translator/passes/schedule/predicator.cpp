#include "passes/schedule/predicator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/split_choices.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Effect;
using ir::Block;
using ir::Expr;
using ir::Stmt;
using Kind = Stmt::Kind;

ir::TypeRef bool_type() { return ir::scalar_type(ir::Scalar::Bool); }

bool is_barrier(const Stmt& stmt) {
    return stmt.is(Kind::Expression) && stmt.value->builtin && stmt.value->builtin->effect == Effect::Barrier;
}

/// Without a `!`, where a test of integers has an opposite.
Expr opposite(Expr test) {
    using enum ir::Op;
    static const std::map<ir::Op, ir::Op> opposites{{Less, GreaterEqual}, {GreaterEqual, Less}, {Greater, LessEqual},
                                                    {LessEqual, Greater}, {Equal, NotEqual},    {NotEqual, Equal}};
    if (test.is(Or)) return ir::binary(And, opposite(std::move(test[0])), opposite(std::move(test[1])));
    if (!ir::is_comparison(test.op) || !test[0].type->is_integer()) return ir::logical_not(std::move(test));
    test.op = opposites.at(test.op);
    return test;
}

Expr scratch(ir::Module& module, Effect effect) {
    // A block has at most 1024 threads.
    const bool for_lanes = effect == Effect::WarpExchange;
    const ir::TypeRef words = ir::array_of(ir::scalar_type(ir::Scalar::UInt), for_lanes ? 1024 : 1);
    return ir::decay(
        ir::reference(module.support_variable(for_lanes ? "cu2cl_lanes" : "cu2cl_votes", words, ir::Storage::Shared)));
}

}  // namespace

void Predicator::rewrite(ir::Function& function, ir::Variable* mask) {
    Block in = std::exchange(function.body, {});
    Block& out = function.body;
    const auto last =
        std::find_if(in.rbegin(), in.rend(), [&](const Stmt& stmt) { return synchronization_.is_in(stmt); }).base();
    const auto open_function_mask = [&](ir::Variable* active, Block::iterator from) {
        frames_.push_back({active, Role::Function});
        std::for_each(from, last, [&](const Stmt& stmt) { note_writes(stmt); });
        if (function.result->is_void()) return;
        result_ = new_variable("result", function.result);
        out.push_back(ir::declare(result_, ir::zero(function.result)));
    };
    if (mask) {
        stale_.insert(function.parameters.begin(), function.parameters.end());
        open_function_mask(mask, in.begin());
    }
    for (auto stmt = in.begin(); stmt != last; ++stmt) {
        if (frames_.empty() && uniformity_.divergent_jumps(*stmt).returns) {
            // Most often it is `if (i >= n) return;`, which only gives the mask its first value.
            const bool is_plain = stmt->is(Kind::If) && stmt->otherwise.empty() && stmt->body.size() == 1 &&
                                  stmt->body[0].is(Kind::Return) && !stmt->body[0].value &&
                                  !synchronization_.is_in(*stmt);
            ir::Variable* active = new_mask("active", is_plain ? opposite(*stmt->value) : ir::boolean(true), out);
            out.back().trivia = std::exchange(stmt->trivia, {});
            // Loops over threads have no calls that wait, and so no masked copies.
            out.back().trivia.leading.emplace_back(
                masked_copy_
                    ? "// The whole group must reach each barrier, so a work-item that returns early only idles."
                    : "// A thread that returns early skips the rest of this loop, and the later ones.");
            open_function_mask(active, stmt);
            if (is_plain) continue;
        }
        add(std::move(*stmt), out);
    }
    if (!frames_.empty() && (last != in.end() || result_)) {
        Stmt leave = ir::make(Kind::Return, result_ ? std::optional(ir::reference(result_)) : std::nullopt);
        out.push_back(last == in.end() ? leave : ir::if_then(ir::logical_not(ir::reference(frames_[0].mask)), {leave}));
    }
    out.insert(out.end(), std::make_move_iterator(last), std::make_move_iterator(in.end()));
}

Expr Predicator::masked(Expr condition) const {
    return mask() ? ir::binary(ir::Op::And, ir::reference(mask()), std::move(condition)) : condition;
}

ir::Variable* Predicator::new_variable(const std::string& name, const ir::TypeRef& type) {
    ir::Variable* variable = module_.add_variable(name, ir::unqualified(type));
    stale_.insert(variable);
    uniformity_.mark_varying(variable);
    return variable;
}

ir::Variable* Predicator::new_mask(const std::string& name, Expr initial, Block& out) {
    ir::Variable* variable = new_variable(name, bool_type());
    out.push_back(ir::declare(variable, std::move(initial)));
    open_guard_ = nullptr;
    return variable;
}

Expr Predicator::any_thread(ir::Variable* of) {
    return ir::call_builtin(builtins::Id::GroupAny, bool_type(),
                            {ir::reference(of), scratch(module_, Effect::BlockVote)});
}

bool Predicator::is_harmless(const Expr& expr) {
    if (expr.is(Expr::Kind::Decay) && expr[0].is(Expr::Kind::Variable)) return true;
    const bool divides = (expr.is(ir::Op::Divide) || expr.is(ir::Op::Remainder)) && expr.type->is_integer();
    const bool loads = expr.is(Expr::Kind::Index) || expr.is(Expr::Kind::Deref) ||
                       (expr.variable && expr.variable->storage != ir::Storage::Automatic);
    const bool reads_memory =
        expr.builtin && std::ranges::any_of(expr.operands, [](auto& o) { return o.type->is_pointer(); });
    if (loads || reads_memory || (divides && ir::constant_value(expr[1]).value_or(0) <= 0)) return false;
    const bool acts = ir::is_write(expr) || expr.callee || expr.is(Expr::Kind::Log) ||
                      (expr.builtin && expr.builtin->has_side_effects());
    return !acts && std::ranges::all_of(expr.operands, is_harmless);
}

bool Predicator::is_common(const Expr& expr) const {
    if (uniformity_.is_varying(expr)) return false;
    return !mask() ||
           (is_harmless(expr) && !ir::any_expr(expr, [&](const Expr& part) { return stale_.contains(part.variable); }));
}

void Predicator::note_writes(const Stmt& stmt) {
    ir::for_each_expr(stmt, [&](const Expr& expr) {
        if (const ir::Variable* target = ir::is_write(expr) ? ir::root_variable(expr[0]) : nullptr)
            stale_.insert(target);
    });
}

/// `for (int i = a; i < b; i += c)`, where masked threads can do the counting too.
bool Predicator::is_counted_loop(const Stmt& loop) {
    if (!loop.is(Kind::For) || !loop.value || !loop.step || loop.init.empty() || loop.init[0].declarators.size() != 1)
        return false;
    const auto& [counter, first] = loop.init[0].declarators[0];
    const auto writes_counter = [counter = counter](const Expr& expr) {
        return ir::is_write(expr) && expr[0].variable == counter;
    };
    const bool jumps =
        std::ranges::any_of(loop.body, [&](const Stmt& stmt) { return uniformity_.divergent_jumps(stmt, true).any(); });
    if (!first || !writes_counter(*loop.step) || jumps || ir::any_expr(loop.body, writes_counter)) return false;

    stale_.erase(counter);
    const bool divides = loop.step->op == ir::Op::Divide || loop.step->op == ir::Op::Remainder;
    const bool is_counted =
        is_common(*first) && is_common(*loop.value) &&
        std::ranges::all_of(loop.step->operands, [&](const Expr& operand) { return is_common(operand); }) &&
        (!divides || ir::constant_value((*loop.step)[1]).value_or(0) > 0);
    if (!is_counted) stale_.insert(counter);
    return is_counted;
}

Block Predicator::block(Block in) {
    Block out;
    open_guard_ = nullptr;
    for (Stmt& stmt : in) add(std::move(stmt), out);
    open_guard_ = nullptr;
    return out;
}

void Predicator::add_under(Frame frame, Block in, Block& out) {
    frames_.push_back(frame);
    append(out, block(std::move(in)));
    frames_.pop_back();
}

void Predicator::add(Stmt stmt, Block& out) {
    if (!synchronization_.is_in(stmt))
        return stmt.is(Kind::Declaration) ? add_declaration(std::move(stmt), out) : add_guarded(std::move(stmt), out);

    open_guard_ = nullptr;
    const std::size_t first = out.size();
    ir::Trivia trivia = stmt.trivia;
    stmt.trivia = {false, {}, trivia.trailing};
    if (is_barrier(stmt)) {
        out.push_back(std::move(stmt));
    } else if (stmt.is(Kind::If)) {
        add_if(std::move(stmt), out);
    } else if (stmt.is_loop()) {
        add_loop(std::move(stmt), out);
    } else if (stmt.is(Kind::Switch) && (mask() || uniformity_.diverges(stmt))) {
        ir::Variable* selector = new_variable("selector", stmt.value->type);
        out.push_back(ir::make(Kind::Block, {},
                               block(split_switch(std::move(stmt), selector, new_variable("in_case", bool_type())))));
    } else if (stmt.is(Kind::Block) || stmt.is(Kind::Switch)) {
        if (stmt.value) extract_barriers(*stmt.value, out);
        stmt.body = block(std::move(stmt.body));
        out.push_back(std::move(stmt));
    } else if (stmt.is(Kind::Declaration)) {
        add_declaration(std::move(stmt), out);
    } else {
        extract_barriers(*stmt.value, out);
        if (stmt.is(Kind::Return) || ir::has_side_effects(*stmt.value)) add_guarded(std::move(stmt), out);
    }
    out[first].trivia.blank_line_before = trivia.blank_line_before;
    out[first].trivia.leading = std::move(trivia.leading);
}

void Predicator::add_guarded(Stmt stmt, Block& out) {
    if (!mask()) return out.push_back(std::move(stmt));

    analysis::Jumps jumps = uniformity_.divergent_jumps(stmt, true);
    jumps.goes_to = false;
    Block pieces{std::move(stmt)};
    std::string label;
    if (jumps.any()) replace_jumps(pieces, jumps, true, label);
    if (!label.empty()) {
        pieces.push_back(ir::make(Kind::Label));
        pieces.back().label = label;
    }
    if (open_guard_ != mask()) {
        out.push_back(ir::if_then(ir::reference(mask()), {}));
        std::swap(out.back().trivia, pieces[0].trivia);
        std::swap(out.back().trivia.trailing, pieces[0].trivia.trailing);
    }
    Stmt& guard = out.back();
    append(guard.body, std::move(pieces));
    guard.braced = guard.body.size() > 1 || !guard.body[0].is(Kind::Expression);
    // After a jump, the mask must be tested again.
    open_guard_ = jumps.any() ? nullptr : mask();
}

void Predicator::replace_jumps(Block& block, analysis::Jumps escaping, bool is_last, std::string& label) {
    Block out;
    for (Stmt& stmt : block) {
        const bool ends = is_last && &stmt == &block.back();
        const bool escapes = stmt.is(Kind::Return) || (stmt.is(Kind::Break) && escaping.breaks) ||
                             (stmt.is(Kind::Continue) && escaping.continues);
        if (!escapes) {
            const bool captures = stmt.is_loop() || stmt.is(Kind::Switch);
            const analysis::Jumps inner{true, escaping.breaks && !captures, escaping.continues && !stmt.is_loop(),
                                        false};
            replace_jumps(stmt.body, inner, ends && !captures, label);
            replace_jumps(stmt.otherwise, inner, ends, label);
            out.push_back(std::move(stmt));
            continue;
        }
        const std::size_t first = out.size();
        if (stmt.value) out.push_back(ir::statement(ir::assign(ir::reference(result_), *std::move(stmt.value))));
        const Role outermost = stmt.is(Kind::Return)  ? Role::Function
                               : stmt.is(Kind::Break) ? Role::Loop
                                                      : Role::Iteration;
        Expr cleared = ir::boolean(false);
        for (auto frame = frames_.rbegin(); frame != frames_.rend(); ++frame) {
            cleared = ir::assign(ir::reference(frame->mask), std::move(cleared));
            if (frame->role == outermost) break;
        }
        out.push_back(ir::statement(std::move(cleared)));
        out[first].trivia = std::move(stmt.trivia);
        if (ends) continue;
        if (label.empty()) label = fmt::format("cu2cl_idle_{}", ++labels_);
        out.push_back(ir::make(Kind::Goto));
        out.back().label = label;
    }
    block = std::move(out);
}

void Predicator::add_declaration(Stmt stmt, Block& out) {
    const bool runs_anywhere = std::ranges::all_of(
        stmt.declarators, [&](const ir::Declarator& one) { return !one.initializer || is_harmless(*one.initializer); });
    const auto is_split = [&](const ir::Declarator& one) { return one.initializer && must_split(*one.initializer); };
    if (!mask() && stmt.declarators.size() > 1 && std::ranges::any_of(stmt.declarators, is_split)) {
        // What is split off one initialiser may need the variables before it.
        for (auto& [variable, initializer] : stmt.declarators)
            add_declaration(ir::declare(variable, std::move(initializer)), out);
        return;
    }
    if (!mask() || runs_anywhere) {
        for (auto& [variable, initializer] : stmt.declarators) {
            if (initializer) extract_barriers(*initializer, out);
            if (mask() && initializer && !is_common(*initializer)) stale_.insert(variable);
        }
        open_guard_ = nullptr;
        return out.push_back(std::move(stmt));
    }

    // The name must outlive the guard, so it is declared before it and assigned inside.
    for (auto& [variable, initializer] : stmt.declarators) {
        if (initializer) extract_barriers(*initializer, out);
        stale_.insert(variable);
        if (!ir::innermost(variable->type)->is_volatile) variable->type = ir::unqualified(variable->type);
        const bool is_scalar = !variable->type->is_array() && variable->storage == ir::Storage::Automatic;
        Stmt declaration = ir::declare(variable, is_scalar ? std::optional(ir::zero(variable->type)) : std::nullopt);
        const bool joins_guard = open_guard_ == mask();
        out.insert(joins_guard ? out.end() - 1 : out.end(), std::move(declaration));
        if (!initializer) continue;
        Block stores = ir::store(module_, ir::reference(variable), *std::move(initializer));
        stores[0].trivia = std::exchange(stmt.trivia, {});
        for (Stmt& store : stores) add_guarded(std::move(store), out);
    }
}

void Predicator::add_if(Stmt stmt, Block& out) {
    const bool is_uniform = is_common(*stmt.value);
    extract_barriers(*stmt.value, out);
    if (is_uniform) {
        stmt.body = block(std::move(stmt.body));
        stmt.otherwise = block(std::move(stmt.otherwise));
        return out.push_back(std::move(stmt));
    }
    if (!synchronization_.is_in(stmt.body) && !synchronization_.is_in(stmt.otherwise))
        return add_guarded(std::move(stmt), out);

    note_writes(stmt);
    Block scope;
    ir::Variable* taken = new_mask("taken", masked(*stmt.value), scope);
    ir::Variable* skipped =
        stmt.otherwise.empty() ? nullptr : new_mask("skipped", masked(ir::logical_not(ir::reference(taken))), scope);
    add_under({taken, Role::Branch}, std::move(stmt.body), scope);
    if (skipped) add_under({skipped, Role::Branch}, std::move(stmt.otherwise), scope);
    out.push_back(ir::make(Kind::Block, {}, std::move(scope)));
}

void Predicator::add_loop(Stmt stmt, Block& out) {
    bool splits_head = false;
    ir::for_each_own_expr(stmt, [&](const Expr& full) { splits_head = splits_head || must_split(full); });
    if (!splits_head && (mask() ? is_counted_loop(stmt) : !uniformity_.diverges(stmt))) {
        if (!mask()) stmt.init = block(std::move(stmt.init));
        ir::for_each_own_expr(stmt, [&](Expr& full) { extract_barriers(full, out); });
        const auto is_bound = [&](const Expr& part) {
            return part.variable && part.variable != stmt.init[0].declarators[0].variable;
        };
        // A block that has returned whole may have bounds that make no sense.
        const bool needs_a_thread =
            mask() && (ir::any_expr(stmt.init, is_bound) || ir::any_expr(*stmt.value, is_bound) ||
                       ir::any_expr(*stmt.step, is_bound));
        stmt.body = block(std::move(stmt.body));
        return out.push_back(needs_a_thread ? ir::if_then(any_thread(mask()), {std::move(stmt)}) : std::move(stmt));
    }

    note_writes(stmt);
    Block scope = block(std::move(stmt.init));
    ir::Variable* looping = new_mask("looping", mask() ? ir::reference(mask()) : ir::boolean(true), scope);
    frames_.push_back({looping, Role::Loop});
    Block pass;
    const auto add_test = [&] {
        if (stmt.value) add(ir::statement(ir::assign(ir::reference(looping), *stmt.value)), pass);
        pass.push_back(ir::if_then(ir::logical_not(any_thread(looping)), {ir::make(Kind::Break)}));
        open_guard_ = nullptr;
    };
    if (!stmt.is(Kind::DoWhile)) add_test();
    const bool continues = std::ranges::any_of(
        stmt.body, [&](const Stmt& inner) { return uniformity_.divergent_jumps(inner, true).continues; });
    if (continues) {
        add_under({new_mask("in_pass", ir::reference(looping), pass), Role::Iteration}, std::move(stmt.body), pass);
    } else {
        append(pass, block(std::move(stmt.body)));
    }
    if (stmt.step) add(ir::statement(*stmt.step), pass);
    if (stmt.is(Kind::DoWhile)) add_test();
    frames_.pop_back();
    open_guard_ = nullptr;

    scope.push_back(ir::make(Kind::While, ir::boolean(true), std::move(pass)));
    out.push_back(ir::make(Kind::Block, {}, std::move(scope)));
}

bool Predicator::must_split(const Expr& expr) {
    return ir::any_expr(expr, [&](const Expr& part) {
        if (!is_sequenced(part) || !(mask() || (!part.is(ir::Op::Comma) && uniformity_.is_varying(part[0]))))
            return false;
        return std::any_of(part.operands.begin() + 1, part.operands.end(),
                           [&](const Expr& later) { return synchronization_.is_in(later); });
    });
}

void Predicator::extract_barriers(Expr& expr, Block& out) {
    if (!synchronization_.is_in(expr)) return;
    if (is_sequenced(expr) && must_split(expr)) {
        ir::Variable* result =
            expr.is(ir::Op::Comma) || expr.type->is_void() ? nullptr : new_variable("chosen", expr.type);
        for (Stmt& stmt : split_expression(expr, result)) add(std::move(stmt), out);
        return extract_barriers(expr, out);
    }
    for (Expr& operand : expr.operands) extract_barriers(operand, out);
    if (expr.is(ir::Op::Comma) && !ir::has_side_effects(expr[0])) {
        expr = Expr(std::move(expr[1]));
        return;
    }
    if (!synchronization_.waits(expr)) return;

    if (mask()) {
        for (Expr& argument : expr.operands) {
            if (is_harmless(argument)) continue;
            ir::Variable* holder = new_variable("argument", argument.type);
            add_declaration(ir::declare(holder, std::exchange(argument, ir::reference(holder))), out);
        }
    }
    const Expr takes_part = mask() ? ir::reference(mask()) : ir::boolean(true);
    if (expr.builtin && (expr.builtin->effect == Effect::BlockVote || expr.builtin->effect == Effect::WarpExchange)) {
        expr.operands.push_back(takes_part);
        expr.operands.push_back(scratch(module_, expr.builtin->effect));
    } else if (expr.callee && mask()) {
        expr.callee = masked_copy_(expr.callee);
        expr.operands.push_back(takes_part);
    }
    if (!mask()) return;

    open_guard_ = nullptr;
    if (expr.type->is_void()) {
        out.push_back(ir::statement(std::exchange(expr, ir::cast(ir::void_type(), ir::integer(0)))));
    } else {
        ir::Variable* holder = new_variable("outcome", expr.type);
        out.push_back(ir::declare(holder, std::exchange(expr, ir::reference(holder))));
    }
}

}  // namespace cu2cl::passes
