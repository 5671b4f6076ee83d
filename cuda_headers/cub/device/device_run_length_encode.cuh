#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_compact.h"

namespace cub {

struct DeviceRunLengthEncode {
    template <class In, class Out, class Lengths, class CountOut>
    static cudaError_t Encode(void* scratch, size_t& bytes, In in, Out out, Lengths lengths, CountOut count_out,
                              long long count, cudaStream_t stream = nullptr) {
        using namespace cu2cl::parallel;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            enqueue_reduce_by_key<value_t<In>, unsigned>(queue, unwrap(in), Equality(), Repeated<unsigned>{1}, count,
                                                         Sum(), unwrap(out), unwrap(lengths), unwrap(count_out));
        });
    }
};

}  // namespace cub
