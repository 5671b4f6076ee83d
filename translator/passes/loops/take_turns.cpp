// Blocks that wait for each other must be resident together, and a driver runs as few at once as it likes. So a block
// is resumable as its threads are. Where they have stalled, it leaves; its variables and its shared memory are copied
// to a buffer, and back to the same addresses when its turn comes again. ir/builtins/residents.cl keeps the lists.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Scalar;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

constexpr std::uint64_t most_turns_bytes = 64, word_bytes = 4;

bool may_stall(const Stmt& stmt) {
    return ir::any_expr(stmt, [](const Expr& expr) { return is(expr, Id::Stall); });
}

class Residence {
public:
    Residence(ir::Module& module, ir::Kernel& kernel)
        : module_(module),
          kernel_(kernel),
          turns_(add_support_struct(module, "turns", "cu2cl_turns", most_turns_bytes)) {}

    Turns run(Block body, const Block& locals, const Expr& blocks, const Expr& threads) {
        Turns turns{{}, ask(Id::NextTurn, Scalar::Bool), ask(Id::RunningBlock), {}};
        body = lower(std::move(body));
        for (Variable* variable : kept_) {
            turns.start.push_back(ir::declare(variable));
            variable->is_per_thread ? swap_elements(variable, threads) : swap_whole(variable);
        }
        for (const Stmt& declaration : locals) {
            for (const ir::Declarator& declarator : declaration.declarators) swap_whole(declarator.variable);
        }
        swap_local_arguments();

        Variable* residents =
            module_.add_variable("residents", ir::pointer_to(ir::scalar_type(Scalar::UInt), ir::Space::Global));
        kernel_.form.loop_arguments.emplace_back(residents, argument_);
        turns.start.push_back(ir::declare(turns_));
        turns.start.push_back(ir::statement(
            ir::call_builtin(Id::BeginTurns, ir::void_type(), {address(), ir::reference(residents), blocks})));
        turns.body = {ir::make(Kind::While, ask(Id::NextSwap, Scalar::Bool), std::move(swaps_)),
                      ir::make(Kind::Switch, ask(Id::TakeStall), std::move(cases_))};
        append(turns.body, std::move(body));
        return turns;
    }

private:
    Expr address() const { return ir::address_of(ir::reference(turns_)); }

    Expr ask(Id id, Scalar type = Scalar::UInt) const {
        return ir::call_builtin(id, ir::scalar_type(type), {address()});
    }

    /// Also takes out the declarations that are in scope at a stall.
    Block lower(Block block) {
        const auto last = std::find_if(block.rbegin(), block.rend(), may_stall).base();
        Block out;
        for (auto stmt = block.begin(); stmt != block.end(); ++stmt) {
            if (stmt < last && stmt->is(Kind::Declaration)) {
                keep(std::move(*stmt), out);
            } else if (stmt->is(Kind::Expression) && may_stall(*stmt)) {
                add_stall(out);
            } else {
                if (may_stall(*stmt)) {
                    for (Stmt& first : std::exchange(stmt->init, {})) keep(std::move(first), out);
                    stmt->body = lower(std::move(stmt->body));
                    stmt->otherwise = lower(std::move(stmt->otherwise));
                }
                out.push_back(std::move(*stmt));
            }
        }
        return out;
    }

    void keep(Stmt declaration, Block& out) {
        if (!declaration.trivia.leading.empty()) out.emplace_back().trivia = std::move(declaration.trivia);
        for (auto& [variable, initializer] : declaration.declarators) {
            variable->type = ir::unqualified(variable->type);
            kept_.push_back(variable);
            if (initializer) append(out, ir::store(module_, ir::reference(variable), *std::move(initializer)));
        }
    }

    void add_stall(Block& out) {
        const Expr point = ir::integer(++stalls_);
        const std::string label = fmt::format("stalled_{}", stalls_);
        out.push_back(ir::statement(ir::call_builtin(Id::Stall, ir::void_type(), {address(), point})));
        out.push_back(ir::make(Kind::Return));
        out.emplace_back(ir::make(Kind::Label)).label = label;
        cases_.push_back(ir::make(Kind::Case, point));
        cases_.emplace_back(ir::make(Kind::Goto)).label = label;
    }

    /// Each object takes whole words.
    void swap(Expr pointer, Expr bytes, std::uint64_t most_fixed_bytes) {
        const ir::TypeRef untyped = ir::pointer_to(ir::void_type(), pointer.type->space);
        swaps_.push_back(ir::statement(ir::call_builtin(
            Id::Swap, ir::void_type(), {address(), ir::cast(untyped, std::move(pointer)), std::move(bytes)})));
        argument_.block_bytes += most_fixed_bytes + word_bytes;
    }

    static Expr bytes_of(const ir::TypeRef& type) {
        Expr size = ir::make(Expr::Kind::SizeOf, ir::scalar_type(Scalar::ULong));
        size.subject = type;
        return size;
    }

    void swap_whole(Variable* variable) {
        swap(ir::address_of(ir::reference(variable)), bytes_of(variable->type), size_of(*variable->type));
    }

    void swap_elements(Variable* array, const Expr& threads) {
        swap(ir::decay(ir::reference(array)), ir::binary(ir::Op::Multiply, bytes_of(array->type->element), threads), 0);
        argument_.thread_bytes += size_of(*array->type->element);
    }

    void swap_local_arguments() {
        bool has_dynamic = false;
        for (Variable* parameter : kernel_.body->parameters) {
            const Variable* memory = parameter->stands_for;
            if (!memory || memory->storage != ir::Storage::DynamicShared) continue;
            if (memory->is_local_argument) {
                swap(ir::reference(parameter), bytes_of(memory->type), size_of(*memory->type));
            } else if (!std::exchange(has_dynamic, true)) {
                swap(ir::reference(parameter), ask(Id::DynamicBytes), 0);
            }
        }
    }

    ir::Module& module_;
    ir::Kernel& kernel_;
    Variable* turns_;
    ir::Argument argument_{ir::Argument::Kind::Residents};
    std::vector<Variable*> kept_;
    Block swaps_;
    Block cases_;
    std::int64_t stalls_ = 0;
};

}  // namespace

Turns take_turns(ir::Module& module, ir::Kernel& kernel, Block body, const Block& locals, const Expr& blocks,
                 const Expr& threads) {
    return Residence(module, kernel).run(std::move(body), locals, blocks, threads);
}

}  // namespace cu2cl::passes
