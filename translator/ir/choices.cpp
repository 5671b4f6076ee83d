#include "ir/choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "ir/build.hpp"
#include "ir/host_pointers.hpp"

namespace cu2cl::ir {
namespace {

bool is_virtual(const Function& chooser) { return !chooser.body.empty() && !chooser.body[0].declarators.empty(); }

Expr moved_to_target(Expr self, const Choice& choice) {
    const TypeRef& wanted = choice.target->parameters.at(0)->type;
    if (choice.offset != 0) {
        self = binary(choice.offset < 0 ? Op::Subtract : Op::Add,
                      cast(pointer_to(scalar_type(Scalar::Char)), std::move(self)), integer(std::abs(choice.offset)));
    }
    return same_shape(*self.type, *wanted) ? self : cast(wanted, std::move(self));
}

Block leaving(Expr result) {
    if (!result.type->is_void()) return {make(Stmt::Kind::Return, std::move(result))};
    return {statement(std::move(result)), make(Stmt::Kind::Return)};
}

}  // namespace

Expr named_number(Module& module, const std::string& name, std::uint32_t number) {
    Expr value = integer(number, host_address_scalar());
    value.text = fmt::format("{:#x}{}", number, host_pointer_bytes() == 4 ? "u" : "UL");
    Expr named = make(Expr::Kind::Constant, value.type);
    const auto known = std::ranges::find_if(module.constants, [&](const Constant& constant) {
        return constant.name == name && constant.value.text == value.text;
    });
    named.constant =
        known != module.constants.end() ? &*known : &module.constants.emplace_back(Constant{name, value, {}});
    return named;
}

void write_chooser(Module& module, Function& chooser, std::span<const Choice> choices) {
    const bool takes_object = is_virtual(chooser);
    const Expr number = reference(takes_object ? chooser.body[0].declarators[0].variable : chooser.parameters.at(0));
    chooser.body.resize(takes_object ? 1 : 0);
    for (auto choice = choices.begin(); choice != choices.end(); ++choice) {
        const auto is_alike = [&](const Choice& other) {
            return other.target == choice->target && other.offset == choice->offset;
        };
        if (std::any_of(choices.begin(), choice, is_alike)) continue;
        std::optional<Expr> test;
        for (const Choice& alike : choices) {
            if (!is_alike(alike)) continue;
            Expr matches = binary(Op::Equal, number, named_number(module, alike.name, alike.number));
            test = test ? binary(Op::Or, *std::move(test), std::move(matches)) : std::move(matches);
        }
        std::vector<Expr> values;
        for (Variable* parameter : std::span(chooser.parameters).subspan(takes_object ? 0 : 1))
            values.push_back(reference(parameter));
        if (takes_object) values[0] = moved_to_target(std::move(values[0]), *choice);
        chooser.body.push_back(if_then(*std::move(test), leaving(call(choice->target, std::move(values)))));
    }
    chooser.body.push_back(statement(failure(
        module, chooser.where,
        takes_object ? "a virtual call on an object that no kernel of this file, or of one linked with -rdc, has made"
                     : "a call through a pointer that no kernel of this file, or of one linked with -rdc, has taken "
                       "to a function of this type")));
    if (!chooser.result->is_void()) append(chooser.body, leaving(zero(chooser.result)));
}

bool suits(const Function& chooser, const Function& target) {
    const auto others = [](const Function& function, std::size_t first) {
        return std::span(function.parameters).subspan(std::min(first, function.parameters.size()));
    };
    return same_shape(*chooser.result, *target.result) &&
           std::ranges::equal(others(chooser, 1), others(target, is_virtual(chooser) ? 1 : 0),
                              [](const Variable* a, const Variable* b) { return same_shape(*a->type, *b->type); });
}

Expr failure(Module& module, const Location& where, const std::string& cause) {
    const std::string place =
        where.file ? fmt::format("{}:{}: ", std::filesystem::path(where.file->name).filename().string(), where.line())
                   : "";
    return call_builtin("cu2cl_fail", void_type(), {decay(reference(module.log())), decay(string(place + cause))});
}

}  // namespace cu2cl::ir
