#include "passes/opencl/passes.hpp"

namespace cu2cl::passes {

void support_opencl_1_1(ir::Module& module) {
    for (ir::Function& function : module.functions) function.is_static = false;
    module.snippets.push_back({"popcount", R"(#if __OPENCL_C_VERSION__ < 120
#define popcount(bits) cu2cl_count_bits(bits)
int cu2cl_count_bits(ulong bits) {
    int count = 0;
    for (; bits != 0; bits &= bits - 1) count++;
    return count;
}
#endif)"});
}

}  // namespace cu2cl::passes
