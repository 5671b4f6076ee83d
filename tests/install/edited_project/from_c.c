#include <cu2cl/native.h>
#include <cu2cl/runtime.h>

int* allocate_from_c(void) {
    void* memory = NULL;
    return cu2clMalloc(&memory, sizeof(int)) == cu2clSuccess && cu2clGetHandleCounts().contexts == 1 ? memory : NULL;
}
