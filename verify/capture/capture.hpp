// Writes and reads captures; docs/capture-format.md defines them. Every version ever written must stay readable.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "capture/record.hpp"
#include "capture/store.hpp"

namespace cu2cl::verify {

inline constexpr unsigned capture_version = 1;

/// Whether the folder claims to be a capture.
bool is_capture(const std::string& path);

class CaptureWriter {
public:
    /// The folder must be empty or absent. The launches together never take more than `byte_limit`.
    CaptureWriter(const std::string& path, std::uint64_t byte_limit);

    /// Returns false, having written nothing, if the launch would pass the limit. If it throws or the process is
    /// killed, the earlier launches stay whole.
    bool add(const LaunchRecord& launch);
    /// Records that no launch is missing from the end, and why the capture ends if its program has not.
    void finish(const std::string& reason = {});

    std::uint64_t launches() const { return launches_; }
    std::uint64_t bytes() const { return bytes_; }

private:
    Folder root_;
    Folder launch_folder_;
    Folder buffer_folder_;
    Folder kernel_folder_;
    std::uint64_t byte_limit_;
    std::uint64_t launches_ = 0;
    std::uint64_t bytes_ = 0;
    std::set<std::string> stored_;
};

/// Trusts nothing in the capture, and opens nothing outside its folder. Damage throws a sentence that names the file.
class CaptureReader {
public:
    struct Heading {
        std::string kernel;
        std::uint64_t frame;
    };

    explicit CaptureReader(const std::string& path);

    const std::string& path() const { return root_.path(); }
    std::size_t size() const { return size_; }
    /// A sentence, if the capture ended before its program did.
    const std::optional<std::string>& early_end() const { return early_end_; }

    /// Reads no buffer.
    Heading heading(std::size_t index);
    /// The buffers stay in their files.
    LaunchRecord launch(std::size_t index);

private:
    std::shared_ptr<runtime::Program> program_of(const std::vector<std::string>& files);

    Folder root_;
    std::size_t size_ = 0;
    std::optional<std::string> early_end_;
    std::optional<StoreReader> buffers_;
    std::optional<StoreReader> kernels_;
    std::map<std::vector<std::string>, std::shared_ptr<runtime::Program>> programs_;
};

}  // namespace cu2cl::verify
