#include "ir/builtins/atomic_operations.hpp"

#include <fmt/core.h>

#include <map>

namespace cu2cl::builtins {
namespace {

/// `Add`, for `atomicAdd_block`. Empty for any other expression.
std::string operation_in(const ir::Expr& call) {
    constexpr std::string_view start = "atomic";
    if (!call.builtin || call.builtin->effect != Effect::Atomic || !call.builtin->name.starts_with(start)) return {};
    const std::string& name = call.builtin->name;
    return name.substr(0, name.find('_')).substr(start.size());
}

}  // namespace

std::optional<AtomicOperation> atomic_operation(const ir::Expr& call) {
    using enum AtomicOperation;
    static const std::map<std::string, AtomicOperation> known{{"Add", Add}, {"Sub", Add}, {"Min", Min}, {"Max", Max},
                                                              {"And", And}, {"Or", Or},   {"Xor", Xor}};
    const std::string name = operation_in(call);
    if (name.empty()) return {};
    return known.contains(name) ? known.at(name) : Other;
}

const Builtin* plain_row(const ir::Expr& call) {
    const std::string name = operation_in(call);
    return name.empty() ? nullptr : find("plain." + name, subject_of(call));
}

void add_plain_atomic_rows(Rows& rows) {
    for (const auto& [cuda, own] : {std::pair{"Add", "add"},
                                    {"Sub", "sub"},
                                    {"Min", "min"},
                                    {"Max", "max"},
                                    {"And", "and"},
                                    {"Or", "or"},
                                    {"Xor", "xor"}}) {
        rows.add(fmt::format("plain.{}", cuda), "int uint long ulong", fmt::format("cu2cl_local_{}_$T($0, $1)", own),
                 Effect::Stores);
    }
    rows.add("plain.Inc", "uint", "cu2cl_local_inc($0, $1)", Effect::Stores);
    rows.add("plain.Dec", "uint", "cu2cl_local_dec($0, $1)", Effect::Stores);
    rows.add("plain.Add", "float double", "cu2cl_local_add_real_$T($0, $1)", Effect::Stores);
}

}  // namespace cu2cl::builtins
