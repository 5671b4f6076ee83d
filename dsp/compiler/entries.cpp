// What each kernel needs from a launch: its arguments, local memory, barriers and stack.
#include "common/protocol.hpp"
#include "compiler/ir.hpp"
#include "compiler/stages.hpp"

namespace cu2cl::dsp {
namespace {

constexpr llvm::StringLiteral entry_prefix = "entry.";
constexpr uint64_t least_local_alignment = 16;  // that of float4, which byte arrays are often carved into

// For the scheduler's frames and the support routines, which call nothing deep.
constexpr uint64_t stack_reserve = 512;
// The return address and frame pointer, which LLVM does not count.
constexpr uint64_t call_bytes = 8;

std::string source_name(const llvm::Function& function) {
    llvm::StringRef name = function.getName();
    name.consume_front(private_prefix);
    name.consume_front("__clang_ocl_kern_imp_");
    return name.str();
}

uint32_t saturate(uint64_t bytes) { return static_cast<uint32_t>(std::min<uint64_t>(bytes, UINT32_MAX)); }

/// Everything that a kernel can reach.
struct Reach {
    llvm::SetVector<llvm::Function*> functions;
    llvm::SetVector<llvm::GlobalVariable*> local_variables;
    bool has_barrier = false;

    void add_function(llvm::Function& function) {
        if (callers_.contains(&function)) {
            throw BuildError("'" + source_name(function) + "' is recursive, which OpenCL C forbids");
        }
        has_barrier |= function.getName() == barrier_symbol;
        if (!functions.insert(&function)) return;
        callers_.insert(&function);
        for (llvm::Instruction& instruction : llvm::instructions(function)) add_operands(instruction);
        callers_.erase(&function);
    }

private:
    void add_operands(llvm::User& user) {
        for (llvm::Value* operand : user.operands()) {
            if (auto* function = llvm::dyn_cast<llvm::Function>(operand)) {
                add_function(*function);
            } else if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
                       variable != nullptr && variable->getAddressSpace() == local_address_space) {
                local_variables.insert(variable);
            } else if (auto* constant = llvm::dyn_cast<llvm::Constant>(operand)) {
                add_operands(*constant);
            }
        }
    }

    llvm::SmallPtrSet<llvm::Function*, 8> callers_;
};

// Variables overlap unless some kernel reaches both, so a launch takes only the memory of its own kernel.
void place_local_variables(const std::vector<Reach>& reaches, std::vector<KernelInfo>& kernels) {
    llvm::SetVector<llvm::GlobalVariable*> variables;
    for (const Reach& reach : reaches) variables.insert_range(reach.local_variables);
    // The strictest alignment first, for the least padding.
    std::multimap<llvm::Align, llvm::GlobalVariable*, std::greater<>> order;
    for (llvm::GlobalVariable* variable : variables) order.emplace(variable->getAlign().valueOrOne(), variable);
    for (const auto& [alignment, variable] : order) {
        std::vector<KernelInfo*> users;
        uint64_t offset = 0;
        for (size_t index = 0; index < kernels.size(); ++index) {
            if (!reaches[index].local_variables.contains(variable)) continue;
            users.push_back(&kernels[index]);
            offset = std::max<uint64_t>(offset, kernels[index].static_local_bytes);
        }
        offset = llvm::alignTo(offset, alignment);
        const uint64_t bytes = variable->getDataLayout().getTypeAllocSize(variable->getValueType());
        for (KernelInfo* user : users) user->static_local_bytes = saturate(offset + bytes);
        auto* address = llvm::IRBuilder<>(variable->getContext()).getInt32(saturate(local_address + offset));
        variable->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(address, variable->getType()));
    }
}

// `restrict` would let the optimiser carry a value across a barrier, where another work-item changes it.
void drop_restrict(const Reach& reach) {
    for (llvm::Function* function : reach.functions) {
        if (function->isDeclaration()) continue;
        for (llvm::Argument& argument : function->args()) argument.removeAttr(llvm::Attribute::NoAlias);
    }
}

std::string metadata_text(const llvm::Function& kernel, const char* list, unsigned index) {
    return llvm::cast<llvm::MDString>(kernel.getMetadata(list)->getOperand(index))->getString().str();
}

uint32_t metadata_number(const llvm::Function& kernel, const char* list, unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(kernel.getMetadata(list)->getOperand(index))->getZExtValue();
}

/// Adds `parameter` to the kernel's argument block, and returns its value.
llvm::Value* add_argument(llvm::IRBuilder<>& builder, llvm::Value* block, const llvm::Argument& parameter,
                          KernelInfo& kernel) {
    const llvm::Function& function = *parameter.getParent();
    const unsigned index = parameter.getArgNo();
    ArgumentInfo info{metadata_text(function, "kernel_arg_name", index),
                      metadata_text(function, "kernel_arg_type", index),
                      metadata_text(function, "kernel_arg_type_qual", index),
                      static_cast<ArgumentKind>(metadata_number(function, "kernel_arg_addr_space", index))};
    if (metadata_text(function, "kernel_arg_access_qual", index) != "none" ||
        metadata_text(function, "kernel_arg_base_type", index) == "sampler_t") {
        throw BuildError("kernel '" + kernel.name + "' takes an image or a sampler, which the DSP does not have");
    }

    llvm::Type* type = parameter.getType();
    const llvm::DataLayout& layout = function.getDataLayout();
    const bool is_struct = info.kind == ArgumentKind::value && type->isPointerTy();
    const llvm::Align pointee_alignment = parameter.getParamAlign().valueOrOne();
    const llvm::Align alignment = is_struct ? pointee_alignment : layout.getABITypeAlign(type);
    if (alignment > buffer_alignment) throw BuildError("argument '" + info.name + "' is aligned to over 128 bytes");
    info.size = is_struct ? parameter.getDereferenceableBytes() : layout.getTypeAllocSize(type).getFixedValue();
    info.offset = llvm::alignTo(kernel.argument_bytes, alignment);
    if (info.kind == ArgumentKind::local) {
        info.local_alignment = std::max(pointee_alignment.value(), least_local_alignment);
    }
    kernel.argument_bytes = info.offset + info.size;
    kernel.arguments.push_back(info);

    llvm::Value* address = builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), block, info.offset);
    if (is_struct) return address;
    llvm::LoadInst* value = builder.CreateAlignedLoad(type, address, alignment);
    if (info.kind != ArgumentKind::value) {
        const uint64_t known = info.kind == ArgumentKind::local ? info.local_alignment : buffer_alignment;
        value->setMetadata(
            llvm::LLVMContext::MD_align,
            llvm::MDNode::get(builder.getContext(), llvm::ValueAsMetadata::get(builder.getInt64(known))));
    }
    return value;
}

/// `void entry(const void* arguments)`, which unpacks the arguments and runs one work-item.
llvm::Function* make_entry(llvm::Function& function, KernelInfo& kernel) {
    llvm::IRBuilder<> builder(function.getContext());
    auto* type = llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false);
    auto* entry = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage, entry_prefix + kernel.name,
                                         function.getParent());
    entry->addFnAttr("no-builtins");
    entry->setDoesNotThrow();
    entry->addParamAttr(0, llvm::Attribute::NoAlias);
    entry->addParamAttr(0, llvm::Attribute::ReadOnly);
    entry->addParamAttr(0, llvm::Attribute::getWithAlignment(builder.getContext(), llvm::Align(buffer_alignment)));
    builder.SetInsertPoint(llvm::BasicBlock::Create(builder.getContext(), "", entry));
    std::vector<llvm::Value*> values;
    for (const llvm::Argument& parameter : function.args()) {
        values.push_back(add_argument(builder, entry->getArg(0), parameter, kernel));
    }
    builder.CreateCall(&function, values)
        ->setAttributes(function.getAttributes().removeFnAttributes(entry->getContext()));
    builder.CreateRetVoid();
    return entry;
}

uint64_t deepest_stack(const llvm::Function& function, const ObjectCode& code,
                       llvm::DenseMap<const llvm::Function*, uint64_t>& known) {
    if (function.isDeclaration()) return 0;
    if (known.contains(&function)) return known[&function];
    uint64_t callees = 0, realignment = 0;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction); call && call->getCalledFunction()) {
            callees = std::max(callees, deepest_stack(*call->getCalledFunction(), code, known));
        } else if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            if (!variable->isStaticAlloca()) throw BuildError("the DSP has no stack allocations of varying size");
            realignment = std::max(realignment, variable->getAlign().value());
        }
    }
    // Vectors are spilled to aligned places.
    if (function.hasFnAttribute("target-features")) realignment = std::max(realignment, uint64_t{2} * vector_bytes);
    const auto frame = code.frame_bytes.find(std::string_view(function.getName()));
    return known[&function] =
               (frame == code.frame_bytes.end() ? 0 : frame->second) + call_bytes + realignment + callees;
}

}  // namespace

std::vector<KernelInfo> make_entries(llvm::Module& module) {
    std::vector<llvm::Function*> functions;
    for (llvm::Function& function : module) {
        // Clang gives a kernel's callable twin the same metadata.
        if (!function.isDeclaration() && function.hasMetadata("kernel_arg_name") &&
            function.getName().substr(private_prefix.size()) == source_name(function)) {
            functions.push_back(&function);
        }
    }
    std::vector<KernelInfo> kernels;
    std::vector<Reach> reaches;
    std::vector<llvm::Constant*> entries;
    for (llvm::Function* function : functions) {
        KernelInfo& kernel = kernels.emplace_back();
        Reach& reach = reaches.emplace_back();
        reach.add_function(*function);
        if (reach.has_barrier) drop_restrict(reach);
        kernel.name = source_name(*function);
        kernel.has_barrier = reach.has_barrier;
        for (unsigned axis = 0; axis < 3 && function->hasMetadata("reqd_work_group_size"); ++axis) {
            kernel.required_group_size[axis] = metadata_number(*function, "reqd_work_group_size", axis);
        }
        entries.push_back(make_entry(*function, kernel));
    }
    place_local_variables(reaches, kernels);

    auto* table_type = llvm::ArrayType::get(llvm::PointerType::get(module.getContext(), 0), entries.size());
    module.getOrInsertGlobal(kernel_table_symbol, table_type)
        ->setInitializer(llvm::ConstantArray::get(table_type, entries));
    return kernels;
}

void measure_stacks(const llvm::Module& module, const ObjectCode& code, std::vector<KernelInfo>& kernels) {
    llvm::DenseMap<const llvm::Function*, uint64_t> known;
    for (KernelInfo& kernel : kernels) {
        const uint64_t bytes = deepest_stack(*module.getFunction(entry_prefix.str() + kernel.name), code, known);
        kernel.stack_bytes = saturate(llvm::alignTo(bytes + stack_reserve, 16));
    }
}

}  // namespace cu2cl::dsp
