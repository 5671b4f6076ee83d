// Instructions that make predicates, and that choose by them.
#include "base/text.hpp"
#include "frontend/ptx/instruction.hpp"

namespace cu2cl::frontend::ptx {
namespace {

ir::Expr combined(const std::string& operation, ir::Expr first, ir::Expr second) {
    require(operation == "and" || operation == "or" || operation == "xor");
    const ir::Op op = operation == "and" ? ir::Op::And : operation == "or" ? ir::Op::Or : ir::Op::NotEqual;
    return ir::binary(op, std::move(first), std::move(second));
}

}  // namespace

ir::Expr Instruction::comparison(const ir::TypeRef& compared) {
    using enum ir::Op;
    static const std::map<std::string, ir::Op> orders{
        {"eq", Equal},        {"ne", NotEqual}, {"lt", Less},      {"le", LessEqual}, {"gt", Greater},
        {"ge", GreaterEqual}, {"lo", Less},     {"ls", LessEqual}, {"hi", Greater},   {"hs", GreaterEqual}};
    // Those that hold for a NaN deny one that does not.
    static const std::map<std::string, std::string> denied{{"equ", "ne"}, {"neu", "eq"}, {"ltu", "ge"}, {"leu", "gt"},
                                                           {"gtu", "le"}, {"geu", "lt"}, {"nan", "num"}};
    const std::string written = take_one_of("eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu nan num");
    require(!written.empty());
    const std::string order = denied.contains(written) ? denied.at(written) : written;
    std::vector<ir::Expr> sides{source(1, compared), source(2, compared)};
    if (take("ftz")) {
        for (ir::Expr& side : sides) side = row("ptx.ftz", compared, {side});
    }
    const auto test = [&](ir::Op op, std::size_t left = 0, std::size_t right = 1) {
        return ir::binary(op, sides[left], sides[right]);
    };
    const ir::Expr holds = order == "num" ? ir::binary(And, test(Equal, 0, 0), test(Equal, 1, 1))
                           : order == "ne" && compared->is_floating() ? ir::binary(Or, test(Less), test(Greater))
                                                                      : test(orders.at(order));
    return order == written ? holds : ir::logical_not(holds);
}

void Instruction::set() {
    ir::Expr holds = comparison(type(opcode_ == "set" ? 1 : 0));
    const Words targets = split(word(0), '|');
    const std::string operation = take_one_of("and or xor");
    std::optional<ir::Expr> other;
    if (!operation.empty()) other = frame_.kept_from(targets, source(3, holds.type));
    const auto outcome = [&](const ir::Expr& test) { return other ? combined(operation, test, *other) : test; };
    if (opcode_ == "set") {
        const ir::Expr truth = frame_.value(type()->is_floating() ? "1" : "-1", type());
        return give(ir::conditional(outcome(holds), truth, ir::zero(type())));
    }
    if (targets.size() > 1) holds = frame_.held(std::move(holds), "holds");
    for (std::size_t i = 0; i < targets.size(); ++i)
        frame_.assign(targets[i], outcome(i == 0 ? holds : ir::logical_not(holds)));
}

void Instruction::select() {
    const ir::Expr chooses_first = opcode_ == "selp"
                                       ? source(3, type_named("pred"))
                                       : ir::binary(ir::Op::GreaterEqual, source(3, type(1)), ir::zero(type(1)));
    give(ir::conditional(chooses_first, source(1), source(2)));
}

void Instruction::predicate_operation() {
    give(opcode_ == "not" ? ir::logical_not(source(1)) : combined(opcode_, source(1), source(2)));
}

}  // namespace cu2cl::frontend::ptx
