// Every thread stores its value, a barrier follows, and every thread loads. Successive exchanges alternate between two
// arrays, so that the loads of one and the stores of the next need no barrier between them.
#include <map>

#include "builtins/table.hpp"
#include "ir/build.hpp"
#include "ir/query.hpp"
#include "targets/thread_loops.hpp"

namespace cu2cl::targets {
namespace {

using ir::Block;
using ir::Expr;
using ir::Op;
using ir::Scalar;
using ir::Stmt;

constexpr std::int64_t warp_size = 32;
constexpr std::uint64_t most_threads = 1024;

Expr reinterpreted(const ir::TypeRef& type, const Expr& value) {
    return ir::call_builtin("cu2cl_bit_cast_" + ir::word_for(*type), type, {ir::exactly(value.type, value)});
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
        std::string name = call.builtin->name;
        const bool has_mask = name.ends_with("_sync");
        if (has_mask) name.erase(name.rfind('_'));
        // After CUDA's own arguments come whether the thread takes part, and scratch memory.
        const Expr takes_part = call[call.operands.size() - 2];
        const std::size_t first = has_mask ? 1 : 0;

        static const std::map<std::string, const char*> shuffles{{"__shfl", "cu2cl_from_lane"},
                                                                 {"__shfl_up", "cu2cl_from_below"},
                                                                 {"__shfl_down", "cu2cl_from_above"},
                                                                 {"__shfl_xor", "cu2cl_from_across"}};
        if (const auto reader = shuffles.find(name); reader != shuffles.end()) {
            const ir::TypeRef type = ir::unqualified(call.type);
            const ir::TypeRef bits = ir::scalar_type(size_of(*type) == 8 ? Scalar::ULong : Scalar::UInt);
            const Expr lanes = publish(reinterpreted(bits, ir::exactly(type, call[first])), out);
            out.push_back(ir::statement(ir::call_builtin("cu2cl_lock_step", ir::void_type(), {})));
            return reinterpreted(
                type, ir::call_builtin(reader->second, bits, {lanes, rank_, call[first + 1], call[first + 2]}));
        }

        const bool of_warp = name == "__ballot" || name == "__any" || name == "__all" || name == "__activemask";
        if (!of_warp && call.builtin->effect != builtins::Effect::BlockVote) return {};
        const bool wants_all = name == "__all" || name == "__syncthreads_and";
        Expr vote = takes_part;
        if (call.operands.size() > 2) {
            // The predicate comes first, since it may have effects.
            const Expr refuses = ir::logical_not(call[first]);
            vote = ir::binary(Op::And, wants_all ? refuses : ir::logical_not(refuses), takes_part);
        }
        const Expr lanes = publish(ir::implicit_cast(ir::scalar_type(Scalar::UInt), std::move(vote)), out);
        out.push_back(ir::statement(ir::call_builtin(of_warp ? "cu2cl_gather_ballots" : "cu2cl_gather_count",
                                                     ir::void_type(), {lanes, threads_})));
        Expr votes = ir::index(lanes, of_warp ? rank_ : ir::integer(0));
        if (has_mask) votes = ir::binary(Op::BitAnd, std::move(votes), call[0]);
        if (name != "__ballot" && name != "__activemask" && name != "__syncthreads_count") {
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

}  // namespace

void spell_out_exchanges(ir::Module& module, Block& body, const Expr& rank, const Expr& threads) {
    Speller speller(module, rank, threads);
    speller.run(body);
    const Block arrays = speller.declarations();
    body.insert(body.begin(), arrays.begin(), arrays.end());
}

}  // namespace cu2cl::targets
