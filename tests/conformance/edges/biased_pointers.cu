// Pointers far outside their allocation, as a domain decomposition makes them: passed, stored, compared and followed.
#include <cstdint>

#include "../core/support.h"

constexpr long long cells = 1 << 18;
constexpr int ranks = 6;

struct Slab {
    int *rows;
    long long first;
};
struct Span {
    int *begin, *end;
};
struct Cell {
    short tag;
    int values[3];
};

__device__ Slab current;
__device__ int fixed[64];
__device__ int *fixed_end, *fixed_biased;

__global__ void by_argument(int *rows, long long first) { rows[first + threadIdx.x] += 1; }
__global__ void by_struct(Slab slab) { slab.rows[slab.first + threadIdx.x] += 10; }
__global__ void by_memory(const Slab *slab) {
    int *rows = slab->rows;
    rows[slab->first + cells - 1 - threadIdx.x] += 100;
}
__global__ void by_variable() { current.rows[current.first + threadIdx.x] += 1000; }

__device__ int *rebase(int *data, long long first) { return first != 0 ? &data[-first] : data; }
__global__ void describe(Slab *slab, Span *span, int *data, long long first) {
    int *rows = rebase(data, first);
    *slab = {rows, first};
    rows[first + 1] += 10000;
    int *end = data;
    for (int part = 0; part < 4; ++part) end += cells / 4;
    *span = {data, end};
}
__global__ void keep(Slab *to, Slab slab, int **copy, int *rows, uintptr_t *bits) {
    *to = slab;
    *copy = rows;
    *bits = (uintptr_t)rows;
}
__global__ void measure(const Slab *slab, const Span *span, long long *out) {
    int *rows = slab->rows, *cell = rows + slab->first + 5;
    out[0] = cell - rows;
    out[1] = span->begin - slab->rows;
    out[2] = span->end - span->begin;
    out[3] = slab->rows <= span->begin;
    out[4] = cell == span->begin + 5;
    out[5] = span->end[-1];
    out[6] = ((int *)(uintptr_t)rows)[slab->first];
}
__global__ void point_into(Cell *all, long long first, int **field, char **bytes) {
    *field = &(all - first)[2].values[1];
    *bytes = (char *)((uintptr_t)all - first);
    fixed_end = fixed + 64;
    fixed_biased = &fixed[0] - first;
}
__global__ void use_fixed(long long first, int *out) {
    fixed_biased[first + 63] = 7;
    *out = fixed_end[-1];
}

void decompose(const char *kind, cudaError_t (*allocate)(int **)) {
    int *data[ranks];
    for (int *&slab : data) {
        allocate(&slab);
        cudaMemset(slab, 0, cells * sizeof(int));
    }
    Slab *slabs = device_zeros<Slab>(3);
    Span *span = device_zeros<Span>(1);
    int **copy = device_zeros<int *>(1);
    uintptr_t *bits = device_zeros<uintptr_t>(1);
    long long *out = device_zeros<long long>(7);
    // In slabs of 1 MiB: a neighbour's distance, and both sides of 2 and 4 GiB.
    const long long positions[ranks] = {0, 1, 2049, 4096, 9001, -4097};
    for (int rank = 0; rank < ranks; ++rank) {
        const long long first = positions[rank] * cells;
        const Slab slab{data[rank] - first, first};
        cudaMemcpy(slabs, &slab, sizeof slab, cudaMemcpyHostToDevice);
        cudaMemcpyToSymbol(current, &slab, sizeof slab);
        by_argument<<<1, 4>>>(slab.rows, first);
        by_struct<<<1, 4>>>(slab);
        by_memory<<<1, 4>>>(slabs);
        by_variable<<<1, 4>>>();
        describe<<<1, 1>>>(slabs + 1, span, data[rank], first);
        by_memory<<<1, 4>>>(slabs + 1);
        keep<<<1, 1>>>(slabs + 2, slab, copy, slab.rows, bits);
        measure<<<1, 1>>>(slabs + 2, span, out);
        const std::vector<Slab> stored = download(slabs, 3);
        printf("%s %d: stored %d %d %d %d %d, ", kind, rank, stored[1].rows == slab.rows, stored[2].rows == slab.rows,
               download(copy, 1)[0] == slab.rows, download(bits, 1)[0] == (uintptr_t)slab.rows,
               download(span, 1)[0].end == data[rank] + cells);
        list("measured", out, 7);
    }
    for (int *slab : data) {
        std::vector<int> host(cells);
        cudaMemcpy(host.data(), slab, cells * sizeof(int), cudaMemcpyDefault);
        printf("%s: %08x %d %d\n", kind, digest(host.data(), cells * sizeof(int)), host[1], host[cells - 1]);
    }
}

int main() {
    for (int neighbour = 0; neighbour < 60; ++neighbour) device_zeros<int>(64);
    decompose("device", [](int **p) { return cudaMalloc(p, cells * sizeof(int)); });
    decompose("managed", [](int **p) { return cudaMallocManaged(p, cells * sizeof(int)); });
    decompose("pinned", [](int **p) { return cudaMallocHost(p, cells * sizeof(int)); });

    const long long first = 300000000;
    Cell *all = device_zeros<Cell>(4);
    int **field = device_zeros<int *>(1), *out = device_zeros<int>(1), *start, *end, *biased;
    char **bytes = device_zeros<char *>(1);
    point_into<<<1, 1>>>(all, first, field, bytes);
    use_fixed<<<1, 1>>>(first, out);
    cudaGetSymbolAddress((void **)&start, fixed);
    cudaMemcpyFromSymbol(&end, fixed_end, sizeof end);
    cudaMemcpyFromSymbol(&biased, fixed_biased, sizeof biased);
    printf("field %td, bytes %td, variable %td %td\n", (char *)download(field, 1)[0] - (char *)all,
           download(bytes, 1)[0] - (char *)all, end - start, biased - start);
    list("through the variable's pointers", out, 1);
    return finish();
}
