// The least and the greatest value that an integer expression can have.
#pragma once

#include <map>
#include <set>

#include "ir/ir.hpp"

namespace cu2cl::analysis {

struct Range {
    // Wide enough for any ulong, and for the sum of two.
    __extension__ using Bound = __int128;

    Bound least = 0;
    Bound greatest = 0;

    bool lies_in(const Range& other) const { return least >= other.least && greatest <= other.greatest; }
};

/// It follows variables that are set once, the counters of plain for loops, and arguments into the functions that
/// take them.
class Ranges {
public:
    explicit Ranges(const ir::Module& module);

    Range of(const ir::Expr& expr) const;

private:
    void visit(const ir::Function& function);
    void note_counter(const ir::Stmt& loop);
    /// Before it is cut to the expression's type.
    std::optional<Range> of_operation(const ir::Expr& expr) const;

    std::map<const ir::Variable*, Range> variables_;
};

}  // namespace cu2cl::analysis
