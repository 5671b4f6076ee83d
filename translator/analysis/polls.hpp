// The loops that wait for another thread: their exit depends on a volatile or atomic read.
//
//     while (atomicCAS(lock, 0, 1) != 0) {}
//
// Two kinds end whatever others do, and do not count: those that draw work from a counter, and those that retry a
// compare-and-swap with the value that it has just found.
#pragma once

#include <map>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

/// Who can end the wait.
enum class Poll { None, Block, Grid };

class Polls {
public:
    Poll of_loop(const ir::Stmt& loop);
    /// The widest of the volatile and atomic reads in the code and its calls.
    Poll reads_in(const ir::Block& code);
    Poll reads_in(const ir::Function& function);

private:
    std::map<const ir::Function*, Poll> functions_;
};

}  // namespace cu2cl::analysis
