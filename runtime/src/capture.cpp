// Stream capture.
#include <cu2cl/runtime.h>

#include <algorithm>

#include "runtime.hpp"

namespace cu2cl::runtime {
namespace {

[[noreturn]] void spoil(Capture& capture, cu2clError_t code, const char* cause) {
    capture.invalidated = true;
    throw Error(code, cause);
}

constexpr const char* implicit_wait = "the default stream would wait for one that is captured";

Capture* capture_with_blocking_stream() {
    for (const std::shared_ptr<Capture>& capture : runtime().graphs.captures) {
        if (std::ranges::any_of(capture->streams, &Stream::blocking)) return capture.get();
    }
    return nullptr;
}

void require_valid(const Capture& capture) {
    if (capture.invalidated) throw Error(cu2clErrorStreamCaptureInvalidated, "an earlier error has spoilt the capture");
}

/// Takes all streams out of it.
std::shared_ptr<Capture> end_capture(Stream& origin) {
    std::shared_ptr<Capture> capture = origin.capture;
    for (Stream* stream : capture->streams) {
        stream->capture.reset();
        stream->frontier.clear();
    }
    std::erase(runtime().graphs.captures, capture);
    return capture;
}

bool all_lead_to(const std::vector<std::size_t>& frontier, const Nodes& nodes) {
    std::vector<bool> reached(nodes.size());
    for (const std::size_t position : frontier) reached[position] = true;
    // A captured node follows only earlier ones.
    for (std::size_t position = nodes.size(); position-- > 0;) {
        if (!reached[position]) return false;
        for (const std::size_t earlier : nodes[position].after) reached[earlier] = true;
    }
    return true;
}

}  // namespace

void capture_node(Stream& stream, Node node) {
    require_valid(*stream.capture);
    node.after = std::exchange(stream.frontier, {stream.capture->nodes.size()});
    stream.capture->nodes.push_back(std::move(node));
}

void capture_wait(Stream& stream, const Event& event) {
    const std::shared_ptr<Capture> capture = event.capture.lock();
    if (!capture) {
        spoil(*stream.capture, cu2clErrorStreamCaptureIsolation, "a captured stream may not wait for uncaptured work");
    }
    require_valid(*capture);
    if (stream.is_legacy()) {
        spoil(*capture, cu2clErrorStreamCaptureImplicit, "the default stream cannot join a capture");
    }
    if (!stream.capture) {
        stream.capture = capture;
        capture->streams.push_back(&stream);
    } else if (stream.capture != capture) {
        capture->invalidated = true;
        spoil(*stream.capture, cu2clErrorStreamCaptureMerge, "the stream and the event are in different captures");
    }
    for (const std::size_t position : event.frontier) {
        if (std::ranges::count(stream.frontier, position) == 0) stream.frontier.push_back(position);
    }
}

void require_no_capture(const Stream& stream) {
    if (stream.capture) {
        spoil(*stream.capture, cu2clErrorStreamCaptureUnsupported, "the stream is being captured, and cannot do this");
    }
    if (!stream.is_legacy()) return;
    if (Capture* capture = capture_with_blocking_stream()) {
        spoil(*capture, cu2clErrorStreamCaptureImplicit, implicit_wait);
    }
}

void require_no_capture(const Event& event) {
    if (const std::shared_ptr<Capture> capture = event.capture.lock()) {
        spoil(*capture, cu2clErrorCapturedEvent, "the event was recorded in a stream that is being captured");
    }
}

void require_no_capture_on_device() {
    for (const std::shared_ptr<Capture>& capture : runtime().graphs.captures) require_no_capture(*capture->streams[0]);
}

void leave_capture(Stream& stream) {
    if (stream.capture->streams.front() == &stream) {
        end_capture(stream);
    } else {
        std::erase(stream.capture->streams, &stream);
    }
}

}  // namespace cu2cl::runtime

using namespace cu2cl::runtime;

cu2clError_t cu2clStreamBeginCapture(cu2clStream_t stream, cu2clStreamCaptureMode mode) {
    return api_call([&](Runtime& state) {
        require(mode <= cu2clStreamCaptureModeRelaxed, "the mode of capture is unknown");
        Stream& origin = find_stream(stream);
        if (origin.is_legacy()) {
            throw Error(cu2clErrorStreamCaptureUnsupported, "the default stream cannot be captured");
        }
        if (origin.capture) throw Error(cu2clErrorIllegalState, "the stream is being captured already");
        origin.capture = state.graphs.captures.emplace_back(std::make_shared<Capture>());
        origin.capture->streams.push_back(&origin);
    });
}

cu2clError_t cu2clStreamEndCapture(cu2clStream_t stream, cu2clGraph_t* graph) {
    return api_call([&](Runtime&) {
        if (graph != nullptr) *graph = nullptr;
        Stream& origin = find_stream(stream);
        if (!origin.capture) throw Error(cu2clErrorIllegalState, "the stream is not being captured");
        if (origin.capture->streams.front() != &origin) {
            spoil(*origin.capture, cu2clErrorStreamCaptureUnmatched, "the capture was begun in another stream");
        }
        const bool joined = all_lead_to(origin.frontier, origin.capture->nodes);
        const std::shared_ptr<Capture> capture = end_capture(origin);
        require_valid(*capture);
        if (!joined)
            throw Error(cu2clErrorStreamCaptureUnjoined, "a stream that joined the capture was not waited for");
        if (graph != nullptr) *graph = create_graph(std::move(capture->nodes));
    });
}

cu2clError_t cu2clStreamIsCapturing(cu2clStream_t stream, cu2clStreamCaptureStatus* status) {
    return api_call([&](Runtime&) {
        const Stream& asked = find_stream(stream);
        if (asked.is_legacy() && capture_with_blocking_stream() != nullptr) {
            throw Error(cu2clErrorStreamCaptureImplicit, implicit_wait);
        }
        const Capture* capture = asked.capture.get();
        output(status) = capture == nullptr     ? cu2clStreamCaptureStatusNone
                         : capture->invalidated ? cu2clStreamCaptureStatusInvalidated
                                                : cu2clStreamCaptureStatusActive;
    });
}
