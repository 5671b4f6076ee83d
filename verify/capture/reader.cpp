#include "capture/reader.hpp"

#include <algorithm>

#include "base/formatted.hpp"
#include "base/numbers.hpp"
#include "base/system/files.hpp"
#include "base/system/folder.hpp"
#include "base/text.hpp"

namespace cu2cl::verify {
namespace {

using format::CapturedLaunch;
using format::heading_file;
using format::launch_file;

std::vector<runtime::Bytes> parameters_of(const CapturedLaunch& entry, const runtime::KernelInfo& kernel) {
    if (entry.arguments.size() != kernel.parameters.size())
        fail("{} takes {}", kernel.name, counted(kernel.parameters.size(), "argument"));
    std::vector<runtime::Bytes> parameters;
    for (const auto& parameter : kernel.parameters) {
        const std::vector<std::byte>& bytes = entry.arguments[parameters.size()].bytes;
        if (bytes.size() != parameter.size)
            fail("the argument {} is not {} in hexadecimal", parameter.name, counted(parameter.size, "byte"));
        parameters.emplace_back(bytes.begin(), bytes.end());
    }
    return parameters;
}

Buffer open_buffer(const CapturedLaunch::Buffer& entry, StoreReader& store) {
    Buffer buffer{entry.address, entry.variable, entry.writable, store.array(entry.before), store.array(entry.after)};
    if (buffer.before.size() != entry.size || buffer.after.size() != entry.size)
        fail("the files of the buffer at {:#x} do not have its size, {}", entry.address, counted(entry.size, "byte"));
    return buffer;
}

std::string launch_path(std::size_t index) { return formatted("{}/{}", format::launch_folder, launch_file(index)); }

template <class Action>
auto reading(const std::string& capture, const std::string& file, const Action& action) {
    try {
        return action();
    } catch (const std::runtime_error& error) {
        fail("the capture {} is damaged, in {}: {}", capture, file, printable(error.what()));
    }
}

}  // namespace

bool is_capture(const std::string& path) {
    if (!system::is_folder(path)) return false;
    const system::Folder folder = system::Folder::open(path);
    return folder.contains(heading_file) ||
           (folder.contains(format::launch_folder) && folder.contains(format::buffer_folder));
}

CaptureReader::CaptureReader(const std::string& path) : root_(system::Folder::open(path)) {
    if (!root_.contains(heading_file)) fail("{} is not a capture: it has no {}", path, heading_file);
    const format::CaptureHeading heading =
        reading(path, heading_file, [&] { return format::parse_heading(root_.file(heading_file).whole_text()); });
    if (heading.version > format::capture_version) {
        fail("the capture {} has format version {}, but this cu2cl reads up to version {}; use a newer cu2cl", path,
             heading.version, format::capture_version);
    }
    const std::string end = heading.end ? heading.end->reason : "its program was killed, or is still running";
    if (end != format::normal_end)
        early_end_ = formatted("The capture {} ends early: {}. Its launches are whole.", path, end);
    reading(path, "its folders", [&] {
        const system::Folder launches = root_.child(format::launch_folder);
        for (const std::string& name : launches.names()) {
            if (name.ends_with(".json") && parse_count(name.substr(0, name.size() - 5))) ++size_;
        }
        const std::uint64_t promised = heading.end ? heading.end->launches : 0;
        for (std::uint64_t index = 0; index < std::max<std::uint64_t>(size_, promised); ++index) {
            if (!launches.contains(launch_file(index))) fail("{} is missing", launch_path(index));
        }
        buffers_.emplace(root_.child(format::buffer_folder));
        kernels_.emplace(root_.child(format::kernel_folder));
    });
}

CapturedLaunch CaptureReader::entry(std::size_t index) {
    return reading(path(), launch_path(index), [&] {
        return format::parse_launch(root_.child(format::launch_folder).file(launch_file(index)).whole_text());
    });
}

LaunchRecord CaptureReader::launch(std::size_t index) {
    const CapturedLaunch stored = entry(index);
    return reading(path(), launch_path(index), [&] {
        LaunchRecord launch;
        launch.number = stored.number;
        launch.frame = stored.frame;
        launch.program = program_of(stored);
        for (const runtime::Form& form : launch.program->forms()) {
            if (launch.kernel != nullptr) break;
            launch.manifest = &form.manifest;
            launch.kernel = form.manifest.find_kernel(stored.kernel);
        }
        if (launch.kernel == nullptr || stored.kernel.empty()) fail("its module has no kernel '{}'", stored.kernel);
        launch.geometry = {stored.grid, stored.block, stored.shared_bytes};
        launch.parameters = parameters_of(stored, *launch.kernel);
        for (const CapturedLaunch::Buffer& buffer : stored.buffers)
            launch.buffers.push_back(open_buffer(buffer, *buffers_));
        launch.device = {stored.device_kind, stored.device_name};
        return launch;
    });
}

std::shared_ptr<runtime::Program> CaptureReader::program_of(const CapturedLaunch& entry) {
    std::vector<std::string> files;
    for (const CapturedLaunch::Form& form : entry.forms) files.insert(files.end(), {form.source, form.manifest});
    std::shared_ptr<runtime::Program>& program = programs_[files];
    if (program) return program;
    std::vector<runtime::Form> forms;
    for (const CapturedLaunch::Form& form : entry.forms) {
        const runtime::Manifest& manifest =
            forms.emplace_back(kernels_->text(form.source), kernels_->text(form.manifest)).manifest;
        // The runtime names the files of CU2CL_EXPORT and CU2CL_BINARIES after these.
        if (manifest.target.find('/') != std::string::npos ||
            (manifest.target + manifest.source).find('\0') != std::string::npos) {
            fail("the target or the source that {} names is not a plain name", form.manifest);
        }
    }
    return program = std::make_shared<runtime::Program>(std::move(forms));
}

}  // namespace cu2cl::verify
