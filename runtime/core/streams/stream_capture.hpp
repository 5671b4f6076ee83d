// Stream capture: the operations of some streams become the nodes of a graph.
#pragma once

#include <vector>

#include "core/graphs/graph.hpp"
#include "core/streams/events.hpp"
#include "core/streams/stream.hpp"

namespace cu2cl::runtime {

struct StreamCapture {
    Nodes nodes;
    /// The first began it.
    std::vector<Stream*> streams;
    bool invalidated = false;
};

void begin_stream_capture(Stream& origin);
Nodes end_stream_capture(Stream& origin);
cu2clStreamCaptureStatus stream_capture_status(const Stream& stream);

/// Adds the next operation of a stream that is in one.
void add_to_stream_capture(Stream& stream, Work work);
/// Makes `stream` follow an event that was recorded in one.
void join_stream_capture(Stream& stream, const Event& event);
/// For a stream that is destroyed.
void leave_stream_capture(Stream& stream);

/// Throws, and spoils the stream capture, if `stream` is in one or would wait for a stream that is.
void require_no_stream_capture(const Stream& stream);
void require_no_stream_capture(const Event& event);
void require_no_stream_capture(const Streams& streams);

}  // namespace cu2cl::runtime
