#include <algorithm>

#include "ir/build.hpp"
#include "passes/loops/tuning/tuning.hpp"

namespace cu2cl::passes {
namespace {

using ir::Block;
using ir::Stmt;
using Rewrite = Rewritten (*)(Tuning&, const Stmt&);

/// Each makes more code. Compilers take quadratic time over loops.
constexpr int most_rewrites = 200;

class Tuner {
public:
    Tuner(Tuning& tuning, std::vector<Rewrite> rewrites) : tuning_(tuning), rewrites_(std::move(rewrites)) {}

    void visit(Block& block) {
        Block out;
        for (Stmt& stmt : block) {
            visit(stmt.body);
            visit(stmt.otherwise);
            Rewritten better = tuning_.is_over_threads(stmt) ? rewrite(stmt) : std::nullopt;
            if (!better) {
                out.push_back(std::move(stmt));
                continue;
            }
            visit(*better);
            append(out, *std::move(better));
        }
        block = std::move(out);
    }

private:
    Rewritten rewrite(Stmt& loop) {
        if (left_ == 0 || ir::has_statement(loop, Stmt::Kind::Label) || ir::has_statement(loop, Stmt::Kind::Goto))
            return {};
        open_scopes(loop.body);
        // A loop over y only chooses its rows.
        const bool is_outer = ir::any_stmt(loop.body, [&](const Stmt& inner) {
            return !inner.init.empty() && !inner.init[0].declarators.empty() &&
                   tuning_.positions.contains(counter_of(inner));
        });
        for (const Rewrite one : rewrites_) {
            if (is_outer && one != lift_common_values && one != narrow_to_active_threads) continue;
            if (Rewritten better = one(tuning_, loop)) return --left_, better;
        }
        return {};
    }

    static void open_scopes(Block& block) {
        if (std::ranges::count(block, Stmt::Kind::Block, &Stmt::kind) == 0) return;
        Block out;
        for (Stmt& stmt : block) {
            if (!stmt.is(Stmt::Kind::Block)) {
                out.push_back(std::move(stmt));
                continue;
            }
            if (!stmt.trivia.leading.empty()) out.emplace_back().trivia = std::move(stmt.trivia);
            open_scopes(stmt.body);
            append(out, std::move(stmt.body));
        }
        block = std::move(out);
    }

    Tuning& tuning_;
    std::vector<Rewrite> rewrites_;
    int left_ = most_rewrites;
};

}  // namespace

void tune_loops_for_dsp(ir::Module& module, ir::Function& kernel, const LoopFacts& facts) {
    Tuning tuning(module, kernel, facts);
    // The first that applies is taken, and its result is tuned again. Those that copy no code come first. Rows are
    // found before borders, which are then in terms of them, and borders before the inner loops that test for them.
    Tuner(tuning, {lift_common_values, narrow_to_active_threads, separate_guarded_part, walk_by_rows,
                   walk_in_memory_order, split_off_interior, sink_into_common_loop, gather_atomics})
        .visit(kernel.body);
}

}  // namespace cu2cl::passes
