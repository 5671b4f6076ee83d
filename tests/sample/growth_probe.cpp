// Preloaded into the ported sample, which reads its peaks back once a frame. After frames 100 and 1000 it prints the
// resident memory and the live OpenCL handles.
#include <cu2cl/native.h>
#include <cu2cl/runtime.h>
#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

cu2clError_t cu2clMemcpy(void* destination, const void* source, size_t bytes, cu2clMemcpyKind kind) {
    static const auto real = reinterpret_cast<decltype(&cu2clMemcpy)>(dlsym(RTLD_NEXT, "cu2clMemcpy"));
    static int frames = 0;
    const cu2clError_t status = real(destination, source, bytes, kind);
    if (kind != cu2clMemcpyDeviceToHost) return status;
    ++frames;
    if (frames == 100 || frames == 1000) {
        long mapped_pages = 0;
        long resident_pages = 0;
        std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
        std::printf("probe: %ld KiB, %zu handles\n", resident_pages * sysconf(_SC_PAGESIZE) / 1024,
                    cu2clGetHandleCounts().total);
    }
    return status;
}
