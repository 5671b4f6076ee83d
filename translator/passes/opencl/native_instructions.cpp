// What only NVIDIA's OpenCL compiler takes: inline PTX.
#include "ir/build.hpp"
#include "ir/builtins/table.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {

namespace {

/// What --use_fast_math makes of a float function, if anything.
void use_fast_intrinsic(ir::Expr& call) {
    const builtins::Builtin* fast = builtins::fast_row(call);
    if (!fast) return;
    const ir::TypeRef subject = builtins::subject_of(call);
    call.builtin = fast;
    for (ir::Expr& operand : call.operands) {
        if (!operand.type->is_pointer()) operand = ir::exactly(subject, std::move(operand));
    }
}

/// The bits of a __half, or of both halves of a __half2.
ir::Expr bits_in(const ir::Expr& value) {
    const auto& fields = value.type->record->fields;
    ir::Expr first = ir::member(value, fields[0].get());
    if (fields.size() == 1) return first;
    return ir::call_builtin(builtins::Id::PairHalves, ir::scalar_type(ir::Scalar::UInt),
                            {bits_in(first), bits_in(ir::member(value, fields[1].get()))});
}

/// cuda_fp16.h computes in float. The GPU has instructions, also for two numbers at once.
void use_half_instruction(ir::Module& module, ir::Function& function) {
    if (function.native == builtins::Id::Other) return;
    const ir::TypeRef type = function.result;
    std::vector<ir::Expr> operands;
    for (ir::Variable* parameter : function.parameters) {
        if (parameter->type->record != type->record) return;
        operands.push_back(bits_in(ir::reference(parameter)));
    }
    if (operands.size() != (function.native == builtins::Id::HalfFma ? 3 : 2)) return;
    const ir::TypeRef bits = ir::unqualified(operands[0].type);
    ir::Expr result = ir::call_builtin(function.native, bits, std::move(operands));
    const auto give = [&](std::vector<ir::Expr> parts) {
        return ir::make(ir::Stmt::Kind::Return, ir::make(ir::Expr::Kind::Aggregate, type, std::move(parts)));
    };
    if (type->record->fields.size() == 1) {
        function.body = {give({std::move(result)})};
        return;
    }
    ir::Variable* halves = module.add_variable("halves", ir::vector_type(ir::Scalar::UShort, 2));
    const auto half = [&](int lane) {
        return ir::make(ir::Expr::Kind::Aggregate, type->record->fields[0]->type,
                        {ir::lane(ir::reference(halves), lane)});
    };
    function.body = {
        ir::declare(halves, ir::call_builtin(builtins::Id::UnpairHalves, halves->type, {std::move(result)})),
        give({half(0), half(1)})};
}

}  // namespace

void use_native_instructions(ir::Module& module) {
    if (module.allows_fast_math) module.snippets.push_back({"CU2CL_FTZ", R"(#define CU2CL_FTZ ".ftz")"});
    for (ir::Function* function : ir::reachable_functions(module)) {
        use_half_instruction(module, *function);
        ir::for_each_expr(function->body, [&](ir::Expr& expr) {
            if (!expr.builtin) return;
            if (module.allows_fast_math) use_fast_intrinsic(expr);
            const ir::TypeRef subject = builtins::subject_of(expr);
            const builtins::Builtin* native = builtins::native_row(expr);
            if (!native) return;
            expr.builtin = native;
            // A helper's prototype may have converted these, and OpenCL's overloads do not.
            for (std::size_t i = 0; i < expr.operands.size(); ++i) {
                if (native->converts(i)) expr[i] = ir::exactly(subject, std::move(expr[i]));
            }
        });
    }
}

void drop_inline_ptx(ir::Module& module, bool has_nvidia_form) {
    for (ir::Kernel& kernel : module.kernels) {
        for (const ir::Function* function : ir::call_tree(kernel.body)) {
            ir::for_each_expr(function->body, [&](const ir::Expr& expr) {
                if (!expr.builtin || expr.builtin->id != builtins::Id::InlinePtx) return;
                kernel.needs_nvidia = true;
                if (has_nvidia_form) return;
                throw Refusal(expr.where, "this inline PTX has no counterpart in portable OpenCL C",
                              "write it in CUDA C++; or keep it for NVIDIA's GPUs alone, with --target nvidia; or " +
                                  std::string(leave_in_cuda));
            });
        }
        if (!kernel.needs_nvidia) continue;
        kernel.body->body.assign(1, {});
        kernel.body->body[0].trivia.leading = {"// It has inline PTX, so only the nvidia form can run it."};
    }
}

}  // namespace cu2cl::passes
