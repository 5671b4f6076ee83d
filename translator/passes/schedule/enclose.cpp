#include "passes/schedule/enclose.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/variables.hpp"
#include "ir/build.hpp"
#include "ir/walk.hpp"

namespace cu2cl::passes {

using ir::Block;
using ir::Stmt;

std::size_t enclose(ir::Module& module, Block& block, std::size_t first, std::size_t last, Stmt::Flow flow) {
    const auto take = [&](std::size_t from) {
        const auto begin = block.begin() + static_cast<std::ptrdiff_t>(from);
        Block part(std::make_move_iterator(begin), std::make_move_iterator(block.end()));
        block.erase(begin, block.end());
        return part;
    };
    Block rest = take(last);
    Block run = take(first);
    analysis::Variables outliving = rest.empty() ? analysis::Variables{} : analysis::addressed_variables(run);
    ir::for_each_expr(rest, [&](const ir::Expr& expr) { outliving.insert(expr.variable); });
    const auto outlives = [&](const ir::Declarator& one) {
        return outliving.contains(one.variable) || one.variable->storage != ir::Storage::Automatic;
    };

    Block inside;
    for (Stmt& stmt : run) {
        if (std::ranges::none_of(stmt.declarators, outlives)) {
            inside.push_back(std::move(stmt));
            continue;
        }
        for (auto& [variable, initializer] : stmt.declarators) {
            if (initializer && !ir::innermost(variable->type)->is_volatile)
                variable->type = unqualified(variable->type);
            block.emplace_back(ir::declare(variable)).trivia = std::exchange(stmt.trivia, {});
            if (initializer) append(inside, ir::store(module, ir::reference(variable), *std::move(initializer)));
        }
    }
    block.emplace_back(ir::make(Stmt::Kind::Block, {}, std::move(inside))).flow = flow;
    const std::size_t position = block.size() - 1;
    append(block, std::move(rest));
    return position;
}

void enclose_gotos(ir::Module& module, Block& block) {
    // For each statement, one past the last that shares a label with it.
    std::map<std::string, std::size_t> first_uses;
    std::vector<std::size_t> ends(block.size());
    for (std::size_t at = 0; at < block.size(); ++at) {
        ir::for_each_stmt(block[at], [&](const Stmt& stmt) {
            if (stmt.label.empty()) return;
            const std::size_t first = first_uses.try_emplace(stmt.label, at).first->second;
            if (first != at) ends[first] = at + 1;
        });
    }
    std::vector<std::pair<std::size_t, std::size_t>> runs;
    for (std::size_t at = 0; at < block.size(); ++at) {
        if (!runs.empty() && at < runs.back().second) {
            runs.back().second = std::max(runs.back().second, ends[at]);
        } else if (ends[at] != 0) {
            runs.emplace_back(at, ends[at]);
        } else if (Stmt& stmt = block[at]; ir::has_statement(stmt, Stmt::Kind::Goto)) {
            // A switch's own labels cannot move into a Block, and a goto may lead from one branch into the other.
            const bool is_whole = stmt.is(Stmt::Kind::Switch) ||
                                  (ir::has_statement(stmt.body, Stmt::Kind::Label) &&
                                   ir::has_statement(stmt.otherwise, Stmt::Kind::Goto)) ||
                                  (ir::has_statement(stmt.body, Stmt::Kind::Goto) &&
                                   ir::has_statement(stmt.otherwise, Stmt::Kind::Label));
            if (is_whole) {
                runs.emplace_back(at, at + 1);
            } else {
                enclose_gotos(module, stmt.body);
                enclose_gotos(module, stmt.otherwise);
            }
        }
    }
    for (auto run = runs.rbegin(); run != runs.rend(); ++run)
        enclose(module, block, run->first, run->second, Stmt::Flow::Gotos);
}

}  // namespace cu2cl::passes
