#include "targets/targets.hpp"

#include <map>

#include "ir/verify.hpp"
#include "ir/walk.hpp"
#include "passes/passes.hpp"

namespace cu2cl::targets {
namespace {

// nvidia comes first, since the others ask whether it is there.
constexpr Target table[] = {
    {.name = "nvidia", .has_warps = true, .has_variants = true},
    {.name = "cpu", .loops_over_blocks = true, .has_variants = true, .passes_local_memory = true},
    {.name = "intel-fpga", .is_fpga = true, .argument_bytes = 256},
    {.name = "ti-c66x",
     .passes_local_memory = true,
     .has_int64_atomics = false,
     .has_popcount = false,
     .argument_bytes = 1024,
     .stack_bytes = 10 << 10},
    {.name = "hexagon", .passes_local_memory = true},
};

const char* const popcount = R"(#if __OPENCL_C_VERSION__ < 120
#define popcount(bits) cu2cl_count_bits(bits)
int cu2cl_count_bits(ulong bits) {
    int count = 0;
    for (; bits != 0; bits &= bits - 1) count++;
    return count;
}
#endif)";

/// Copies that share no function and no __shared__ variable with the module's own kernels.
std::vector<ir::Kernel> copy_kernels(ir::Module& module) {
    std::map<const ir::Function*, ir::Function*> functions;
    std::map<const ir::Variable*, ir::Variable*> shared;
    const auto use_copy = [&](ir::Variable*& variable) {
        if (!variable || variable->storage != ir::Storage::Shared) return;
        ir::Variable*& copy = shared[variable];
        if (!copy) copy = &module.variables.emplace_back(*variable);
        variable = copy;
    };
    for (const ir::Function* function : ir::reachable_functions(module)) {
        ir::Function* copy = functions[function] = module.clone(*function);
        ir::for_each_stmt(copy->body, [&](ir::Stmt& stmt) {
            for (ir::Declarator& declarator : stmt.declarators) use_copy(declarator.variable);
        });
        ir::for_each_expr(copy->body, [&](ir::Expr& expr) {
            use_copy(expr.variable);
            if (expr.callee) expr.callee = functions.at(expr.callee);
        });
    }
    std::vector<ir::Kernel> kernels = module.kernels;
    for (ir::Kernel& kernel : kernels) kernel.body = functions.at(kernel.body);
    return kernels;
}

void mark_restrict(ir::Kernel& kernel) {
    for (std::size_t i = 0; kernel.form.has_distinct_buffers && i < kernel.arguments.size(); ++i) {
        const ir::Argument::Kind kind = kernel.arguments[i].kind;
        if (kind != ir::Argument::Kind::Buffer && kind != ir::Argument::Kind::Variable) continue;
        ir::TypeRef& type = kernel.entry->parameters[i]->type;
        type = ir::modified(type, [](ir::Type& pointer) { pointer.is_restrict = true; });
    }
}

}  // namespace

std::span<const Target> all_targets() { return table; }

Form::Form(ir::Module& module, const Target& target, const FpgaChoices& choices)
    : module_(module), target_(target), kernels_(copy_kernels(module)), snippets_(module.snippets) {
    module.has_nvidia_form |= target.has_warps;
    visit([&] { lower(choices); });
}

void Form::visit(const std::function<void()>& action) {
    struct Exchange {
        Form& form;
        void operator()() const {
            form.kernels_.swap(form.module_.kernels);
            form.snippets_.swap(form.module_.snippets);
        }
        ~Exchange() { (*this)(); }
    };
    const Exchange exchange{*this};
    exchange();
    action();
}

void Form::lower(const FpgaChoices& choices) {
    // Before NVIDIA's instructions replace the calls; with fast maths they are cheaper apart.
    if (!(target_.has_warps && module_.allows_fast_math)) pair_sines(module_);
    passes::lower_operations(module_, target_.has_warps);
    // That adds scratch memory, which all forms would share.
    module_.kernels = copy_kernels(module_);
    if (!target_.has_popcount) module_.snippets.push_back({"popcount", popcount});
    for (ir::Kernel& kernel : module_.kernels) kernel.form.argument_bytes = target_.argument_bytes;
    // Before variables are passed down, which then treats them like dynamic shared memory.
    if (target_.passes_local_memory) pass_local_memory(module_);
    passes::pass_variables_down(module_);
    // Once all of a kernel's __local variables are declared at its top, from where they can go above the loops.
    if (target_.is_fpga) design_for_fpga(module_, choices);
    if (target_.loops_over_blocks) design_for_cpu(module_);
    passes::add_entries(module_);
    if (target_.has_variants) prepare_variants(module_);
    for (ir::Kernel& kernel : module_.kernels) mark_restrict(kernel);
    ir::verify(module_, std::string(target_.name).c_str(), true);
    // The arguments are known now.
    check_limits(module_, target_, warnings_);
    passes::assign_names(module_);
}

}  // namespace cu2cl::targets
