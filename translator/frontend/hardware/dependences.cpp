// What one round of a loop reads of an earlier one's work: in a register, which is a phi at the loop's head, or in
// memory, unless the addresses are proved to differ.
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "frontend/hardware/compiled_image.hpp"
#include "frontend/hardware/datapath.hpp"

namespace cu2cl::frontend {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;
using llvm::SCEV;
using llvm::Value;

/// The bytes that an access may touch in round i lie from `base + start + i * step + low` to before `... + high`.
struct Footprint {
    const SCEV* base = nullptr;
    const SCEV* start = nullptr;
    const SCEV* step = nullptr;
    std::int64_t low = 0;
    std::int64_t high = 0;
    /// Whether it touches all of them.
    bool is_exact = true;
};

struct MemoryAccess {
    Instruction* instruction = nullptr;
    unsigned space = 0;
    llvm::SmallVector<const Value*, 2> objects;
    std::optional<Footprint> footprint;
};

std::optional<std::int64_t> number_in(const SCEV* value) {
    const auto* constant = dyn_cast<llvm::SCEVConstant>(value);
    return constant ? std::optional(constant->getAPInt().getSExtValue()) : std::nullopt;
}

/// OpenCL passes nothing that points into a kernel's own variables, and each __local argument is an object of its own.
bool may_be_one(const Value* a, const Value* b) {
    constexpr unsigned local_space = 3;
    if (a == b) return true;
    const auto is_hidden = [](const Value* object) {
        return isa<llvm::AllocaInst>(object) && !llvm::PointerMayBeCaptured(object, true, UINT_MAX);
    };
    const auto is_known = [](const Value* object) {
        return llvm::isIdentifiedObject(object) || isa<llvm::Argument>(object);
    };
    if (!is_known(a) || !is_known(b)) return !is_hidden(a) && !is_hidden(b);
    return !llvm::isIdentifiedObject(a) && !llvm::isIdentifiedObject(b) &&
           a->getType()->getPointerAddressSpace() != local_space;
}

class LoopExaminer {
public:
    LoopExaminer(Datapath& datapath, llvm::Loop& loop, std::vector<Dependence>& found)
        : datapath_(datapath), evolution_(datapath.evolution), loop_(loop), found_(found) {}

    void examine() {
        for (llvm::PHINode& variable : loop_.getHeader()->phis()) examine_register(variable);
        for (llvm::BasicBlock* block : loop_.blocks()) {
            for (Instruction& instruction : *block) note_accesses(instruction);
        }
        for (const MemoryAccess& store : stores_) {
            for (const MemoryAccess& load : loads_) compare(store, load);
        }
    }

private:
    using Instructions = std::set<Instruction*>;

    /// Copies of a loop share their entries.
    Dependence& entry_for(const std::string& variable, bool is_in_memory) {
        const llvm::Loop::LocRange range = loop_.getLocRange();
        const CallTrace head = trace_of(range.getStart());
        const auto known = llvm::find_if(found_, [&](const Dependence& one) {
            return one.loop == head && one.variable == variable && one.is_in_memory == is_in_memory;
        });
        if (known != found_.end()) return *known;
        return found_.emplace_back(Dependence{variable,
                                              head,
                                              range.getEnd() ? range.getEnd().getLine() : 0,
                                              loop_.isInnermost(),
                                              is_in_memory,
                                              {},
                                              {},
                                              {}});
    }

    /// Those of one round that follow from `from`, as far as `passes` holds for each use.
    template <class Passes>
    Instructions users_of(Instruction& from, const Passes& passes) const {
        Instructions reached;
        for (std::vector<Instruction*> pending{&from}; !pending.empty();) {
            Instruction* next = pending.back();
            pending.pop_back();
            for (const llvm::Use& use : next->uses()) {
                auto* user = llvm::cast<Instruction>(use.getUser());
                const bool is_next_round = isa<llvm::PHINode>(user) && user->getParent() == loop_.getHeader();
                if (loop_.contains(user) && !is_next_round && reached.insert(user).second && passes(use))
                    pending.push_back(user);
            }
        }
        return reached;
    }

    void examine_register(llvm::PHINode& variable) {
        const auto* counter = evolution_.isSCEVable(variable.getType())
                                  ? dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(&variable))
                                  : nullptr;
        if (counter && counter->getLoop() == &loop_ && counter->isAffine()) return;
        // A variable that is only set here, and read after the loop, is handed on too.
        bool is_read = false;
        users_of(variable, [&](const llvm::Use& use) {
            const bool hands_on =
                isa<llvm::PHINode>(use.getUser()) || (isa<llvm::SelectInst>(use.getUser()) && use.getOperandNo() != 0);
            is_read |= !hands_on;
            return hands_on;
        });
        if (!is_read) return;

        Dependence& dependence = entry_for(variable_name_of(variable), false);
        dependence.distance = 1;
        std::map<std::string, std::uint64_t> operators;
        Instructions later = users_of(variable, [](const llvm::Use& /*use*/) { return true; });
        for (std::vector<Value*> pending(variable.op_begin(), variable.op_end()); !pending.empty();) {
            auto* step = dyn_cast<Instruction>(pending.back());
            pending.pop_back();
            if (later.erase(step) == 0) continue;
            pending.insert(pending.end(), step->op_begin(), step->op_end());
            for (const Operator& one : operators_in(*step)) ++operators[one.type + " " + one.name];
            if (!isa<llvm::PHINode>(step)) dependence.writers.insert(trace_of(step->getDebugLoc()));
        }
        // Each field of a struct is a register, and their ways may be one.
        for (const auto& [name, count] : operators)
            dependence.operators[name] = std::max(dependence.operators[name], count);
    }

    void note_accesses(Instruction& instruction) {
        const llvm::DataLayout& layout = instruction.getDataLayout();
        const auto bytes_of = [&](llvm::Type* type) {
            return static_cast<std::int64_t>(layout.getTypeStoreSize(type));
        };
        const auto add = [&](bool writes, Value* pointer, std::int64_t bytes, Value* position = nullptr) {
            MemoryAccess access{&instruction, pointer->getType()->getPointerAddressSpace(), {}, {}};
            llvm::getUnderlyingObjects(pointer, access.objects, nullptr, 0);
            if (bytes != 0) access.footprint = footprint_of(instruction, pointer, bytes, position);
            if (access.space != channel_space) (writes ? stores_ : loads_).push_back(std::move(access));
        };
        const std::string name = callee_name_of(instruction);
        const bool has_halves = name.find("half") != std::string::npos;
        if (Value* pointer = llvm::getLoadStorePointerOperand(&instruction)) {
            add(isa<llvm::StoreInst>(instruction), pointer, bytes_of(llvm::getLoadStoreType(&instruction)));
        } else if (auto* fill = dyn_cast<llvm::MemIntrinsic>(&instruction)) {
            const auto* length = dyn_cast<llvm::ConstantInt>(fill->getLength());
            add(true, fill->getDest(), length ? length->getSExtValue() : 0);
            if (auto* copy = dyn_cast<llvm::MemTransferInst>(fill))
                add(false, copy->getSource(), length ? length->getSExtValue() : 0);
        } else if (auto* marker = dyn_cast<llvm::LifetimeIntrinsic>(&instruction)) {
            if (marker->getIntrinsicID() == llvm::Intrinsic::lifetime_start) fresh_.insert(marker->getArgOperand(0));
        } else if (name.starts_with("vload")) {
            add(false, instruction.getOperand(1), has_halves ? 0 : bytes_of(instruction.getType()),
                instruction.getOperand(0));
        } else if (name.starts_with("vstore")) {
            add(true, instruction.getOperand(2), has_halves ? 0 : bytes_of(instruction.getOperand(0)->getType()),
                instruction.getOperand(1));
        } else if (name.starts_with("atom")) {
            for (const bool writes : {false, true})
                add(writes, instruction.getOperand(0), bytes_of(instruction.getType()));
        } else if (name.starts_with("async_work_group")) {
            for (const bool writes : {false, true}) add(writes, instruction.getOperand(writes ? 0 : 1), 0);
        }
    }

    /// Addresses that differ in their low 32 bits differ, and there no conversion of an index hides how it counts.
    const SCEV* in_32_bits(const SCEV* value) {
        llvm::Type* word = llvm::Type::getInt32Ty(datapath_.kernel.getContext());
        if (const auto* cast = dyn_cast<llvm::SCEVIntegralCastExpr>(value);
            cast && evolution_.getTypeSizeInBits(cast->getOperand()->getType()) >= 32) {
            return in_32_bits(cast->getOperand());
        }
        if (!isa<llvm::SCEVAddExpr, llvm::SCEVMulExpr, llvm::SCEVAddRecExpr>(value))
            return evolution_.getTruncateOrNoop(value, word);
        llvm::SmallVector<const SCEV*> parts;
        for (const SCEV* part : value->operands()) parts.push_back(in_32_bits(part));
        if (const auto* series = dyn_cast<llvm::SCEVAddRecExpr>(value))
            return evolution_.getAddRecExpr(parts, series->getLoop(), SCEV::FlagAnyWrap);
        return isa<llvm::SCEVAddExpr>(value) ? evolution_.getAddExpr(parts) : evolution_.getMulExpr(parts);
    }

    /// `position` counts in steps of `bytes` from the pointer.
    std::optional<Footprint> footprint_of(const Instruction& access, Value* pointer, std::int64_t bytes,
                                          Value* position) {
        const SCEV* address = evolution_.getSCEV(pointer);
        const SCEV* offset = in_32_bits(evolution_.removePointerBase(address));
        if (position) {
            const SCEV* size = evolution_.getConstant(offset->getType(), bytes);
            offset =
                evolution_.getAddExpr(offset, evolution_.getMulExpr(size, in_32_bits(evolution_.getSCEV(position))));
        }
        Footprint footprint{evolution_.getPointerBase(address), offset, evolution_.getZero(offset->getType()), 0,
                            bytes};
        for (const auto* series = dyn_cast<llvm::SCEVAddRecExpr>(offset); series && loop_.contains(series->getLoop());
             series = dyn_cast<llvm::SCEVAddRecExpr>(footprint.start)) {
            const llvm::Loop& inner = *series->getLoop();
            if (!series->isAffine() || !inner.contains(&access)) return std::nullopt;
            footprint.start = series->getStart();
            if (&inner == &loop_) {
                footprint.step = series->getOperand(1);
                continue;
            }
            const std::optional<std::int64_t> step = number_in(series->getOperand(1));
            const std::optional<std::uint64_t> last = datapath_.last_round(inner, *access.getParent());
            if (!step || !last) return std::nullopt;
            (*step < 0 ? footprint.low : footprint.high) += *step * static_cast<std::int64_t>(*last);
            footprint.is_exact = false;
        }
        const bool is_fixed =
            evolution_.isLoopInvariant(footprint.base, &loop_) && evolution_.isLoopInvariant(footprint.start, &loop_);
        return is_fixed ? std::optional(footprint) : std::nullopt;
    }

    /// The fewest rounds after which the load may touch what the store has; 0 if it never does. Unset if unknown.
    std::optional<std::uint64_t> rounds_between(const MemoryAccess& store, const MemoryAccess& load) {
        if (!store.footprint || !load.footprint) return std::nullopt;
        const Footprint &written = *store.footprint, &read = *load.footprint;
        if (written.base != read.base || written.step != read.step) return std::nullopt;
        const std::optional<std::int64_t> step = number_in(read.step);
        const std::optional<std::int64_t> apart = number_in(evolution_.getMinusSCEV(written.start, read.start));
        if (!step || !apart) return std::nullopt;
        // They overlap after k rounds if k * step lies strictly between these two.
        std::int64_t above = *apart + written.low - read.high, below = *apart + written.high - read.low;
        if (*step < 0) above = -std::exchange(below, -above);
        const std::int64_t stride = std::abs(*step);
        const std::int64_t rounds = above < stride || stride == 0 ? 1 : above / stride + 1;
        const auto last =
            static_cast<std::int64_t>(datapath_.last_round(loop_, *load.instruction->getParent()).value_or(rounds));
        return above < rounds * stride && rounds * stride < below && rounds <= last ? rounds : 0;
    }

    void compare(const MemoryAccess& store, const MemoryAccess& load) {
        if (store.space != load.space) return;
        for (const Value* object : store.objects) {
            const auto is_same = [&](const Value* other) {
                return !fresh_.contains(other) && may_be_one(object, other);
            };
            if (fresh_.contains(object) || llvm::none_of(load.objects, is_same)) continue;
            const std::optional<std::uint64_t> rounds = rounds_between(store, load);
            if (rounds == 0) continue;
            const bool is_named = isa<llvm::Argument, llvm::AllocaInst, llvm::GlobalVariable>(object);
            Dependence& dependence = entry_for(is_named ? variable_name_of(*object) : "(through a pointer)", true);
            dependence.writers.insert(trace_of(store.instruction->getDebugLoc()));
            if (rounds && store.footprint->is_exact && load.footprint->is_exact)
                dependence.distance = std::min(*rounds, dependence.distance.value_or(*rounds));
        }
    }

    Datapath& datapath_;
    llvm::ScalarEvolution& evolution_;
    llvm::Loop& loop_;
    std::vector<Dependence>& found_;
    std::vector<MemoryAccess> stores_;
    std::vector<MemoryAccess> loads_;
    /// The arrays that are declared inside the loop.
    std::set<const Value*> fresh_;
};

}  // namespace

void find_dependences(Datapath& datapath, KernelHardware& hardware) {
    for (llvm::Loop* loop : datapath.loops.getLoopsInPreorder())
        LoopExaminer(datapath, *loop, hardware.dependences).examine();
    llvm::stable_sort(hardware.dependences, [](const Dependence& a, const Dependence& b) {
        return std::lexicographical_compare(a.loop.rbegin(), a.loop.rend(), b.loop.rbegin(), b.loop.rend());
    });
}

}  // namespace cu2cl::frontend
