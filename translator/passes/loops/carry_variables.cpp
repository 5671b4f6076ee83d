// A thread's turn is one round of a region's loop, or for a resumable thread the way to its next meeting. A variable
// that outlives the turn in which it is declared is computed once for the block, or again in each turn, or else is
// carried in an array: with an element for each lane if it stays within one loop over warps, and for each thread if
// not.
#include <algorithm>
#include <utility>

#include "ir/build.hpp"
#include "ir/walk.hpp"
#include "passes/loops/lent_addresses.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Expr;
using ir::Stmt;
using ir::Variable;
using Kind = Stmt::Kind;
using Scope = Stmt::Scope;

class Lifetimes {
public:
    explicit Lifetimes(const BlockProgram& program) : addressed_(escaping_variables(program.body)) {
        visit_scope(program.body);
        program.common.add_sources(lasting);
    }

    Variables lasting;
    /// Those of them that are not confined to one loop over warps.
    Variables of_block;

private:
    struct Place {
        int turn = 0;
        /// The region of warps, if any.
        const Stmt* warps = nullptr;
    };

    void use(const Variable* variable) {
        const auto home = homes_.find(variable);
        if (home == homes_.end() || home->second.turn == here_.turn) return;
        lasting.insert(variable);
        if (!here_.warps || home->second.warps != here_.warps) of_block.insert(variable);
    }

    void visit_scope(const Block& block) {
        std::vector<const Variable*> declared;
        for (const Stmt& stmt : block) visit(stmt, declared);
        // Until here, a pointer may reach it without naming it.
        for (const Variable* variable : declared) {
            if (addressed_.contains(variable)) use(variable);
        }
    }

    void visit_region(const Stmt& region, std::vector<const Variable*>& declared) {
        if (region.value) ir::for_each_expr(*region.value, [&](const Expr& expr) { use(expr.variable); });
        if (region.scope != Scope::Lanes) here_.warps = region.scope == Scope::Warps ? &region : nullptr;
        region_ = region.scope == Scope::Warps ? nullptr : &region;
        is_in_warps_ |= region.scope == Scope::Warps;
        for (const Stmt& stmt : region.body) visit(stmt, declared);
        is_in_warps_ &= region.scope != Scope::Warps;
        region_ = nullptr;
    }

    void visit(const Stmt& stmt, std::vector<const Variable*>& declared) {
        if (stmt.is(Kind::Empty)) return;
        const bool may_resume = region_ && region_->scope == Scope::Resumable &&
                                (stmt.is(Kind::Label) || (stmt.is_loop() && ir::has_statement(stmt, Kind::Label)));
        if (!region_ || may_resume) ++here_.turn;
        if (!region_ && !is_in_warps_) here_.warps = nullptr;
        if (stmt.is(Kind::Region)) return visit_region(stmt, declared);

        for (const Stmt& first : stmt.init) visit(first, declared);
        for (const ir::Declarator& declarator : stmt.declarators) {
            if (!region_) break;
            homes_[declarator.variable] = here_;
            declared.push_back(declarator.variable);
        }
        ir::for_each_own_expr(
            stmt, [&](const Expr& full) { ir::for_each_expr(full, [&](const Expr& expr) { use(expr.variable); }); });
        // A counter ends with its loop.
        for (const Stmt& first : stmt.init) {
            for (const ir::Declarator& counter : first.declarators) std::erase(declared, counter.variable);
        }
        visit_scope(stmt.body);
        visit_scope(stmt.otherwise);
    }

    Variables addressed_;
    std::map<const Variable*, Place> homes_;
    Place here_;
    /// The region whose threads run the statement; null for one of the block or of a warp.
    const Stmt* region_ = nullptr;
    bool is_in_warps_ = false;
};

class Carrier {
public:
    explicit Carrier(BlockProgram& program) : program_(program), lifetimes_(program) {}

    /// What must outlive a region of warps goes into `before_warps`.
    void visit(Block& block, Block* before_warps = nullptr, bool is_top_of_warps = false) {
        Block out;
        for (Stmt& stmt : block) {
            if (!stmt.is(Kind::Region)) {
                visit(stmt.body, before_warps);
                visit(stmt.otherwise, before_warps);
            } else if (stmt.scope == Scope::Warps) {
                visit(stmt.body, &out, true);
            } else {
                Block& of_block = before_warps ? *before_warps : out;
                move_out(stmt.body, {of_block, out, is_top_of_warps ? of_block : out});
                if (std::ranges::all_of(stmt.body, [](const Stmt& inner) { return inner.is(Kind::Empty); })) {
                    append(out, std::move(stmt.body));
                    continue;
                }
            }
            out.push_back(std::move(stmt));
        }
        block = std::move(out);
    }

private:
    struct Homes {
        Block& of_threads;
        Block& of_lanes;
        Block& of_common;
    };

    void move_out(Block& block, const Homes& homes) {
        const auto lasts = [&](const ir::Declarator& one) { return lifetimes_.lasting.contains(one.variable); };
        for (Stmt& stmt : std::exchange(block, {})) {
            move_out(stmt.body, homes);
            move_out(stmt.otherwise, homes);
            if (std::ranges::none_of(stmt.declarators, lasts)) {
                block.push_back(std::move(stmt));
                continue;
            }
            for (auto& [variable, initializer] : stmt.declarators) {
                Stmt alone = ir::declare(variable, std::move(initializer));
                alone.trivia = std::exchange(stmt.trivia, {});
                move_out(std::move(alone), homes, block);
            }
        }
    }

    void move_out(Stmt declaration, const Homes& homes, Block& region) {
        auto& [variable, initializer] = declaration.declarators[0];
        if (!lifetimes_.lasting.contains(variable)) return region.push_back(std::move(declaration));
        if (program_.common.is_common(variable)) return homes.of_common.push_back(std::move(declaration));
        if (program_.common.is_recomputable(variable)) return program_.recomputed.push_back(std::move(declaration));

        const bool is_per_thread = lifetimes_.of_block.contains(variable);
        Variable* array = program_.module.add_variable(
            variable->name, slots_for(*variable, is_per_thread ? program_.slots : warp_size));
        array->alignment = variable->alignment;
        array->is_per_thread = is_per_thread;
        program_.carried[variable] = array;
        (is_per_thread ? homes.of_threads : homes.of_lanes).emplace_back(ir::declare(array)).trivia =
            std::move(declaration.trivia);
        if (initializer) append(region, ir::store(program_.module, ir::reference(variable), *std::move(initializer)));
    }

    static ir::TypeRef slots_for(const Variable& variable, unsigned slots) {
        ir::TypeRef type = ir::unqualified(variable.type);
        if (variable.alignment != 0 && type->is_array()) {
            // Each thread's array must start as aligned as the first.
            type = ir::modified(type, [&](ir::Type& padded) {
                padded.bound = nullptr;
                while (size_of(padded) % variable.alignment != 0) ++padded.count;
            });
        }
        return ir::array_of(type, slots);
    }

    BlockProgram& program_;
    Lifetimes lifetimes_;
};

}  // namespace

void carry_variables(BlockProgram& program) { Carrier(program).visit(program.body); }

}  // namespace cu2cl::passes
