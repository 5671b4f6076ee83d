#include "core/streams/stream_capture.hpp"

#include <algorithm>

#include "core/streams/streams.hpp"

namespace cu2cl::runtime {
namespace {

[[noreturn]] void spoil(StreamCapture& stream_capture, cu2clError_t code, const char* cause) {
    stream_capture.invalidated = true;
    throw Error(code, cause);
}

constexpr const char* implicit_wait = "the default stream would wait for one that is captured";

StreamCapture* with_blocking_stream(const Streams& streams) {
    for (const std::shared_ptr<StreamCapture>& stream_capture : streams.stream_captures) {
        if (std::ranges::any_of(stream_capture->streams, &Stream::blocking)) return stream_capture.get();
    }
    return nullptr;
}

void require_valid(const StreamCapture& stream_capture) {
    if (stream_capture.invalidated)
        throw Error(cu2clErrorStreamCaptureInvalidated, "an earlier error has spoilt the stream capture");
}

/// Takes all streams out of it.
std::shared_ptr<StreamCapture> disband(Stream& origin) {
    std::shared_ptr<StreamCapture> stream_capture = origin.stream_capture;
    for (Stream* stream : stream_capture->streams) {
        stream->stream_capture.reset();
        stream->frontier.clear();
    }
    std::erase(origin.streams.stream_captures, stream_capture);
    return stream_capture;
}

bool all_lead_to(const std::vector<std::size_t>& frontier, const Nodes& nodes) {
    std::vector<bool> reached(nodes.size());
    for (const std::size_t position : frontier) reached[position] = true;
    // Such a node follows only earlier ones.
    for (std::size_t position = nodes.size(); position-- > 0;) {
        if (!reached[position]) return false;
        for (const std::size_t earlier : nodes[position].after) reached[earlier] = true;
    }
    return true;
}

}  // namespace

void add_to_stream_capture(Stream& stream, Work work) {
    require_valid(*stream.stream_capture);
    Nodes& nodes = stream.stream_capture->nodes;
    nodes.push_back({std::move(work), std::exchange(stream.frontier, {nodes.size()})});
}

void join_stream_capture(Stream& stream, const Event& event) {
    const std::shared_ptr<StreamCapture> stream_capture = event.stream_capture.lock();
    if (!stream_capture) {
        spoil(*stream.stream_capture, cu2clErrorStreamCaptureIsolation,
              "a captured stream may not wait for uncaptured work");
    }
    require_valid(*stream_capture);
    if (stream.is_legacy()) {
        spoil(*stream_capture, cu2clErrorStreamCaptureImplicit, "the default stream cannot join a stream capture");
    }
    if (!stream.stream_capture) {
        stream.stream_capture = stream_capture;
        stream_capture->streams.push_back(&stream);
    } else if (stream.stream_capture != stream_capture) {
        stream_capture->invalidated = true;
        spoil(*stream.stream_capture, cu2clErrorStreamCaptureMerge,
              "the stream and the event are in different stream captures");
    }
    for (const std::size_t position : event.frontier) {
        if (std::ranges::count(stream.frontier, position) == 0) stream.frontier.push_back(position);
    }
}

void require_no_stream_capture(const Stream& stream) {
    if (stream.stream_capture) {
        spoil(*stream.stream_capture, cu2clErrorStreamCaptureUnsupported,
              "the stream is being captured, and cannot do this");
    }
    if (!stream.is_legacy()) return;
    if (StreamCapture* stream_capture = with_blocking_stream(stream.streams)) {
        spoil(*stream_capture, cu2clErrorStreamCaptureImplicit, implicit_wait);
    }
}

void require_no_stream_capture(const Event& event) {
    if (const std::shared_ptr<StreamCapture> stream_capture = event.stream_capture.lock()) {
        spoil(*stream_capture, cu2clErrorCapturedEvent, "the event was recorded in a stream that is being captured");
    }
}

void require_no_stream_capture(const Streams& streams) {
    for (const std::shared_ptr<StreamCapture>& stream_capture : streams.stream_captures)
        require_no_stream_capture(*stream_capture->streams[0]);
}

void leave_stream_capture(Stream& stream) {
    if (stream.stream_capture->streams.front() == &stream) {
        disband(stream);
    } else {
        std::erase(stream.stream_capture->streams, &stream);
    }
}

void begin_stream_capture(Stream& origin) {
    if (origin.is_legacy()) {
        throw Error(cu2clErrorStreamCaptureUnsupported, "the default stream cannot be captured");
    }
    if (origin.stream_capture) throw Error(cu2clErrorIllegalState, "the stream is being captured already");
    origin.stream_capture = origin.streams.stream_captures.emplace_back(std::make_shared<StreamCapture>());
    origin.stream_capture->streams.push_back(&origin);
}

Nodes end_stream_capture(Stream& origin) {
    if (!origin.stream_capture) throw Error(cu2clErrorIllegalState, "the stream is not being captured");
    if (origin.stream_capture->streams.front() != &origin) {
        spoil(*origin.stream_capture, cu2clErrorStreamCaptureUnmatched,
              "the stream capture was begun in another stream");
    }
    const bool joined = all_lead_to(origin.frontier, origin.stream_capture->nodes);
    const std::shared_ptr<StreamCapture> stream_capture = disband(origin);
    require_valid(*stream_capture);
    if (!joined)
        throw Error(cu2clErrorStreamCaptureUnjoined, "a stream that joined the stream capture was not waited for");
    return std::move(stream_capture->nodes);
}

cu2clStreamCaptureStatus stream_capture_status(const Stream& stream) {
    if (stream.is_legacy() && with_blocking_stream(stream.streams) != nullptr) {
        throw Error(cu2clErrorStreamCaptureImplicit, implicit_wait);
    }
    if (!stream.stream_capture) return cu2clStreamCaptureStatusNone;
    return stream.stream_capture->invalidated ? cu2clStreamCaptureStatusInvalidated : cu2clStreamCaptureStatusActive;
}

}  // namespace cu2cl::runtime
