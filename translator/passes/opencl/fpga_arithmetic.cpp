// What Intel's emulator has and its hardware lacks: correctly rounded quotients and roots, and 64-bit atomics.
//
//     __fdiv_rn(a, b)  ->  cu2cl_exact_div(a, b, CU2CL_TO_NEAREST)
#include "ir/builtins/table.hpp"
#include "ir/query.hpp"
#include "ir/walk.hpp"
#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {
namespace {

constexpr const char* wide_atomics = R"(#if defined(cl_khr_int64_base_atomics) && !defined(INTELFPGA_CL)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#else
// A board has no 64-bit atomics, and a single work-item needs none: there, kernels that share a buffer take turns.
// The emulator, on which they do not, has these functions but does not declare them.
#ifdef CU2CL_EMULATOR
#define CU2CL_ATOM_BODY(T, result) ;
#else
#define CU2CL_ATOM_BODY(T, result) { T old = *p; *p = result; return old; }
#endif
#define CU2CL_ATOM(T, S, name, result) \
    T __attribute__((overloadable)) name(volatile S T* p, T v) CU2CL_ATOM_BODY(T, result)
#define CU2CL_ATOMS(T, S) \
    CU2CL_ATOM(T, S, atom_add, (ulong)old + v) CU2CL_ATOM(T, S, atom_sub, (ulong)old - v) \
    CU2CL_ATOM(T, S, atom_min, min(old, v)) CU2CL_ATOM(T, S, atom_max, max(old, v)) CU2CL_ATOM(T, S, atom_xchg, v) \
    CU2CL_ATOM(T, S, atom_and, old & v) CU2CL_ATOM(T, S, atom_or, old | v) CU2CL_ATOM(T, S, atom_xor, old ^ v) \
    T __attribute__((overloadable)) atom_cmpxchg(volatile S T* p, T expected, T v) \
        CU2CL_ATOM_BODY(T, old == expected ? v : old)
CU2CL_ATOMS(long, __global)
CU2CL_ATOMS(ulong, __global)
CU2CL_ATOMS(long, __local)
CU2CL_ATOMS(ulong, __local)
#endif)";

}  // namespace

void use_fpga_arithmetic(ir::Module& module) {
    // The calls stay atomics, so the manifest still says who needs them, and a board refuses an NDRange that does.
    module.snippets.push_back({"CU2CL_INT64_ATOMICS", wide_atomics});
    for (ir::Function* function : ir::reachable_functions(module)) {
        ir::for_each_expr(function->body, [](ir::Expr& expr) {
            if (!expr.builtin) return;
            const builtins::Builtin* exact = builtins::find("fpga." + expr.builtin->name, builtins::subject_of(expr));
            if (exact) expr.builtin = exact;
        });
    }
}

}  // namespace cu2cl::passes
