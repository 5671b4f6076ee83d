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

Range range_of(const ir::Type& type);

/// It follows variables that are set once, the counters of plain for loops, and arguments into the functions that
/// take them.
class Ranges {
public:
    explicit Ranges(const ir::Module& module);

    /// Of one function, given what is `known` of some of its variables.
    Ranges(const ir::Function& function, const std::map<const ir::Variable*, Range>& known);

    Range of(const ir::Expr& expr) const;
    Range of(const ir::Variable& variable) const;
    /// For a variable that is made later.
    void note(const ir::Variable* variable, Range range) { variables_[variable] = range; }

private:
    void visit(const ir::Function& function);
    void note_counter(const ir::Stmt& loop);
    /// Before it is cut to the expression's type.
    std::optional<Range> of_operation(const ir::Expr& expr) const;

    std::map<const ir::Variable*, Range> variables_;
    std::map<const ir::Variable*, Range> known_;
};

}  // namespace cu2cl::analysis
