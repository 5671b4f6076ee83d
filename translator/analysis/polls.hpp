// The loops that wait for another thread: their exit depends on a volatile or atomic read.
//
//     while (atomicCAS(lock, 0, 1) != 0) {}
//
// Two kinds end whatever others do, and do not count: those that draw work from a counter, and those that retry a
// compare-and-swap with the value that it has just found.
#pragma once

#include <map>
#include <set>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// Who can end the wait.
enum class Poll { None, Block, Grid };

class Polls {
public:
    /// With `only`, no other place or built-in counts as read afresh.
    explicit Polls(const ir::Expr* only = nullptr) : only_(only) {}

    bool counts(const ir::Expr& read) const { return only_ == nullptr || only_ == &read; }
    Poll of_loop(const ir::Stmt& loop);
    /// The widest of the volatile and atomic reads in the code and its calls.
    Poll reads_in(const ir::Block& code);
    Poll reads_in(const ir::Function& function);

private:
    const ir::Expr* only_;
    std::map<const ir::Function*, Poll> functions_;
};

/// The polls among a function's own statements. A goto that leads back makes a loop too.
class PollFinder {
public:
    PollFinder(const ir::Function& function, Polls& polls);
    /// Of a loop or a label.
    Poll of(const ir::Stmt& stmt) const;

private:
    Polls& polls_;
    std::set<std::string> loop_labels_;
    Poll of_function_ = Poll::None;
};

/// The places and the atomic calls that decide when a Grid poll of `root`, or of what it calls, ends.
std::set<const ir::Expr*> awaited_reads(ir::Function* root);

}  // namespace cu2cl::analysis
