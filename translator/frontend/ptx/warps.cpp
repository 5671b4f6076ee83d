// Instructions in which the lanes of a warp meet, by way of CUDA's intrinsics.
#include "base/text.hpp"
#include "frontend/ptx/instruction.hpp"

namespace cu2cl::frontend::ptx {

void Instruction::shuffle() {
    const ir::TypeRef bits = type_named("b32");
    const ir::TypeRef lane = type_named("s32");
    require(take("sync"));
    const ir::Expr own = frame_.value("%laneid", lane);
    const ir::Expr from = frame_.held(row(take_name(), lane, {own, source(2), source(3)}), "from");
    const ir::Expr is_inside = ir::binary(ir::Op::GreaterEqual, from, ir::zero(lane));
    const Words targets = split(word(0), '|');
    require(!targets.empty());
    frame_.assign(targets[0],
                  row("__shfl_sync", bits,
                      {source(4, bits), source(1, bits), ir::conditional(is_inside, from, own), ir::integer(32)}));
    if (targets.size() > 1) frame_.assign(targets[1], is_inside);
}

void Instruction::vote() {
    const ir::TypeRef bits = type_named("b32");
    require(take("sync") && arguments_.size() == 3);
    const ir::Expr mask = source(2, bits);
    if (opcode_ == "redux")
        return give(row("__reduce_" + take_one_of("add min max and or xor") + "_sync", type(), {mask, source(1)}));
    if (opcode_ == "match") return give(row("__match_" + take_one_of("any") + "_sync", bits, {mask, source(1)}));
    const ir::TypeRef truth = type_named("s32");
    const std::string kind = take_one_of("ballot any all uni");
    give(row("__" + kind + "_sync", kind == "ballot" ? bits : truth,
             {mask, ir::cast(truth, source(1, type_named("pred")))}));
}

}  // namespace cu2cl::frontend::ptx
