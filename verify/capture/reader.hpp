// Reads a capture.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/system/folder.hpp"
#include "capture/record.hpp"
#include "capture/store.hpp"
#include "format/capture.hpp"

namespace cu2cl::verify {

/// Whether the folder claims to be a capture.
bool is_capture(const std::string& path);

/// Trusts nothing in the capture, and opens nothing outside its folder. Damage throws a sentence that names the file.
class CaptureReader {
public:
    explicit CaptureReader(const std::string& path);

    const std::string& path() const { return root_.path(); }
    std::size_t size() const { return size_; }
    /// A sentence, if the capture ended before its program did.
    const std::optional<std::string>& early_end() const { return early_end_; }

    /// Reads none of the files that it names.
    format::CapturedLaunch entry(std::size_t index);
    /// The buffers stay in their files.
    LaunchRecord launch(std::size_t index);

private:
    std::shared_ptr<runtime::Program> program_of(const format::CapturedLaunch& entry);

    system::Folder root_;
    std::size_t size_ = 0;
    std::optional<std::string> early_end_;
    std::optional<StoreReader> buffers_;
    std::optional<StoreReader> kernels_;
    std::map<std::vector<std::string>, std::shared_ptr<runtime::Program>> programs_;
};

}  // namespace cu2cl::verify
