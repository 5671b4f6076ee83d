// Arithmetic and conversions, by way of the rows of ptx_rows.cpp and of CUDA's intrinsics.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "frontend/ptx/instruction.hpp"
#include "ir/builtins/table.hpp"

namespace cu2cl::frontend::ptx {
namespace {

using ir::Expr;

ir::TypeRef with_bytes(const ir::TypeRef& integer, std::uint64_t bytes) {
    const ir::TypeRef sized = type_named((integer->is_signed() ? "s" : "u") + std::to_string(8 * bytes));
    require(sized != nullptr);
    return sized;
}

ir::TypeRef at_least_32_bits(const ir::TypeRef& integer) {
    return with_bytes(integer, std::max<std::uint64_t>(ir::size_of(*integer), 4));
}

/// From PTX's `rm` or `rmi` to CUDA's `rd`.
std::string cuda_rounding(const std::string& mode) {
    return mode.starts_with("rm") ? "rd" : mode.starts_with("rp") ? "ru" : mode.substr(0, 2);
}

/// As in `__ull2float_rn`.
std::string cuda_word(const ir::TypeRef& type) {
    return replace_all(replace_all(ir::word_for(*type), "ulong", "ull"), "long", "ll");
}

Expr flushed(Expr real, bool flushes) {
    const ir::TypeRef own = real.type;
    return flushes && own->is(ir::Scalar::Float) ? row("ptx.ftz", own, {std::move(real)}) : real;
}

Expr from_float(Expr real, const ir::TypeRef& to, const std::string& mode) {
    const ir::TypeRef from = real.type;
    if (to->is_integer()) {
        require(mode.ends_with('i'));
        const ir::TypeRef wide = at_least_32_bits(to);
        const Expr whole = row(fmt::format("__{}2{}_{}", cuda_word(from), cuda_word(wide), cuda_rounding(mode)), wide,
                               {std::move(real)});
        return ir::size_of(*to) < 4 ? row("ptx.cvt.sat", to, {whole}) : whole;
    }
    if (ir::size_of(*to) < ir::size_of(*from))
        return row("__double2float_" + cuda_rounding(mode), to, {std::move(real)});
    static const std::map<std::string, std::string> to_whole{
        {"rni", "rint"}, {"rzi", "trunc"}, {"rmi", "floor"}, {"rpi", "ceil"}};
    return to_whole.contains(mode) ? row(to_whole.at(mode), to, {as(to, std::move(real))}) : as(to, std::move(real));
}

Expr from_integer(Expr whole, const ir::TypeRef& to, const std::string& mode) {
    if (to->is_integer()) return as(to, std::move(whole));
    const ir::TypeRef wide = at_least_32_bits(whole.type);
    if (ir::size_of(*wide) < ir::size_of(*to)) return ir::cast(to, std::move(whole));
    return row(fmt::format("__{}2{}_{}", cuda_word(wide), cuda_word(to), cuda_rounding(mode)), to,
               {as(wide, std::move(whole))});
}

}  // namespace

void Instruction::integer_operation() {
    if (types_.size() == 2) {
        // A dot product has a type for each factor.
        const ir::TypeRef sum = type_named(type(0)->is_signed() || type(1)->is_signed() ? "s32" : "u32");
        return give(row(fmt::format("{}.{}.{}", take_name(), type_names_[0], type_names_[1]), sum, sources(sum)));
    }
    const bool widens = take("wide");
    if (widens) modifiers_.emplace_back("lo");
    const ir::TypeRef result = widens ? with_bytes(type(), 2 * ir::size_of(*type())) : type();
    // The rows compute in 32 bits or more, which keeps only the low half of a shorter product right.
    const ir::TypeRef computed = at_least_32_bits(result);
    require(ir::size_of(*result) >= 4 || std::ranges::count(modifiers_, "hi") == 0);
    std::vector<Expr> values;
    for (std::size_t i = 1; i < arguments_.size(); ++i) {
        const bool is_count = i == 2 && (opcode_ == "shl" || opcode_ == "shr");
        values.push_back(as(computed, source(i, is_count ? type_named("u32") : i == 3 ? result : type())));
    }
    give(row(take_name(), computed, std::move(values)));
}

// As in the hardware, a difference is a sum with the complement, so its flag is set if it does not borrow.
void Instruction::with_carry() {
    require(type()->is_integer() && ir::size_of(*type()) >= 4 &&
            (opcode_.starts_with("add") || opcode_.starts_with("sub") || opcode_.starts_with("mad")));
    const ir::TypeRef bits = type_named("b" + std::to_string(8 * ir::size_of(*type())));
    const Expr flag = ir::deref(ir::call_builtin(builtins::Id::CarryFlag, ir::pointer_to(type_named("u32")), {}));
    const bool subtracts = opcode_.starts_with("sub");
    Expr first = source(1, bits);
    Expr second = source(2, bits);
    if (subtracts) second = ir::unary(ir::Op::Complement, std::move(second));
    if (opcode_.starts_with("mad")) {
        first =
            frame_.held(as(bits, row("ptx.mul." + take_one_of("lo hi"), type(), {source(1), source(2)})), "product");
        second = source(3, bits);
    }
    const Expr carry = opcode_.ends_with('c') ? flag : ir::integer(subtracts ? 1 : 0, ir::Scalar::UInt);
    Expr sum = ir::binary(ir::Op::Add, first, second);
    if (opcode_.ends_with('c') || subtracts)
        sum = ir::binary(ir::Op::Add, std::move(sum), ir::implicit_cast(bits, carry));
    if (take("cc")) {
        sum = frame_.held(std::move(sum), "sum");
        frame_.run(ir::assign(flag, ir::implicit_cast(flag.type, row("cu2cl_carry", bits, {first, second, carry}))));
    }
    give(std::move(sum));
}

void Instruction::video() {
    const ir::TypeRef wide = type_named("s64");
    const std::string operation = "ptx." + opcode_.substr(1);
    Expr second = as(wide, source(2, type(2)));
    if (take("clamp")) second = row("ptx.min", wide, {std::move(second), ir::integer(32, wide->scalar)});
    if (take("wrap")) second = row("ptx.and", wide, {std::move(second), ir::integer(31, wide->scalar)});
    std::vector<Expr> values{as(wide, source(1, type(1))), std::move(second)};
    if (opcode_ == "vabsdiff") values.push_back(ir::zero(wide));
    Expr result = row(opcode_ == "vabsdiff" ? "ptx.sad" : operation, wide, std::move(values));
    if (take("sat")) result = as(wide, row("ptx.cvt.sat", type(), {std::move(result)}));
    const std::string then = take_one_of("add min max");
    require(arguments_.size() == (then.empty() ? 3 : 4));
    give(then.empty() ? result : row("ptx." + then, wide, {std::move(result), as(wide, source(3))}));
}

void Instruction::float_operation() {
    // An approximation may flush denormals or not.
    const bool flushes = take("ftz") && std::ranges::count(modifiers_, "approx") == 0;
    const bool saturates = take("sat");
    std::string name;
    if (opcode_ == "mad") opcode_ = "fma";
    if (const std::string mode = take_one_of("rn rz rm rp"); mode.empty() || (opcode_ == "fma" && mode == "rn")) {
        name = take_name() + (mode.empty() ? "" : ".rn");
    } else if (opcode_ == "fma") {
        name = (type()->is(ir::Scalar::Float) ? "__fmaf_" : "__fma_") + cuda_rounding(mode);
    } else {
        name = fmt::format("__{}{}_{}", type()->is(ir::Scalar::Float) ? 'f' : 'd', opcode_, cuda_rounding(mode));
    }
    std::vector<Expr> values = sources(type());
    for (Expr& value : values) value = flushed(std::move(value), flushes);
    const Expr result = flushed(row(name, type(), std::move(values)), flushes);
    give(saturates ? row("__saturatef", type(), {result}) : result);
}

void Instruction::convert() {
    require(arguments_.size() == 2);
    const std::string mode = take_one_of("rn rz rm rp rni rzi rmi rpi");
    const bool flushes = take("ftz");
    const bool saturates = take("sat");
    const ir::TypeRef single = type_named("f32");
    Expr value = flushed(source(1, type(1)), flushes);
    if (type_names_[1] == "f16") value = row("cu2cl_load_half", single, {std::move(value)});
    if (type_names_[0] == "f16") {
        require(mode == "rn" && !saturates && type_names_[1] == "f32");
        return give(row("cu2cl_store_half", type(), {std::move(value)}));
    }
    const bool was_real = value.type->is_floating();
    if (saturates && !was_real && type()->is_integer()) return give(row("ptx.cvt.sat", type(), {std::move(value)}));
    value = flushed((was_real ? from_float : from_integer)(std::move(value), type(), mode), flushes);
    if (!saturates || type()->is_integer()) return give(std::move(value));
    require(type()->is(ir::Scalar::Float));
    give(row("__saturatef", single, {std::move(value)}));
}

}  // namespace cu2cl::frontend::ptx
