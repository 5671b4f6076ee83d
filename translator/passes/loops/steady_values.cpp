//     float taps[5];  if (x < n) { for (i...) taps[i] = table[i]; ... }  __syncthreads();  ... taps[2] ...
//
// Each thread that fills `taps` leaves the same in it, and one that does not may read anything. So one array will do.
#include "passes/loops/steady_values.hpp"

#include <algorithm>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/uniformity.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {
namespace {

using analysis::Variables;
using ir::Block;
using ir::Expr;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;

/// The variable from which a pointer is counted, or null.
const Variable* base_of(const Expr& pointer, const analysis::Definitions& definitions) {
    const Expr& value = definitions.origin_of(pointer);
    if (value.is(Expr::Kind::AddressOf) || value.is(Expr::Kind::Decay)) {
        const Expr* through = ir::root_pointer(value[0]);
        return through ? base_of(*through, definitions) : nullptr;
    }
    const bool moves = value.is(Expr::Kind::Cast) || value.is(ir::Op::Add) || value.is(ir::Op::Subtract);
    return moves && value[0].type->is_pointer() ? base_of(value[0], definitions) : value.variable;
}

/// Whether its result follows from its arguments.
bool is_pure(const ir::Function& function) {
    return !ir::any_expr(function.body, [](const Expr& expr) {
        if (expr.callee) return !is_pure(*expr.callee);
        if (expr.builtin) return expr.builtin->has_side_effects() || analysis::may_read_memory(expr);
        const bool is_own = ir::root_variable(expr) && ir::space_of_place(expr) == ir::Space::Private;
        return expr.is(Expr::Kind::Log) || expr.is(Expr::Kind::WorkItem) ||
               (analysis::may_read_memory(expr) && !is_own && ir::space_of_place(expr) != ir::Space::Constant);
    });
}

class Finder {
public:
    explicit Finder(const ir::Kernel& kernel) : kernel_(kernel), definitions_(kernel.body->body) {
        const Block& body = kernel.body->body;
        for (const Variable* variable : ir::variables_of(*kernel.body)) {
            if (variable->storage == ir::Storage::Automatic) alike.insert(variable);
        }
        for (const Variable* variable : analysis::addressed_variables(body)) alike.erase(variable);
        const auto progress = [&] { return std::pair(alike.size(), partial_.size()); };
        for (std::pair<std::size_t, std::size_t> before; std::exchange(before, progress()) != progress();)
            visit(body, {});
    }

    /// Those that hold the same in all threads that have set them.
    Variables alike;

private:
    /// The innermost code that only some threads may run.
    struct Branch {
        const Block* code = nullptr;
        /// How many loops are around it, and whether it is no loop itself.
        int depth = 0;
        bool runs_once = false;
    };

    struct Home {
        const Block* branch = nullptr;
        int depth = 0;
    };

    bool is_steady(const Expr& expr) const {
        if (expr.is(Expr::Kind::WorkItem)) return expr.query != ir::Query::LocalId && expr.query != ir::Query::GlobalId;
        if (expr.type->is_volatile || expr.is(Expr::Kind::Log) || ir::is_write(expr)) return false;
        if (expr.callee && !is_pure(*expr.callee)) return false;
        if (expr.builtin && (expr.builtin->has_side_effects() || analysis::may_read_memory(expr))) return false;
        if (expr.variable && expr.variable->storage == ir::Storage::Automatic)
            return alike.contains(expr.variable) && !partial_.contains(expr.variable);
        const bool loads = expr.variable || ir::root_pointer(expr);
        return (!loads || is_read_only(kernel_, expr, definitions_)) && are_steady(expr);
    }

    bool are_steady(const Expr& whole) const {
        return std::ranges::all_of(whole.operands, [&](const Expr& operand) { return is_steady(operand); });
    }

    /// Of a place in a variable.
    bool has_steady_indices(const Expr& place) const {
        return place.variable ||
               (has_steady_indices(place[0]) && (!place.is(Expr::Kind::Index) || is_steady(place[1])));
    }

    void note_write(const Variable* variable, bool is_same_for_all, Branch branch) {
        const Home home = homes_[variable];
        const bool is_only_branch = writers_.emplace(variable, branch.code).first->second == branch.code;
        const bool is_at_home = branch.code == home.branch;
        if (!is_at_home) partial_.insert(variable);
        if (!is_same_for_all || !is_only_branch || !(is_at_home || (branch.runs_once && branch.depth == home.depth)))
            alike.erase(variable);
    }

    void forget_written(const Expr& code) {
        ir::for_each_expr(code, [&](const Expr& expr) {
            if (ir::is_write(expr)) alike.erase(ir::root_variable(expr[0]));
        });
    }

    /// An expression whose value is not used.
    void execute(const Expr& expr, Branch branch) {
        const Variable* target = ir::is_write(expr) ? ir::root_variable(expr[0]) : nullptr;
        if (!target) return forget_written(expr);
        for (const Expr& operand : expr.operands) forget_written(operand);
        const bool replaces = expr.op == ir::Op::None;
        note_write(target, replaces ? has_steady_indices(expr[0]) && is_steady(expr[1]) : are_steady(expr), branch);
    }

    void visit(const Block& block, Branch branch) {
        for (const Stmt& stmt : block) visit(stmt, branch);
    }

    void visit(const Stmt& stmt, Branch branch) {
        for (const auto& [variable, initializer] : stmt.declarators) {
            homes_[variable] = {branch.code, depth_};
            if (!initializer) continue;
            forget_written(*initializer);
            note_write(variable, is_steady(*initializer), branch);
        }
        if (stmt.is(Kind::Expression)) return execute(*stmt.value, branch);
        if (stmt.value) forget_written(*stmt.value);
        if (stmt.is(Kind::Switch)) {
            ir::for_each_stmt(stmt.body, [&](const Stmt& inner) {
                for (const ir::Declarator& one : inner.declarators) alike.erase(one.variable);
                ir::for_each_own_expr(inner, [&](const Expr& full) { forget_written(full); });
            });
            return;
        }
        visit(stmt.init, branch);
        const analysis::Jumps jumps = stmt.is_loop() ? analysis::jumps_out_of(stmt.body) : analysis::Jumps{};
        const bool parts = (stmt.value && !is_steady(*stmt.value)) || jumps.breaks || jumps.continues;
        const auto inside = [&](const Block& code) { return parts ? Branch{&code, depth_, !stmt.is_loop()} : branch; };
        const Branch body = inside(stmt.body);
        visit(stmt.otherwise, inside(stmt.otherwise));
        depth_ += stmt.is_loop() ? 1 : 0;
        visit(stmt.body, body);
        if (stmt.step) execute(*stmt.step, body);
        depth_ -= stmt.is_loop() ? 1 : 0;
    }

    const ir::Kernel& kernel_;
    analysis::Definitions definitions_;
    /// Those that only some threads set, so that nothing steady follows from them.
    Variables partial_;
    std::map<const Variable*, Home> homes_;
    /// By variable, the branch that first writes to it. Parameters are at home in the kernel's body.
    std::map<const Variable*, const Block*> writers_;
    int depth_ = 0;
};

class Sharer {
public:
    Sharer(ir::Module& module, const Variables& carried, Variables alike)
        : module_(module), carried_(carried), alike_(std::move(alike)) {}

    void visit(Block& block) {
        for (std::size_t at = 0; at < block.size(); ++at) {
            visit(block[at].body);
            visit(block[at].otherwise);
            const Variable* variable = block[at].declarators.size() == 1 ? block[at].declarators[0].variable : nullptr;
            if (carried_.contains(variable) && alike_.contains(variable)) share(block, at);
        }
    }

    Block declarations;

private:
    /// No other thread may run between a thread's first write and its last.
    void share(Block& block, std::size_t at) {
        const auto [variable, initializer] = block[at].declarators[0];
        const auto writes = [variable = variable](const Stmt& stmt) {
            return ir::any_expr(
                stmt, [&](const Expr& expr) { return ir::is_write(expr) && ir::root_variable(expr[0]) == variable; });
        };
        const auto next = block.begin() + static_cast<std::ptrdiff_t>(at) + 1;
        const auto writer = std::find_if(next, block.end(), writes);
        const bool is_written = writer != block.end();
        if (is_written && (meetings_.is_in(*writer) || analysis::jumps_out_of(*writer).any() ||
                           std::any_of(writer + 1, block.end(), writes) || (initializer && writer != next))) {
            return;
        }
        variable->type = ir::unqualified(variable->type);
        Block stores = initializer ? ir::store(module_, ir::reference(variable), *initializer) : Block(1);
        if (initializer && is_written) stores.push_back(std::exchange(*writer, {}));
        Stmt store = stores.size() == 1 ? std::move(stores[0]) : ir::make(Kind::Block, {}, std::move(stores));
        store.where = block[at].where;
        store.trivia = std::move(block[at].trivia);
        block[at] = std::move(store);
        declarations.push_back(ir::declare(variable));
    }

    ir::Module& module_;
    const Variables& carried_;
    Variables alike_;
    analysis::Synchronization meetings_;
};

}  // namespace

bool is_read_only(const ir::Kernel& kernel, const Expr& place, const analysis::Definitions& definitions) {
    if (ir::space_of_place(place) == ir::Space::Constant) return true;
    const Expr* pointer = ir::root_pointer(place);
    const Variable* base = pointer ? base_of(*pointer, definitions) : nullptr;
    if (!base || !kernel.form.has_distinct_buffers) return false;
    const auto is_read = [&](const ir::PointerArgument& one) {
        return kernel.body->parameters[one.parameter] == base && !one.access.writes;
    };
    return std::ranges::any_of(kernel.pointers, is_read) ||
           std::ranges::any_of(kernel.variable_access,
                               [&](const auto& one) { return one.first == base->stands_for && !one.second.writes; });
}

Block share_steady_values(ir::Module& module, ir::Kernel& kernel, const Variables& carried) {
    Sharer sharer(module, carried, Finder(kernel).alike);
    sharer.visit(kernel.body->body);
    for (const Stmt& declaration : sharer.declarations)
        declaration.declarators[0].variable->storage = ir::Storage::Shared;
    return std::move(sharer.declarations);
}

}  // namespace cu2cl::passes
