// Integers and addresses in terms of a thread's lane, as a walk through a kernel finds them.
#pragma once

#include <map>
#include <set>

#include "analysis/polynomial.hpp"
#include "analysis/uniformity.hpp"

namespace cu2cl::analysis {

struct LaneValue {
    /// For an address, in bytes.
    Polynomial number;
    /// The variable that an address lies in, or the pointer that it is counted from. Null if that is not known.
    const ir::Variable* base = nullptr;
};

class LaneValues {
public:
    /// threadIdx.x is 32 * warp + lane.
    enum Known : Polynomial::Unknown { Lane, Warp, BlockWidth, Row, Layer, FirstFree };

    explicit LaneValues(ir::Function& kernel) : kernel_(kernel) {}

    LaneValue of(const ir::Expr& expr);
    LaneValue address_of(const ir::Expr& place);

    void set(const ir::Variable* variable, LaneValue value) { variables_[variable] = std::move(value); }
    /// Follows the assignments in an expression.
    void execute(const ir::Expr& full);
    /// Gives the variables that the statement changes the values that they may have at any point in it.
    void blur(const ir::Stmt& stmt);

    bool differs_by_lane(const Polynomial::Product& product) const;
    /// Whether it is the number of rounds that a loop has done.
    bool counts_rounds(Polynomial::Unknown unknown) const { return round_counts_.contains(unknown); }
    /// In that lane of the first warp, if it depends on nothing else.
    std::optional<std::int64_t> value_in_lane(const Polynomial& number, std::int64_t lane) const;

private:
    /// What an unknown stands for, where no polynomial can say it.
    struct Operation {
        ir::Op op;
        Polynomial left;
        std::int64_t right;
    };

    std::optional<std::int64_t> value_in_lane(Polynomial::Unknown unknown, std::int64_t lane) const;
    /// The same for the same key, unless that is empty.
    Polynomial unknown(const std::string& key, bool differs);
    const Uniformity& uniformity();
    LaneValue forgotten(const ir::Variable& variable);
    LaneValue of_operation(const ir::Expr& expr, ir::Op op);
    Polynomial of_query(const ir::Expr& expr);
    bool differs_by_lane(const Polynomial& number) const;

    ir::Function& kernel_;
    /// Made when it is first needed.
    std::optional<Uniformity> uniformity_;
    std::map<const ir::Variable*, LaneValue> variables_;
    std::map<std::string, Polynomial::Unknown> keyed_;
    std::set<Polynomial::Unknown> differing_{Lane, Row, Layer};
    std::set<Polynomial::Unknown> round_counts_;
    std::map<Polynomial::Unknown, Operation> operations_;
    Polynomial::Unknown next_ = FirstFree;
    const ir::Variable* dynamic_shared_ = nullptr;
};

}  // namespace cu2cl::analysis
