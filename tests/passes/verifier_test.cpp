// Each test builds a kernel that breaks one rule, as a faulty pass would.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "analysis/convergence.hpp"
#include "ir/build.hpp"
#include "ir/verify.hpp"
#include "pipeline/runner.hpp"

namespace cu2cl::ir {
namespace {

using testing::HasSubstr;
using Kind = Stmt::Kind;

class Verifier : public testing::Test {
protected:
    Verifier() {
        kernel->parameters = {count, data};
        module.kernels.emplace_back().body = kernel;
    }

    /// Empty if the kernel is right with this body.
    std::string fault_of(Block body, Stage stage = Stage::Imported) {
        kernel->body = std::move(body);
        try {
            verify(module, stage);
            if (has(stage, Stage::ConvergedBarriers)) analysis::verify_convergence(module);
        } catch (const InternalError& fault) {
            return fault.what();
        }
        return {};
    }
    std::string fault_of(Expr expr, Stage stage = Stage::Imported) {
        return fault_of({statement(std::move(expr))}, stage);
    }

    static Stmt jump(Kind kind, const char* label) {
        Stmt stmt = make(kind);
        stmt.label = label;
        return stmt;
    }
    static Stmt barrier() { return statement(call_builtin(builtins::Id::SyncThreads, void_type(), {})); }
    static Expr is_first_thread() { return binary(Op::Equal, work_item(Query::LocalId, 0), integer(0, Scalar::UInt)); }
    Expr is_many() const { return binary(Op::Greater, reference(count), integer(1)); }

    const TypeRef int_type = scalar_type(Scalar::Int);
    Module module;
    Function* kernel = module.add_function("kernel", void_type());
    Variable* count = module.add_variable("count", int_type);
    Variable* data = module.add_variable("data", pointer_to(int_type, Space::Global));
};

TEST_F(Verifier, AcceptsARightKernel) {
    const Stage stage = Stage::AddressSpaces | Stage::CompleteCalls | Stage::ConvergedBarriers | Stage::PassedVariables;
    EXPECT_EQ(fault_of({if_then(is_first_thread(), {statement(assign(deref(reference(data)), reference(count)))}),
                        if_then(is_many(), {barrier()}), if_then(is_first_thread(), {make(Kind::Return)})},
                       stage),
              "");
}

TEST_F(Verifier, CountsOperands) {
    Expr sum = binary(Op::Add, integer(1), integer(2));
    sum.operands.pop_back();
    EXPECT_THAT(fault_of(sum), HasSubstr("a wrong operand count in 'kernel'"));
}

TEST_F(Verifier, CountsArguments) {
    EXPECT_THAT(fault_of(call(module.add_function("helper", void_type()), {integer(1)})), HasSubstr("argument count"));
    EXPECT_THAT(fault_of(call_builtin(builtins::Id::Min, int_type, {integer(1)})), HasSubstr("argument count"));
}

TEST_F(Verifier, WantsTheArgumentsOfAVoteOnlyOnceCallsAreComplete) {
    const Expr vote = call_builtin(builtins::Id::CountInBlock, int_type, {integer(1)});
    EXPECT_EQ(fault_of(vote), "");
    EXPECT_THAT(fault_of(vote, Stage::CompleteCalls), HasSubstr("argument count"));
}

TEST_F(Verifier, ChecksTheTypesOfOperands) {
    Field stray{"stray", int_type, 0, {}};
    const Expr object = zero(record_type(&module.records.emplace_back()));
    for (const Expr& wrong :
         {make(Expr::Kind::Deref, int_type, {reference(count)}), make(Expr::Kind::Decay, data->type, {reference(data)}),
          index(reference(data), floating(1, Scalar::Float)), member(object, &stray),
          lane(zero(vector_type(Scalar::Int, 2)), 2), unary(Op::Negate, object), binary(Op::Add, integer(1), object),
          conditional(is_many(), integer(1), reference(data))}) {
        EXPECT_THAT(fault_of(wrong), HasSubstr("an operand of a wrong type"));
    }
}

TEST_F(Verifier, WantsATypeOnEveryExpression) {
    EXPECT_THAT(fault_of(make(Expr::Kind::Literal, nullptr)), HasSubstr("without a type"));
}

TEST_F(Verifier, ChecksWrites) {
    EXPECT_THAT(fault_of(assign(integer(1), integer(2))), HasSubstr("no lvalue"));
    EXPECT_THAT(fault_of(assign(reference(count), reference(data))), HasSubstr("a copy between kinds of type"));
    count->type = scalar_type(Scalar::Float);
    EXPECT_THAT(fault_of(unary(Op::PreIncrement, reference(count))), HasSubstr("on a floating type"));
}

TEST_F(Verifier, ChecksScopes) {
    Variable* inner = module.add_variable("inner", int_type);
    EXPECT_THAT(fault_of({make(Kind::Block, {}, {declare(inner)}), statement(reference(inner))}),
                HasSubstr("out of scope"));
}

TEST_F(Verifier, ChecksLabels) {
    EXPECT_EQ(fault_of({jump(Kind::Goto, "end"), jump(Kind::Label, "end")}), "");
    EXPECT_THAT(fault_of({jump(Kind::Goto, "end")}), HasSubstr("a goto without its label"));
    EXPECT_THAT(fault_of({jump(Kind::Label, "end"), jump(Kind::Label, "end")}), HasSubstr("stands twice"));
}

TEST_F(Verifier, ChecksWhatAJumpLeaves) {
    EXPECT_THAT(fault_of({make(Kind::Break)}), HasSubstr("a break with nothing to leave"));
    EXPECT_THAT(fault_of({make(Kind::Switch, integer(0), {make(Kind::Continue)})}), HasSubstr("a continue outside"));
    EXPECT_THAT(fault_of({make(Kind::While, is_many(), {make(Kind::Default)})}), HasSubstr("a case outside"));
}

TEST_F(Verifier, FindsACycleOfCalls) {
    Function* even = module.add_function("even", void_type());
    Function* odd = module.add_function("odd", void_type());
    even->body = {statement(call(odd, {}))};
    odd->body = {statement(call(even, {}))};
    EXPECT_EQ(fault_of(call(even, {})), "");
    EXPECT_THAT(fault_of(call(even, {}), Stage::NoRecursion), HasSubstr("a cycle of calls"));
}

TEST_F(Verifier, ChecksAddressSpacesOnceTheyAreAssigned) {
    const Expr unplaced = cast(pointer_to(int_type), reference(data));
    EXPECT_EQ(fault_of(unplaced), "");
    EXPECT_THAT(fault_of(unplaced, Stage::AddressSpaces), HasSubstr("without an address space"));
    EXPECT_THAT(fault_of(assign(reference(data), address_of(reference(count))), Stage::AddressSpaces),
                HasSubstr("a copy between address spaces"));
}

TEST_F(Verifier, FindsASymbolThatWasNotPassedDown) {
    const Expr symbol = reference(module.add_variable("gain", int_type, Storage::DeviceSymbol));
    EXPECT_EQ(fault_of(symbol), "");
    EXPECT_THAT(fault_of(symbol, Stage::PassedVariables), HasSubstr("not passed down"));
}

TEST_F(Verifier, WantsAnEntryThatMatchesItsArguments) {
    module.kernels[0].entry = kernel;
    EXPECT_THAT(fault_of(Block{}, Stage::Entries), HasSubstr("does not match its arguments"));
}

TEST_F(Verifier, FindsABarrierUnderADivergentCondition) {
    const Expr vote = call_builtin(builtins::Id::AnyInBlock, int_type, {integer(1)});
    for (const Stmt& wrong :
         {if_then(is_first_thread(), {barrier()}),
          make(Kind::While, is_many(), {barrier(), if_then(is_first_thread(), {make(Kind::Break)})}),
          statement(binary(Op::And, is_first_thread(), vote))}) {
        EXPECT_EQ(fault_of({wrong}), "");
        EXPECT_THAT(fault_of({wrong}, Stage::ConvergedBarriers), HasSubstr("a barrier under a divergent condition"));
    }
}

TEST_F(Verifier, FindsABarrierAfterADivergentJump) {
    const Stmt leave = if_then(is_first_thread(), {make(Kind::Return)});
    EXPECT_THAT(fault_of({leave, barrier()}, Stage::ConvergedBarriers), HasSubstr("after a divergent jump"));
    EXPECT_THAT(fault_of({make(Kind::While, is_many(), {barrier(), leave})}, Stage::ConvergedBarriers),
                HasSubstr("after a divergent jump"));
}

TEST_F(Verifier, FindsWhatALoopedFormCannotHave) {
    module.kernels[0].form.loops_over_block = true;
    EXPECT_THAT(fault_of({barrier()}), HasSubstr("a barrier in a looped form"));
    EXPECT_THAT(fault_of(is_first_thread()), HasSubstr("a work-item's id in a looped form"));
    EXPECT_THAT(fault_of({make(Kind::Region)}), HasSubstr("a region without its loops"));
}

TEST_F(Verifier, RunsAfterEachPassOfAFormOnThatFormsOwnModule) {
    pipeline::Form form = pipeline::all_forms().front();
    const auto add_break = [](Module& own, const pipeline::Context& /*context*/) {
        own.kernels[0].body->body.push_back(make(Kind::Break));
    };
    form.steps.insert(form.steps.begin(), {"add_break", add_break});
    module.kernels[0].parameters = {*count, *data};
    const pipeline::Form* const forms[] = {&form};
    EXPECT_THAT([&] { pipeline::lower(module, forms, {}); },
                testing::ThrowsMessage<InternalError>(HasSubstr("after portable/add_break: a break")));
    EXPECT_THAT(module.kernels[0].body->body, testing::IsEmpty());
}

}  // namespace
}  // namespace cu2cl::ir
