#include "frontend/ptx/frame.hpp"

#include <bit>
#include <cstdlib>
#include <ranges>

#include "base/text.hpp"
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"

namespace cu2cl::frontend::ptx {
namespace {

using ir::Expr;
using ir::Scalar;

Expr literal(const std::string& word, const ir::TypeRef& type) {
    const std::string prefix = lower_case(word.substr(0, 2));
    if (prefix == "0f" || prefix == "0d") {
        const std::int64_t bits = number("0x" + word.substr(2));
        const double real =
            prefix == "0d" ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        if (!type->is_floating()) return ir::integer(bits, type->scalar);
        // No literal of C's has a NaN's bits.
        if (real != real) return as(type, ir::integer(bits, prefix == "0d" ? Scalar::ULong : Scalar::UInt));
        return ir::floating(real, type->scalar);
    }
    if (!type->is_floating()) {
        const std::int64_t bits = number(word == "WARP_SZ" ? "32" : word);
        return ir::exactly(type,
                           ir::integer(type->is(Scalar::Int) ? static_cast<std::int32_t>(bits) : bits, type->scalar));
    }
    char* end = nullptr;
    const double real = std::strtod(word.c_str(), &end);
    require(!word.empty() && *end == '\0');
    return ir::floating(type->is(Scalar::Float) ? static_cast<float>(real) : real, type->scalar);
}

std::optional<Expr> special_register(const std::string& word, ir::Module& module) {
    static const std::map<std::string, ir::Query> queries{{"%tid", ir::Query::LocalId},
                                                          {"%ntid", ir::Query::LocalSize},
                                                          {"%ctaid", ir::Query::GroupId},
                                                          {"%nctaid", ir::Query::GroupCount}};
    if (const Words parts = split(word, '.'); parts.size() == 2 && queries.contains(parts[0])) {
        require(parts[1] == "x" || parts[1] == "y" || parts[1] == "z");
        return ir::work_item(queries.at(parts[0]), parts[1][0] - 'x');
    }
    const builtins::Builtin* found = builtins::find("ptx." + word, type_named("u32"));
    if (!word.starts_with('%') || !found) return {};
    if (found->id != builtins::Id::Clock) return row(found->name, type_named("u32"), {});
    return row(found->name, type_named("u64"), {ir::decay(ir::reference(module.log()))});
}

ir::Variable* register_named(const std::string& word, const Registers& registers) {
    for (const auto& scope : std::views::reverse(registers.scopes)) {
        if (const auto found = scope.find(word); found != scope.end()) return found->second;
    }
    return nullptr;
}

}  // namespace

ir::TypeRef type_named(const std::string& suffix) {
    static const std::map<std::string, Scalar> types{
        {"s8", Scalar::Char},    {"u8", Scalar::UChar},   {"b8", Scalar::UChar},   {"s16", Scalar::Short},
        {"u16", Scalar::UShort}, {"b16", Scalar::UShort}, {"f16", Scalar::UShort}, {"s32", Scalar::Int},
        {"u32", Scalar::UInt},   {"b32", Scalar::UInt},   {"s64", Scalar::Long},   {"u64", Scalar::ULong},
        {"b64", Scalar::ULong},  {"f32", Scalar::Float},  {"f64", Scalar::Double}, {"pred", Scalar::Bool}};
    return types.contains(suffix) ? ir::scalar_type(types.at(suffix)) : nullptr;
}

Expr as(const ir::TypeRef& type, Expr bits) {
    if (type->is_pointer() || bits.type->is_pointer()) {
        require(!type->is_floating() && !bits.type->is_floating());
        return ir::cast(type, std::move(bits));
    }
    require(bits.type->is(ir::Type::Kind::Scalar) && type->is(ir::Type::Kind::Scalar));
    if (type->is(Scalar::Bool) && bits.type->is(Scalar::Bool)) return bits;
    if (type->is_floating() == bits.type->is_floating()) return ir::exactly(type, std::move(bits));
    require(ir::size_of(*type) == ir::size_of(*bits.type));
    const ir::TypeRef own = bits.type;
    return ir::call_builtin(builtins::Id::BitCast, ir::scalar_type(type->scalar), {ir::exactly(own, std::move(bits))});
}

Expr row(const std::string& name, const ir::TypeRef& result, std::vector<Expr> arguments) {
    Expr call = ir::make(Expr::Kind::Builtin, result, std::move(arguments));
    call.builtin = builtins::find(name, builtins::subject_of(call));
    // Warp operations get more arguments later.
    require(call.builtin && (call.builtin->synchronizes() || call.builtin->argument_count() == call.operands.size()));
    return call;
}

Expr Frame::named(const std::string& word) const {
    if (ir::Variable* variable = register_named(word, registers)) return ir::reference(variable);
    require(word.starts_with('%'));
    const auto position = static_cast<std::size_t>(number(word.substr(1)));
    require(position < operands.size());
    return operands[position];
}

Expr Frame::value(const std::string& word, const ir::TypeRef& type) {
    if (word.starts_with('!')) return ir::logical_not(value(word.substr(1), type));
    if (std::optional<Expr> special = special_register(word, module)) return as(type, *std::move(special));
    return word.starts_with('%') || register_named(word, registers) ? as(type, named(word)) : literal(word, type);
}

void Frame::assign(const std::string& word, Expr result) {
    if (word == "_") return ir::has_side_effects(result) ? run(std::move(result)) : void();
    const Expr target = named(word);
    require(ir::is_place(target));
    const bool converts = target.type->is_integer() && result.type->is_integer();
    run(ir::assign(target,
                   converts ? ir::implicit_cast(target.type, std::move(result)) : as(target.type, std::move(result))));
}

Expr Frame::new_variable(const ir::TypeRef& type, const std::string& name) {
    return ir::reference(variables.emplace_back(module.add_variable(name, ir::unqualified(type))));
}

Expr Frame::held(Expr content, const std::string& name) {
    Expr holder = new_variable(content.type, name);
    holder.variable->is_made_up = true;
    run(ir::assign(holder, std::move(content)));
    return holder;
}

Expr Frame::kept_from(const Words& targets, Expr content) {
    for (std::size_t i = 0; i + 1 < targets.size(); ++i) {
        if (targets[i] == "_") continue;
        const ir::Variable* written = ir::root_variable(named(targets[i]));
        if (!written || ir::any_expr(content, [&](const Expr& part) { return part.variable == written; }))
            return held(std::move(content), "source");
    }
    return content;
}

}  // namespace cu2cl::frontend::ptx
