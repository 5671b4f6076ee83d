// OpenCL C has no recursion. Functions that call each other become parts of one, which keeps in arrays what each
// unfinished call still needs. A call in tail position is only a jump.
//
//     return n * factorial(n - 1);    becomes    if (depth + 1 >= CU2CL_FRAMES(8)) cu2cl_fail(...);
//                                                n_frames[depth++] = n;
//                                                n = n - 1;
//                                                goto cu2cl_call_factorial;
//                                            cu2cl_return_1:
//                                                n = n_frames[--depth];
//                                                returned = n * returned;
//                                                goto cu2cl_leave;
#include "passes/schedule/lower_recursion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/choices.hpp"
#include "ir/labels.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/schedule/frames.hpp"
#include "passes/schedule/isolate.hpp"
#include "passes/schedule/passes.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

constexpr std::string_view advice = "raise cudaLimitStackSize";
/// No call on a GPU takes less.
constexpr std::uint64_t least_frame_bytes = 8;
/// For one function's frames: as CU2CL_FRAMES gives by default, and where the stack is fixed.
constexpr std::uint64_t default_bytes = 4096, fixed_bytes = 1024;

std::uint64_t frames_in(std::uint64_t room, std::uint64_t frame_bytes) { return room / frame_bytes + 2; }

Expr frames(std::uint64_t frame_bytes) {
    return ir::call_builtin(Id::StackFrames, ir::scalar_type(ir::Scalar::Int),
                            {ir::integer(static_cast<std::int64_t>(frame_bytes))});
}

Stmt jump(Kind kind, std::string label) {
    Stmt stmt = ir::make(kind);
    stmt.label = std::move(label);
    return stmt;
}

Stmt set(Expr target, Expr value) { return ir::statement(ir::assign(std::move(target), std::move(value))); }

bool is_same_result(const ir::Type& a, const ir::Type& b) {
    return ir::same_shape(a, b) &&
           (!a.element || (a.element->is_const == b.element->is_const &&
                           a.element->is_volatile == b.element->is_volatile && is_same_result(*a.element, *b.element)));
}

/// Makes each call whose result is only passed on the whole value of a return, and marks it as implicit. A choice that
/// is returned becomes an if, so that no variable carries its result through a call.
class Tails {
public:
    Tails(const ir::Function& function, const Functions& cycle)
        : result_(function.result), cycle_(cycle), may_jump_(escaping_variables(function, cycle).empty()) {}

    void mark(Block& block, bool ends_function) {
        for (auto stmt = block.rbegin(); stmt != block.rend(); ++stmt) {
            if (stmt->is(Kind::Empty)) continue;
            if (ends_function && stmt->is(Kind::Expression) && is_tail(*stmt->value)) stmt->kind = Kind::Return;
            if (stmt->is(Kind::Return) && stmt->value) mark_return(*stmt);
            const bool passes_on = ends_function && (stmt->is(Kind::If) || stmt->is(Kind::Block));
            mark(stmt->body, passes_on);
            mark(stmt->otherwise, passes_on);
            ends_function = stmt->is(Kind::Return) && !stmt->value;
        }
    }

private:
    bool is_tail(const Expr& value) const {
        return may_jump_ && cycle_.contains(value.callee) && is_same_result(*value.callee->result, *result_);
    }

    bool chooses_call(const Expr& value) const {
        const bool chooses = value.is(Expr::Kind::Conditional) || value.is(Op::And) || value.is(Op::Or);
        return chooses && std::any_of(value.operands.begin() + 1, value.operands.end(), [&](const Expr& branch) {
                   return ir::any_expr(branch, [&](const Expr& part) { return cycle_.contains(part.callee); });
               });
    }

    void mark_return(Stmt& stmt) const {
        Expr value = ir::without_parens(*stmt.value);
        if (!is_tail(value) && !chooses_call(value)) return;
        if (value.callee) {
            stmt.value = std::move(value);
            stmt.value->implicit = true;
            return;
        }
        // The branches are marked in their turn.
        const auto giving = [](Expr result) { return Block{ir::make(Kind::Return, std::move(result))}; };
        stmt.kind = Kind::If;
        stmt.body = giving(value.is(Op::Or) ? ir::boolean(true) : value[1]);
        stmt.otherwise = giving(value.is(Op::And) ? ir::boolean(false) : value.operands.back());
        stmt.value = std::move(value[0]);
    }

    ir::TypeRef result_;
    const Functions& cycle_;
    /// Not if an argument may point into the caller.
    bool may_jump_;
};

/// A copy of one function of the cycle.
struct Part {
    const ir::Function* original = nullptr;
    ir::Function* own = nullptr;
    /// Unique among the parts.
    std::string name;
    Frame frame{};
    std::uint64_t frame_bytes = 0;
    /// Of its unfinished calls; null if they keep nothing.
    Variable* depth = nullptr;
    std::map<const Variable*, Variable*> arrays{};
    bool is_called = false;
    bool is_repeated = false;
};

class Merger {
public:
    /// `members` has the entry first.
    Merger(ir::Module& module, const std::vector<ir::Function*>& members)
        : module_(module), cycle_(members.begin(), members.end()) {
        for (const ir::Function* member : members) {
            const bool is_taken = std::ranges::count(parts_, member->name, &Part::name) > 0;
            parts_.push_back({member, module.clone(*member),
                              is_taken ? fmt::format("{}_{}", member->name, parts_.size()) : member->name});
        }
        calls_ = counter(parts_.size() == 1 ? "depth" : "calls");
        for (Part& part : parts_) prepare(part);
        if (call_count_ > 1) {
            callers_ = add_array("callers", ir::scalar_type(call_count_ < 256 ? ir::Scalar::UChar : ir::Scalar::UInt),
                                 call_bytes());
        }
    }

    ir::Function merged() {
        for (Part& part : parts_) rewrite(part, part.own->body);
        ir::Function result = *parts_[0].own;
        Block code;
        for (Part& part : parts_) append(code, code_of(part));
        // The last part goes on by itself.
        if (Block& last = code.back().body; !last.empty() && last.back().label == leave_label()) last.pop_back();
        append(code, leaving());
        if (call_count_ > 0) declarations_.push_back(ir::declare(calls_, ir::integer(0, ir::Scalar::UInt)));
        result.body = std::move(declarations_);
        append(result.body, std::move(code));
        return result;
    }

private:
    static std::string leave_label() { return fmt::format("{}leave", ir::bounded_label_prefix); }
    static std::string return_label(std::size_t call) {
        return fmt::format("{}return_{}", ir::bounded_label_prefix, call);
    }
    static std::string start_label(const Part& part, bool is_tail) {
        return is_tail ? "repeat_" + part.name : fmt::format("{}call_{}", ir::bounded_label_prefix, part.name);
    }

    Variable* counter(const std::string& name) { return module_.add_variable(name, ir::scalar_type(ir::Scalar::UInt)); }
    std::uint64_t call_bytes() const { return parts_.size() == 1 ? parts_[0].frame_bytes : least_frame_bytes; }

    Variable* add_array(const std::string& name, const ir::TypeRef& element, std::uint64_t frame_bytes) {
        const ir::TypeRef type =
            ir::modified(ir::array_of(element, frames_in(default_bytes, frame_bytes)),
                         [&](ir::Type& array) { array.bound = std::make_shared<const Expr>(frames(frame_bytes)); });
        declarations_.push_back(ir::declare(module_.add_variable(name, type)));
        return declarations_.back().declarators[0].variable;
    }

    /// The parameters that every call passes on as they are.
    analysis::Variables unchanged_in(const ir::Function& function) const {
        if (parts_.size() > 1) return {};
        analysis::Variables unchanged(function.parameters.begin(), function.parameters.end());
        for (const Variable* changed : analysis::changed_variables(function.body)) unchanged.erase(changed);
        ir::for_each_expr(function.body, [&](const Expr& expr) {
            for (std::size_t i = 0; cycle_.contains(expr.callee) && i < expr.operands.size(); ++i) {
                if (expr[i].variable != function.parameters[i]) unchanged.erase(function.parameters[i]);
            }
        });
        return unchanged;
    }

    void isolate_calls(ir::Function& function) {
        Tails(function, cycle_).mark(function.body, function.result->is_void());
        const auto is_call = [&](const Expr& expr) { return cycle_.contains(expr.callee) && !expr.implicit; };
        function.body = isolate(module_, std::move(function.body), is_call);
        // A counter may have to move into the frame.
        ir::for_each_stmt(function.body, [&](Stmt& stmt) {
            if (stmt.init.empty() || !ir::any_expr(stmt.body, is_call)) return;
            Block scope = std::exchange(stmt.init, {});
            scope.push_back(std::move(stmt));
            stmt = ir::make(Kind::Block, {}, std::move(scope));
        });
    }

    void prepare(Part& part) {
        ir::Function& function = *part.own;
        isolate_calls(function);
        part.frame = frame_of(function, cycle_, unchanged_in(function));
        call_count_ += part.frame.saved.size();
        for (Variable* parameter : function.parameters) {
            parameter->type = ir::unqualified(parameter->type);
            if (&part != parts_.data()) declarations_.push_back(ir::declare(parameter));
        }
        std::vector<Variable*> kept = ir::variables_of(function);
        std::erase_if(kept, [&](const Variable* variable) {
            return !is_in_place(part, variable) && std::ranges::none_of(part.frame.saved, [&](const auto& call) {
                return std::ranges::count(call.second, variable) > 0;
            });
        });
        for (Variable* variable : kept) {
            variable->type = ir::unqualified(variable->type);
            variable->is_temporary = false;
            part.frame_bytes += size_of(*variable->type);
        }
        part.frame_bytes = std::max(part.frame_bytes, least_frame_bytes);
        for (const Variable* variable : kept) add_frames(part, *variable);
        if (parts_.size() == 1 || kept.empty()) {
            part.depth = kept.empty() ? nullptr : calls_;
            return;
        }
        part.depth = counter(part.name + "_depth");
        declarations_.push_back(ir::declare(part.depth, ir::integer(0, ir::Scalar::UInt)));
    }

    void add_frames(Part& part, const Variable& variable) {
        if (variable.alignment != 0 && size_of(*variable.type) % variable.alignment != 0) {
            throw Refusal(variable.where, "in a recursion, a variable must fill a multiple of its alignment",
                          "make it larger, or align its type");
        }
        Variable* array = add_array(variable.name + "_frames", variable.type, part.frame_bytes);
        array->alignment = variable.alignment;
        part.arrays[&variable] = array;
    }

    static bool is_in_place(const Part& part, const Variable* variable) {
        return std::ranges::count(part.frame.in_place, variable) > 0;
    }

    static Expr slot(const Part& part, const Variable* variable) {
        return ir::index(ir::decay(ir::reference(part.arrays.at(variable))), ir::reference(part.depth));
    }

    Expr result_for(const ir::TypeRef& type) {
        const auto known =
            std::ranges::find_if(results_, [&](const Variable* one) { return is_same_result(*one->type, *type); });
        if (known != results_.end()) return ir::reference(*known);
        // A thread that fails still returns it.
        declarations_.push_back(
            ir::declare(results_.emplace_back(module_.add_variable("returned", type)), ir::zero(type)));
        return ir::reference(results_.back());
    }

    void rewrite(Part& part, Block& block) {
        ir::for_each_stmt(block, [&](Stmt& stmt) {
            if (!stmt.label.empty() && parts_.size() > 1) stmt.label = part.name + "_" + stmt.label;
        });
        ir::for_each_expr(block, [&](Expr& expr) {
            if (expr.variable && is_in_place(part, expr.variable)) expr = slot(part, expr.variable);
        });
        rewrite_statements(part, block);
    }

    void rewrite_statements(Part& part, Block& block) {
        Block out;
        for (Stmt& stmt : block) {
            const std::size_t first = out.size();
            ir::Trivia trivia = std::exchange(stmt.trivia, {});
            if (call_within(stmt, cycle_)) {
                add_call(part, stmt, out);
            } else if (stmt.is(Kind::Return)) {
                add_return(part, std::move(stmt.value), out);
            } else if (std::ranges::any_of(stmt.declarators,
                                           [&](const auto& one) { return is_in_place(part, one.variable); })) {
                for (auto& [variable, value] : stmt.declarators) add_declaration(part, variable, std::move(value), out);
            } else {
                rewrite_statements(part, stmt.body);
                rewrite_statements(part, stmt.otherwise);
                out.push_back(std::move(stmt));
            }
            if (out.size() == first) out.emplace_back();
            out[first].trivia = std::move(trivia);
        }
        // Frame::saved knows statements by their addresses, which no new one may get.
        replaced_.push_back(std::exchange(block, std::move(out)));
    }

    void add_declaration(const Part& part, Variable* variable, std::optional<Expr> value, Block& out) {
        if (!is_in_place(part, variable)) return out.push_back(ir::declare(variable, std::move(value)));
        if (!value) return;
        if (!variable->type->is_array()) return out.push_back(set(slot(part, variable), *std::move(value)));
        // Braces and strings fill the rest with zeros.
        Variable* first = module_.add_variable("initial", variable->type);
        out.push_back(ir::declare(first, std::move(value)));
        append(out, ir::store(module_, slot(part, variable), ir::reference(first)));
    }

    void add_return(const Part& part, std::optional<Expr> value, Block& out) {
        const ir::TypeRef& type = part.own->result;
        if (value) out.push_back(type->is_void() ? ir::statement(*value) : set(result_for(type), *value));
        out.push_back(jump(Kind::Goto, leave_label()));
    }

    /// Adds the statements that evaluate the arguments, and returns those that must wait until the frame is saved.
    Block pass_arguments(const Part& caller, const Part& callee, const Expr& call, Block& out) {
        Block later;
        for (std::size_t i = 0; i < call.operands.size(); ++i) {
            Variable* parameter = callee.own->parameters[i];
            if (&caller != &callee) {
                out.push_back(set(ir::reference(parameter), call[i]));
            } else if (call[i].variable != parameter) {
                Variable* next = module_.add_variable("next_" + parameter->name, parameter->type);
                out.push_back(ir::declare(next, call[i]));
                later.push_back(set(ir::reference(parameter), ir::reference(next)));
            }
        }
        return later;
    }

    Stmt overflow_check(const Part& part, const Expr& call) {
        const auto is_full = [](Variable* depth, std::uint64_t frame_bytes) {
            return ir::binary(Op::GreaterEqual, ir::binary(Op::Add, ir::reference(depth), ir::integer(1)),
                              frames(frame_bytes));
        };
        Expr test = is_full(calls_, call_bytes());
        if (part.depth && part.depth != calls_) test = ir::binary(Op::Or, test, is_full(part.depth, part.frame_bytes));
        const Location& where = call.where.file ? call.where : part.own->where;
        ir::for_each_expr(test, [&](Expr& expr) { expr.where = where; });
        const std::string cause = fmt::format("the stack overflows in {}; {}", part.own->name, advice);
        return ir::if_then(std::move(test), {ir::statement(ir::failure(module_, where, cause))});
    }

    void add_call(const Part& part, const Stmt& stmt, Block& out) {
        const Expr& call = *call_within(stmt, cycle_);
        Part& callee = *std::ranges::find(parts_, call.callee, &Part::original);
        const bool is_tail = stmt.is(Kind::Return);
        (is_tail ? callee.is_repeated : callee.is_called) = true;
        Block before, after;
        if (!is_tail) before.push_back(overflow_check(part, call));
        Block parameters = pass_arguments(part, callee, call, before);
        if (!is_tail) suspend(part, part.frame.saved.at(&stmt), before, after);
        append(before, std::move(parameters));
        before.push_back(jump(Kind::Goto, start_label(callee, is_tail)));
        out.push_back(ir::make(Kind::Block, {}, std::move(before)));
        append(out, std::move(after));
        if (!stmt.declarators.empty())
            add_declaration(part, stmt.declarators[0].variable, result_for(callee.own->result), out);
    }

    void suspend(const Part& part, const std::vector<Variable*>& saved, Block& before, Block& after) {
        after.push_back(jump(Kind::Label, return_label(++calls_made_)));
        const bool has_own_depth = part.depth && part.depth != calls_;
        if (has_own_depth) after.push_back(ir::statement(ir::unary(Op::PostDecrement, ir::reference(part.depth))));
        for (Variable* variable : saved) {
            before.push_back(set(slot(part, variable), ir::reference(variable)));
            after.push_back(set(ir::reference(variable), slot(part, variable)));
        }
        if (has_own_depth) before.push_back(ir::statement(ir::unary(Op::PostIncrement, ir::reference(part.depth))));
        if (callers_) before.push_back(set(caller(), ir::integer(static_cast<std::int64_t>(calls_made_))));
        before.push_back(ir::statement(ir::unary(Op::PostIncrement, ir::reference(calls_))));
    }

    Expr caller() const { return ir::index(ir::decay(ir::reference(callers_)), ir::reference(calls_)); }

    static Block code_of(Part& part) {
        Block code, body;
        if (part.is_called) code.push_back(jump(Kind::Label, start_label(part, false)));
        if (part.is_repeated) code.push_back(jump(Kind::Label, start_label(part, true)));
        code[0].trivia.blank_line_before = true;
        for (Variable* parameter : part.own->parameters) {
            if (is_in_place(part, parameter)) body.push_back(set(slot(part, parameter), ir::reference(parameter)));
        }
        append(body, std::move(part.own->body));
        if (!body.back().is(Kind::Goto)) body.push_back(jump(Kind::Goto, leave_label()));
        code.push_back(ir::make(Kind::Block, {}, std::move(body)));
        return code;
    }

    Block leaving() {
        const ir::TypeRef& type = parts_[0].own->result;
        Stmt finish = ir::make(Kind::Return, type->is_void() ? std::nullopt : std::optional(result_for(type)));
        Block out{jump(Kind::Label, leave_label())};
        if (call_count_ == 0) return {out[0], finish};
        out.push_back(ir::if_then(ir::binary(Op::Equal, ir::reference(calls_), ir::integer(0)), {std::move(finish)}));
        out.push_back(ir::statement(ir::unary(Op::PostDecrement, ir::reference(calls_))));
        for (std::size_t call = 1; call < call_count_; ++call) {
            out.push_back(ir::if_then(ir::binary(Op::Equal, caller(), ir::integer(static_cast<std::int64_t>(call))),
                                      {jump(Kind::Goto, return_label(call))}));
        }
        out.push_back(jump(Kind::Goto, return_label(call_count_)));
        return out;
    }

    ir::Module& module_;
    Functions cycle_;
    std::vector<Part> parts_;
    Block declarations_;
    std::vector<Block> replaced_;
    std::vector<Variable*> results_;
    /// The unfinished calls, and where each was made.
    Variable* calls_ = nullptr;
    Variable* callers_ = nullptr;
    std::size_t call_count_ = 0;
    std::size_t calls_made_ = 0;
};

/// The functions that `head` calls and that call it, itself among them. Callers come first.
std::vector<ir::Function*> cycle_through(ir::Function* head) {
    const std::vector<ir::Function*> tree = ir::call_tree(head);
    Functions members{head};
    for (std::size_t known = 0; std::exchange(known, members.size()) != members.size();) {
        for (const ir::Function* function : tree) {
            if (ir::any_expr(function->body, [&](const Expr& expr) { return members.contains(expr.callee); }))
                members.insert(function);
        }
    }
    std::vector<ir::Function*> cycle(tree.rbegin(), tree.rend());
    std::erase_if(cycle, [&](const ir::Function* function) { return !members.contains(function); });
    return cycle;
}

/// A function that one of its callees calls again; null if there is none.
ir::Function* find_cycle(const std::vector<ir::Function*>& callees_first) {
    Functions earlier;
    ir::Function* head = nullptr;
    for (const ir::Function* function : callees_first) {
        ir::for_each_expr(function->body, [&](const Expr& expr) {
            if (expr.callee && !earlier.contains(expr.callee)) head = expr.callee;
        });
        if (head) break;
        earlier.insert(function);
    }
    return head;
}

}  // namespace

void lower_recursion(ir::Module& module) {
    for (;;) {
        const std::vector<ir::Function*> all = ir::reachable_functions(module);
        ir::Function* head = find_cycle(all);
        if (!head) return;
        const std::vector<ir::Function*> cycle = cycle_through(head);
        Functions entries;
        for (const ir::Function* function : all) {
            if (std::ranges::count(cycle, function) > 0) continue;
            ir::for_each_expr(function->body, [&](const Expr& expr) { entries.insert(expr.callee); });
        }
        // Each is made of the others as they were.
        std::vector<std::pair<ir::Function*, ir::Function>> merged;
        for (ir::Function* entry : cycle) {
            if (entries.contains(entry)) merged.emplace_back(entry, Merger(module, cycle_through(entry)).merged());
        }
        for (auto& [entry, function] : merged) *entry = std::move(function);
    }
}

bool has_stack(const ir::Function& function) {
    return ir::any_expr(function.body, [](const Expr& expr) { return is(expr, Id::StackFrames); });
}

void fix_stack(ir::Function& function) {
    if (!has_stack(function)) return;
    const auto count_of = [](const Expr& bound) { return frames_in(fixed_bytes, bound[0].integer); };
    for (Variable* variable : ir::variables_of(function)) {
        if (!variable->type->bound || !is(*variable->type->bound, Id::StackFrames)) continue;
        variable->type = ir::array_of(variable->type->element, count_of(*variable->type->bound));
    }
    ir::for_each_expr(function.body, [&](Expr& expr) {
        if (expr.variable && expr.type->bound && is(*expr.type->bound, Id::StackFrames))
            expr.type = expr.variable->type;
        if (is(expr, Id::StackFrames)) expr = ir::integer(static_cast<std::int64_t>(count_of(expr)));
        if (!expr.is(Expr::Kind::String) || !expr.text.ends_with(advice)) return;
        expr = ir::string(expr.text.substr(0, expr.text.size() - advice.size()) +
                          fmt::format("threads meet in it, so it has {} bytes; write it as a loop", fixed_bytes));
    });
}

}  // namespace cu2cl::passes
