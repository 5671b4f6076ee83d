// From NVPTX's conventions and OpenCL's special calls to plain Hexagon functions.
#include <llvm/Demangle/Demangle.h>
#include <llvm/Target/TargetMachine.h>

#include "common/protocol.hpp"
#include "compiler/ir.hpp"
#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

// Hexagon's stack arguments are aligned to 8 bytes at most, which is too little for a struct that holds a float4.
void copy_struct_arguments_in_callee(llvm::Function& function) {
    for (llvm::Argument& argument : function.args()) {
        llvm::Type* type = argument.getParamByValType();
        if (type == nullptr) continue;
        llvm::AllocaInst* copy = add_variable(function, type);
        copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
        argument.replaceAllUsesWith(copy);
        const uint64_t bytes = function.getDataLayout().getTypeAllocSize(type);
        llvm::IRBuilder<>(copy->getNextNode())
            .CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(), bytes);
        argument.removeAttr(llvm::Attribute::ByVal);
        // For make_entries, which needs the size.
        argument.addAttr(
            llvm::Attribute::getWithDereferenceableBytes(function.getContext(), std::max<uint64_t>(bytes, 1)));
    }
}

void retarget_function(llvm::Function& function) {
    function.setCallingConv(llvm::CallingConv::C);
    for (const char* attribute : {"target-cpu", "target-features", "frame-pointer"}) function.removeFnAttr(attribute);
    if (function.isDeclaration()) return;
    // Clang marks kernels noinline; the others are marked so by -cl-opt-disable or for a GPU's sake.
    function.removeFnAttr(llvm::Attribute::OptimizeNone);
    function.removeFnAttr(llvm::Attribute::NoInline);
    // The optimiser must not invent calls of a C library that is not there.
    function.addFnAttr("no-builtins");
    copy_struct_arguments_in_callee(function);
    for (llvm::CallInst* call : find_all<llvm::CallInst>(function)) {
        call->setCallingConv(llvm::CallingConv::C);
        for (unsigned index = 0; index < call->arg_size(); ++index) {
            if (!call->isByValArgument(index)) continue;
            call->removeParamAttr(index, llvm::Attribute::ByVal);
            call->setTailCall(false);
        }
    }
}

PrintItem describe_print_argument(llvm::Type* type, const llvm::DataLayout& layout) {
    llvm::Type* lane = type->getScalarType();
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
    const PrintKind kind = lane->isPointerTy()         ? PrintKind::pointer
                           : lane->isFloatingPointTy() ? PrintKind::floating
                                                       : PrintKind::integer;
    return {kind, static_cast<uint8_t>(layout.getTypeStoreSize(lane)),
            static_cast<uint8_t>(vector != nullptr ? vector->getNumElements() : 1)};
}

// The host formats the text: it has a C library, and takes the sizes from the types instead of from the format.
void lower_printf(llvm::CallInst& call) {
    llvm::IRBuilder<> builder(&call);
    std::vector<llvm::Value*> fields;
    for (llvm::Value* argument : call.args()) {
        const PrintItem item = describe_print_argument(argument->getType(), call.getDataLayout());
        fields.insert(fields.end(), {builder.getInt8(static_cast<uint8_t>(item.kind)), builder.getInt8(item.lane_bytes),
                                     builder.getInt8(item.lanes)});
        for (uint64_t lane = 0; lane < item.lanes; ++lane) {
            fields.push_back(item.lanes == 1 ? argument : builder.CreateExtractElement(argument, lane));
        }
    }
    uint32_t bytes = 0;
    llvm::AllocaInst* message = add_variable(*call.getFunction(), builder.getInt8Ty());
    for (llvm::Value* field : fields) {
        builder.CreateAlignedStore(field, builder.CreateConstGEP1_32(builder.getInt8Ty(), message, bytes),
                                   llvm::Align(1));
        bytes += call.getDataLayout().getTypeStoreSize(field->getType());
    }
    message->setAllocatedType(llvm::ArrayType::get(builder.getInt8Ty(), bytes));
    const auto print = call.getModule()->getOrInsertFunction(print_symbol, builder.getVoidTy(), builder.getPtrTy(),
                                                             builder.getInt32Ty());
    builder.CreateCall(print, {message, builder.getInt32(bytes)});
    call.replaceAllUsesWith(builder.getInt32(0));
    call.eraseFromParent();
}

// The line lets the scheduler tell, and say, when work-items wait at different barriers.
void lower_barrier(llvm::CallInst& call) {
    llvm::IRBuilder<> builder(&call);
    const auto barrier =
        call.getModule()->getOrInsertFunction(barrier_symbol, builder.getVoidTy(), builder.getInt32Ty());
    builder.CreateCall(barrier, {source_line(builder, call)})->setConvergent();
    call.eraseFromParent();
}

}  // namespace

void retarget(llvm::Module& module, const llvm::TargetMachine& machine) {
    module.setTargetTriple(machine.getTargetTriple());
    module.setDataLayout(machine.createDataLayout());
    for (llvm::Function& function : module) retarget_function(function);
    for (llvm::GlobalObject& object : module.global_objects()) {
        if (object.isDeclaration() || object.getName().starts_with("llvm.")) continue;
        object.setComdat(nullptr);
        object.setLinkage(llvm::GlobalValue::InternalLinkage);
        object.setName(private_prefix.str() + object.getName().str());
    }
}

void lower_calls(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::CallInst* call : find_all<llvm::CallInst>(function)) {
            const llvm::Function* callee = call->getCalledFunction();
            if (callee == nullptr) throw BuildError("the DSP has no inline assembly or function pointers");
            if (!callee->isDeclaration()) continue;
            const llvm::StringRef name = callee->getName();
            if (name == "printf") {
                lower_printf(*call);
            } else if (name == "_Z7barrierj") {
                lower_barrier(*call);
            } else if (!callee->isIntrinsic() || callee->isTargetIntrinsic()) {
                throw BuildError("'" + llvm::demangle(name) +
                                 "' is called, but neither the program nor the DSP has it");
            }
        }
    }
}

}  // namespace cu2cl::dsp
