// form: portable
// before: printf("%d", n)
// after: cu2cl_printf_si(cu2cl_log, "%d", n)
#include <cstdio>
__global__ void say(int n) { printf("%d", n); }
