// Matrix products with wmma, on values whose sums are exact, and tiles that are staged by asynchronous copies.
// flags: -arch=sm_80
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
#include "../core/support.h"
namespace cg = cooperative_groups;
using namespace nvcuda::wmma;

const int pitch = 48, cells = pitch * pitch;

// Two warps, each with two steps of depth. Programs count on which lane holds what, so that is shown too.
template <int M, int N, int K, class Kind, class T, class Sum, class ALayout, class BLayout>
__global__ void multiply(const T *a, const T *b, const Sum *c, Sum *d, float *held) {
    fragment<matrix_a, M, N, K, Kind, ALayout> left;
    fragment<matrix_b, M, N, K, Kind, BLayout> right;
    fragment<accumulator, M, N, K, Sum> sum, start;
    const int warp = threadIdx.x / 32;
    load_matrix_sync(start, c, pitch, warp ? mem_col_major : mem_row_major);
    fill_fragment(sum, Sum(1));
    for (int step = 0; step < 2; step++) {
        load_matrix_sync(left, a + 2 * (warp + step) * pitch, pitch);
        load_matrix_sync(right, b + 2 * step * pitch, pitch);
        mma_sync(sum, left, right, sum);
    }
    held += 40 * threadIdx.x;
    for (int i = 0; i < left.num_elements; i++) held[i] = left.x[i];
    for (int i = 0; i < right.num_elements; i++) held[16 + i] = right.x[i];
    for (int i = 0; i < sum.num_elements; i++) held[32 + i] = sum.x[i] = sum.x[i] + sum.x[i] - start.x[i];
    store_matrix_sync(d + warp * cells, sum, pitch, warp ? mem_row_major : mem_col_major);
}

template <class T> T *matrix(int least) {
    std::vector<T> values(cells);
    for (T &value : values) value = T(float(least + rnd(7)));
    return upload(values);
}

template <int M, int N, int K, class Kind, class T, class Sum, class ALayout, class BLayout> void show(const char *name) {
    const int least = T(-1) < T(0) ? -3 : 125;
    Sum *d = device_zeros<Sum>(2 * cells);
    float *held = device_zeros<float>(64 * 40);
    T *a = matrix<T>(least), *b = matrix<T>(least);
    multiply<M, N, K, Kind, T, Sum, ALayout, BLayout><<<1, 64>>>(a, b, matrix<Sum>(-3), d, held);
    std::vector<float> sums;
    for (Sum sum : download(d, 2 * cells)) sums.push_back((float)sum + 0.0f);
    printf("%s: %08x, %g %g", name, digest(sums.data(), 4 * sums.size()), sums[1], sums[cells + 7]);
    report(", held", held, 64 * 40);
}
#define SHOW(...) show<__VA_ARGS__>(#__VA_ARGS__)

__global__ void staged(const half *a, const half *b, const char *text, const float *reals, float *out) {
    __shared__ __align__(32) half tiles[2][256];
    __shared__ __align__(32) float product[256];
    __shared__ char letters[2][21];
    const cg::thread_block block = cg::this_thread_block();
    const auto warp = cg::tiled_partition<32>(block);
    cg::memcpy_async(block, tiles[0], a, sizeof tiles[0]);
    cg::memcpy_async(block, tiles[1], 256, b, 300);
    cg::wait_prior<1>(block);
    cg::wait(block);
    cg::memcpy_async(warp, letters[warp.meta_group_rank()], text + 1 + warp.meta_group_rank(), 21);
    cg::wait(warp);
    out[256 + threadIdx.x] = letters[warp.meta_group_rank()][threadIdx.x % 21];
    out[320 + threadIdx.x] = __float_to_tf32(reals[threadIdx.x] / 7);
    if (warp.meta_group_rank() == 0) return;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> right;
    fragment<accumulator, 16, 16, 16, half> narrow;
    fragment<accumulator, 16, 16, 16, float> sum;
    load_matrix_sync(left, tiles[0], 16);
    load_matrix_sync(right, tiles[1], 16);
    fill_fragment(narrow, half(0.5f));
    mma_sync(sum, left, right, narrow);
    store_matrix_sync(product, sum, 16, mem_row_major);
    warp.sync();
    for (int i = warp.thread_rank(); i < 256; i += 32) out[i] = product[255 - i];
}

int main() {
    SHOW(16, 16, 16, half, half, float, row_major, col_major);
    SHOW(32, 8, 16, half, half, half, col_major, row_major);
    SHOW(8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, row_major, row_major);
    SHOW(16, 16, 16, signed char, signed char, int, col_major, col_major);
    SHOW(8, 32, 16, unsigned char, unsigned char, int, row_major, col_major);
    SHOW(16, 16, 8, precision::tf32, float, float, col_major, row_major);
    SHOW(8, 8, 4, double, double, double, row_major, col_major);
    float *out = device_zeros<float>(384);
    half *a = matrix<half>(-3), *b = matrix<half>(-2);
    char *text = matrix<char>(65);
    staged<<<1, 64>>>(a, b, text, matrix<float>(1), out);
    report("staged product", out, 256);
    report("staged letters", out + 256, 64);
    report("tf32", out + 320, 64);
    return finish();
}
