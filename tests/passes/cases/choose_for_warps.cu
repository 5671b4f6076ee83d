// form: portable
// before: if (false)
#include <cub/block/block_reduce.cuh>
__global__ void sum(int* data) {
    using Reduce = cub::BlockReduce<int, 64>;
    __shared__ Reduce::TempStorage storage;
    data[threadIdx.x] = Reduce(storage).Sum(data[threadIdx.x]);
}
