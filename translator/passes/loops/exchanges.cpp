#include "passes/loops/exchanges.hpp"

#include <map>
#include <utility>

#include "analysis/synchronization.hpp"
#include "analysis/variables.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Expr;
using ir::Op;
using ir::Scalar;

const std::map<Id, Id> shuffles{{Id::Shuffle, Id::FromLane},
                                {Id::ShuffleUp, Id::FromBelow},
                                {Id::ShuffleDown, Id::FromAbove},
                                {Id::ShuffleXor, Id::FromAcross}};
const std::map<Id, Id> reductions{{Id::ReduceAdd, Id::LanesAdd}, {Id::ReduceMin, Id::LanesMin},
                                  {Id::ReduceMax, Id::LanesMax}, {Id::ReduceAnd, Id::LanesAnd},
                                  {Id::ReduceOr, Id::LanesOr},   {Id::ReduceXor, Id::LanesXor}};

ir::TypeRef word() { return ir::scalar_type(Scalar::UInt); }

ir::TypeRef bits_of(const ir::Type& type) { return size_of(type) == 8 ? ir::scalar_type(Scalar::ULong) : word(); }

Expr reinterpreted(const ir::TypeRef& from, const ir::TypeRef& to, Expr value) {
    value = ir::exactly(from, std::move(value));
    return same_shape(*from, *to) ? value : ir::call_builtin(Id::BitCast, to, {std::move(value)});
}

Expr is_zero(Expr bits) { return ir::binary(Op::Equal, std::move(bits), ir::integer(0)); }

}  // namespace

bool is_shuffle(const Expr& expr) {
    return is(expr, Id::FromAbove) || is(expr, Id::FromBelow) || is(expr, Id::FromAcross) || is(expr, Id::FromLane);
}

Exchange::Exchange(ir::Module& module, ir::Stmt stmt, ir::Block& before)
    : call_(*analysis::meeting_of(stmt)), variable_(stmt.declarators.empty() ? nullptr : stmt.declarators[0].variable) {
    if (!stmt.trivia.leading.empty()) before.emplace_back().trivia = std::move(stmt.trivia);
    for (std::size_t i = 0; i < call_.operands.size() && !analysis::is_block_wide(call_); ++i) {
        if (i == offered() || analysis::is_settled(call_[i])) continue;
        ir::Variable* holder = module.add_variable("argument", ir::unqualified(call_[i].type));
        before.push_back(ir::declare(holder, std::exchange(call_[i], ir::reference(holder))));
    }
}

std::optional<Expr> Exchange::vote() const {
    const Id id = call_.builtin->id;
    const bool votes = id == Id::Ballot || id == Id::Any || id == Id::All || id == Id::Unanimous ||
                       call_.builtin->effect == builtins::Effect::BlockVote;
    if (!votes) return {};
    // All agree if none refuses.
    return id == Id::All || id == Id::AllInBlock ? ir::unary(Op::Not, call_[offered()]) : call_[offered()];
}

ir::TypeRef Exchange::value_type() const {
    const bool matches = is(call_, Id::MatchAny) || is(call_, Id::MatchAll);
    return ir::scalar_type((matches ? call_[offered()] : call_).type->scalar);
}

bool Exchange::is_reduction() const { return reductions.contains(call_.builtin->id); }

/// With the sign flipped, signed numbers are in the order of unsigned ones.
Expr Exchange::biased(Expr bits) const {
    const bool compares = is(call_, Id::ReduceMin) || is(call_, Id::ReduceMax);
    if (!compares || !call_.type->is_signed()) return bits;
    return ir::binary(Op::BitXor, std::move(bits), ir::integer(1L << 31, Scalar::UInt));
}

std::optional<Expr> Exchange::value() const {
    if (call_.builtin->effect != builtins::Effect::WarpExchange || vote() || is(call_, Id::ActiveMask)) return {};
    return biased(reinterpreted(value_type(), bits_of(*value_type()), call_[offered()]));
}

Expr Exchange::named(Expr lanes) const {
    return call_.builtin->takes_mask ? ir::binary(Op::BitAnd, std::move(lanes), call_[0]) : lanes;
}

Expr Exchange::result(const Met& met) const {
    const Id id = call_.builtin->id;
    if (const auto shuffle = shuffles.find(id); shuffle != shuffles.end()) {
        Expr bits = ir::call_builtin(shuffle->second, ir::unqualified(met.values.type->element),
                                     {met.values, met.lane, call_[offered() + 1], call_[offered() + 2]});
        return reinterpreted(bits_of(*value_type()), value_type(), std::move(bits));
    }
    if (is_reduction()) {
        Expr bits = ir::call_builtin(reductions.at(id), word(), {met.values, named(met.lanes)});
        return reinterpreted(word(), value_type(), biased(std::move(bits)));
    }
    switch (id) {
    case Id::Ballot: return named(met.votes);
    case Id::Any: return ir::logical_not(is_zero(named(met.votes)));
    case Id::All: return is_zero(named(met.votes));
    case Id::Unanimous: return ir::call_builtin(Id::IsOneVote, call_.type, {met.votes, named(met.lanes)});
    case Id::MatchAny: return ir::call_builtin(Id::LanesLike, word(), {met.values, met.lane, named(met.lanes)});
    case Id::MatchAll:
        return ir::call_builtin(Id::LanesIfAlike, word(), {met.values, met.lane, named(met.lanes), call_[2]});
    // For the whole block, `votes` is their count.
    case Id::CountInBlock: return met.votes;
    case Id::GroupAny:
    case Id::AnyInBlock: return ir::binary(Op::NotEqual, met.votes, ir::integer(0));
    case Id::AllInBlock: return is_zero(met.votes);
    default: return met.lanes;
    }
}

ir::Block Exchange::receive(Expr result) const {
    if (variable_) return {ir::declare(variable_, ir::implicit_cast(variable_->type, std::move(result)))};
    return is(call_, Id::MatchAll) ? ir::Block{ir::statement(std::move(result))} : ir::Block{};
}

}  // namespace cu2cl::passes
