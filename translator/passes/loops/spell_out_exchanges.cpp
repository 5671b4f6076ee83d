// Every thread stores its value, a barrier follows, and every thread loads. Successive exchanges alternate between two
// arrays, so that the loads of one and the stores of the next need no barrier between them.
#include <map>

#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "passes/loops/thread_loops.hpp"

namespace cu2cl::passes {
namespace {

using builtins::Id;
using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Query;
using ir::Scalar;
using ir::Stmt;

constexpr std::int64_t warp_size = 32;
constexpr std::uint64_t most_threads = 1024;

Expr reinterpreted(const ir::TypeRef& type, const Expr& value) {
    return ir::call_builtin(Id::BitCast, type, {ir::exactly(value.type, value)});
}

class Speller {
public:
    Speller(ir::Module& module, const Expr& rank, const Expr& threads)
        : module_(module), rank_(rank), threads_(threads) {}

    void run(Block& block) {
        Block out;
        for (Stmt& stmt : block) {
            run(stmt.body);
            run(stmt.otherwise);
            std::optional<Expr>* value = stmt.declarators.size() == 1 ? &stmt.declarators[0].initializer : nullptr;
            if (value && *value && (*value)->builtin && (*value)->builtin->synchronizes()) {
                if (std::optional<Expr> result = spell_out(**value, out)) *value = std::move(result);
            }
            out.push_back(std::move(stmt));
        }
        block = std::move(out);
    }

    Block declarations() const {
        Block out;
        for (const auto& [key, array] : arrays_) out.push_back(ir::declare(array));
        return out;
    }

private:
    std::optional<Expr> spell_out(Expr call, Block& out) {
        const Id id = call.builtin->id;
        const bool has_mask = call.builtin->takes_mask;
        // After CUDA's own arguments come whether the thread takes part, and scratch memory.
        const Expr takes_part = call[call.operands.size() - 2];
        const std::size_t first = has_mask ? 1 : 0;

        static const std::map<Id, Id> shuffles{{Id::Shuffle, Id::FromLane},
                                               {Id::ShuffleUp, Id::FromBelow},
                                               {Id::ShuffleDown, Id::FromAbove},
                                               {Id::ShuffleXor, Id::FromAcross}};
        if (const auto reader = shuffles.find(id); reader != shuffles.end()) {
            const ir::TypeRef type = ir::unqualified(call.type);
            const ir::TypeRef bits = ir::scalar_type(size_of(*type) == 8 ? Scalar::ULong : Scalar::UInt);
            const Expr lanes = publish(reinterpreted(bits, ir::exactly(type, call[first])), out);
            out.push_back(ir::statement(ir::call_builtin(Id::LockStep, ir::void_type(), {})));
            return reinterpreted(
                type, ir::call_builtin(reader->second, bits, {lanes, rank_, call[first + 1], call[first + 2]}));
        }

        const bool of_warp = id == Id::Ballot || id == Id::Any || id == Id::All || id == Id::ActiveMask;
        if (!of_warp && call.builtin->effect != builtins::Effect::BlockVote) return {};
        const bool wants_all = id == Id::All || id == Id::AllInBlock;
        Expr vote = takes_part;
        if (call.operands.size() > 2) {
            // The predicate comes first, since it may have effects.
            const Expr refuses = ir::logical_not(call[first]);
            vote = ir::binary(Op::And, wants_all ? refuses : ir::logical_not(refuses), takes_part);
        }
        const Expr lanes = publish(ir::implicit_cast(ir::scalar_type(Scalar::UInt), std::move(vote)), out);
        out.push_back(ir::statement(
            ir::call_builtin(of_warp ? Id::GatherBallots : Id::GatherCount, ir::void_type(), {lanes, threads_})));
        Expr votes = ir::index(lanes, of_warp ? rank_ : ir::integer(0));
        if (has_mask) votes = ir::binary(Op::BitAnd, std::move(votes), call[0]);
        if (id != Id::Ballot && id != Id::ActiveMask && id != Id::CountInBlock) {
            votes = ir::binary(wants_all ? Op::Equal : Op::NotEqual, std::move(votes), ir::integer(0));
        }
        return ir::implicit_cast(ir::unqualified(call.type), std::move(votes));
    }

    /// Returns the address of the first thread's element.
    Expr publish(Expr value, Block& out) {
        uses_second_ = !uses_second_;
        ir::Variable*& array = arrays_[{value.type->scalar, uses_second_}];
        if (!array) {
            array = module_.add_variable("lanes", ir::array_of(value.type, most_threads + 2 * warp_size),
                                         ir::Storage::Shared);
        }
        Expr lanes = ir::binary(Op::Add, ir::decay(ir::reference(array)), ir::integer(warp_size));
        out.push_back(ir::statement(ir::assign(ir::index(lanes, rank_), std::move(value))));
        return lanes;
    }

    ir::Module& module_;
    const Expr& rank_;
    const Expr& threads_;
    std::map<std::pair<Scalar, bool>, ir::Variable*> arrays_;
    bool uses_second_ = true;
};

void spell_out_in(ir::Module& module, const ir::Kernel& kernel) {
    const int last = static_cast<int>(thread_axes_of(kernel)) - 1;
    Expr rank = ir::work_item(Query::LocalId, last), threads = ir::work_item(Query::LocalSize, last);
    for (int axis = last - 1; axis >= 0; --axis) {
        const Expr size = ir::work_item(Query::LocalSize, axis);
        rank =
            ir::binary(Op::Add, ir::binary(Op::Multiply, std::move(rank), size), ir::work_item(Query::LocalId, axis));
        threads = ir::binary(Op::Multiply, std::move(threads), size);
    }
    Block& body = kernel.body->body;
    Speller speller(module, rank, threads);
    speller.run(body);
    const Block arrays = speller.declarations();
    body.insert(body.begin(), arrays.begin(), arrays.end());
}

}  // namespace

void spell_out_exchanges(ir::Module& module) {
    for (const ir::Kernel& kernel : module.kernels) spell_out_in(module, kernel);
}

}  // namespace cu2cl::passes
