#pragma once

#include "../../cu2cl_detail/cub_call.h"
#include "../../cu2cl_detail/device_histogram.h"

namespace cub {

struct DeviceHistogram {
    template <int Channels, int Active, class In, class Counter, class Level>
    static cudaError_t MultiHistogramEven(void* scratch, size_t& bytes, In in, Counter* const* histograms,
                                          const int* levels, const Level* lower, const Level* upper,
                                          long long row_pixels, long long rows, size_t row_bytes,
                                          cudaStream_t stream = nullptr) {
        using Bins = cu2cl::parallel::EvenBins<std::common_type_t<Level, cu2cl::parallel::value_t<In>>>;
        return count<Channels, Active>(scratch, bytes, in, histograms, row_pixels, rows, row_bytes, stream,
                                       [&](int c) { return Bins{lower[c], upper[c], levels[c] - 1}; });
    }

    template <int Channels, int Active, class In, class Counter, class Level>
    static cudaError_t MultiHistogramRange(void* scratch, size_t& bytes, In in, Counter* const* histograms,
                                           const int* levels, Level* const* bounds, long long row_pixels,
                                           long long rows, size_t row_bytes, cudaStream_t stream = nullptr) {
        using Bins = cu2cl::parallel::RangeBins<std::remove_const_t<Level>>;
        return count<Channels, Active>(scratch, bytes, in, histograms, row_pixels, rows, row_bytes, stream,
                                       [&](int c) { return Bins{bounds[c], levels[c] - 1}; });
    }

    template <int Channels, int Active, class In, class Counter, class Level>
    static cudaError_t MultiHistogramEven(void* scratch, size_t& bytes, In in, Counter* const* histograms,
                                          const int* levels, const Level* lower, const Level* upper, long long pixels,
                                          cudaStream_t stream = nullptr) {
        return MultiHistogramEven<Channels, Active>(scratch, bytes, in, histograms, levels, lower, upper, pixels, 1, 0,
                                                    stream);
    }

    template <int Channels, int Active, class In, class Counter, class Level>
    static cudaError_t MultiHistogramRange(void* scratch, size_t& bytes, In in, Counter* const* histograms,
                                           const int* levels, Level* const* bounds, long long pixels,
                                           cudaStream_t stream = nullptr) {
        return MultiHistogramRange<Channels, Active>(scratch, bytes, in, histograms, levels, bounds, pixels, 1, 0,
                                                     stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void* scratch, size_t& bytes, In in, Counter* histogram, int levels, Level lower,
                                     Level upper, long long row_samples, long long rows, size_t row_bytes,
                                     cudaStream_t stream = nullptr) {
        return MultiHistogramEven<1, 1>(scratch, bytes, in, &histogram, &levels, &lower, &upper, row_samples, rows,
                                        row_bytes, stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(void* scratch, size_t& bytes, In in, Counter* histogram, int levels, Level lower,
                                     Level upper, long long samples, cudaStream_t stream = nullptr) {
        return HistogramEven(scratch, bytes, in, histogram, levels, lower, upper, samples, 1, 0, stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void* scratch, size_t& bytes, In in, Counter* histogram, int levels,
                                      const Level* bounds, long long row_samples, long long rows, size_t row_bytes,
                                      cudaStream_t stream = nullptr) {
        return MultiHistogramRange<1, 1>(scratch, bytes, in, &histogram, &levels, &bounds, row_samples, rows, row_bytes,
                                         stream);
    }

    template <class In, class Counter, class Level>
    static cudaError_t HistogramRange(void* scratch, size_t& bytes, In in, Counter* histogram, int levels,
                                      const Level* bounds, long long samples, cudaStream_t stream = nullptr) {
        return HistogramRange(scratch, bytes, in, histogram, levels, bounds, samples, 1, 0, stream);
    }

private:
    template <int Channels, int Active, class In, class Counter, class BinsOf>
    static cudaError_t count(void* scratch, size_t& bytes, In in, Counter* const* histograms, long long row_pixels,
                             long long rows, size_t row_bytes, cudaStream_t stream, BinsOf bins_of) {
        using namespace cu2cl::parallel;
        const Index stride = rows > 1 ? Index(row_bytes / sizeof(value_t<In>)) : row_pixels * Channels;
        return cub_call(scratch, bytes, stream, [&](Queue& queue) {
            for (int c = 0; c < Active; ++c) {
                const ChannelSamples<unwrapped_t<In>> samples{unwrap(in), row_pixels, stride, Channels, c};
                enqueue_histogram(queue, samples, row_pixels * rows, bins_of(c), histograms[c]);
            }
        });
    }
};

}  // namespace cub
