#pragma once

#include <cuda/std/__algorithm/copy.h>
#include <cuda/std/array>

#include "../../../cu2cl_detail/cub_call.h"
#include "../../../cu2cl_detail/device_histogram.h"

CUB_NAMESPACE_BEGIN

template <int Channels, int Active, class In, class Counter, class Level, class Offset>
struct DispatchHistogram {
    template <class T>
    using Each = ::cuda::std::array<T, Active>;

    template <class IsByte>
    static cudaError_t DispatchEven(void* scratch, size_t& bytes, In in, Each<Counter*> histograms, Each<int> levels,
                                    Each<Level> lower, Each<Level> upper, Offset row_pixels, Offset rows,
                                    Offset row_stride, cudaStream_t stream, IsByte) {
        using Common = ::std::common_type_t<Level, detail::it_value_t<In>>;
        return count(scratch, bytes, in, histograms, row_pixels, rows, row_stride, stream, [&](int c) {
            return cu2cl::parallel::EvenBins<Common>{Common(lower[c]), Common(upper[c]), levels[c] - 1};
        });
    }

    template <class IsByte>
    static cudaError_t DispatchRange(void* scratch, size_t& bytes, In in, Each<Counter*> histograms, Each<int> levels,
                                     Each<const Level*> bounds, Offset row_pixels, Offset rows, Offset row_stride,
                                     cudaStream_t stream, IsByte) {
        return count(scratch, bytes, in, histograms, row_pixels, rows, row_stride, stream,
                     [&](int c) { return cu2cl::parallel::RangeBins<Level>{bounds[c], levels[c] - 1}; });
    }

private:
    template <class BinsOf>
    static cudaError_t count(void* scratch, size_t& bytes, In in, Each<Counter*> histograms, long long row_pixels,
                             long long rows, long long row_stride, cudaStream_t stream, BinsOf bins_of) {
        using namespace cu2cl::parallel;
        const Index stride = rows > 1 ? row_stride : row_pixels * Channels;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            for (int c = 0; c < Active; ++c) {
                const ChannelSamples<decltype(values_of(in))> samples{values_of(in), row_pixels, stride, Channels, c};
                const auto bins = bins_of(c);
                if (!bins.is_valid()) return queue.note(cudaErrorInvalidValue);
                enqueue_histogram(queue, samples, row_pixels * rows, bins, histograms[c]);
            }
        });
    }
};

CUB_NAMESPACE_END
