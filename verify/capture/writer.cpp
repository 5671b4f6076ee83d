#include "capture/writer.hpp"

#include <algorithm>
#include <map>

#include "base/formatted.hpp"
#include "base/system/environment.hpp"
#include "base/system/folder.hpp"
#include "capture/store.hpp"
#include "capture/views.hpp"
#include "format/capture.hpp"
#include "frames/formats.hpp"

namespace cu2cl::verify {
namespace {

using format::CapturedLaunch;

void write_heading(const system::Folder& root, std::optional<format::CaptureHeading::End> end) {
    const format::CaptureHeading heading{
        .writer = "cu2cl " CU2CL_VERSION, .program = system::program_name(), .end = std::move(end)};
    root.write(format::heading_file, {format::heading_text(heading)});
}

system::Folder empty_folder(const std::string& path) {
    system::Folder folder = system::Folder::create(path);
    if (!folder.names().empty()) fail("{} is not empty; remove it, or capture to another folder", path);
    return folder;
}

/// The files that one launch adds to a capture.
class NewFiles {
public:
    explicit NewFiles(std::set<std::string>& stored) : stored_(stored) {}

    /// The name is `prefix`, the hash of `contents`, and `suffix`.
    std::string add(const system::Folder& folder, const std::string& prefix, const char* suffix,
                    const std::string& header, const Storage& contents) {
        const std::string name = prefix + content_hash(contents) + suffix;
        if (!stored_.contains(name)) files_.try_emplace(name, &folder, header, contents);
        return name;
    }

    std::uint64_t bytes() const {
        std::uint64_t total = 0;
        for (const auto& [name, file] : files_) total += std::get<1>(file).size() + std::get<2>(file).size();
        return total;
    }

    void write() {
        std::vector<std::byte> scratch;
        for (const auto& [name, file] : files_) {
            const auto& [folder, header, contents] = file;
            const ByteSpan bytes = contents.view(0, contents.size(), scratch);
            folder->write(name, {header, {reinterpret_cast<const char*>(bytes.data()), bytes.size()}});
            stored_.insert(name);
        }
    }

private:
    std::set<std::string>& stored_;
    std::map<std::string, std::tuple<const system::Folder*, std::string, Storage>> files_;
};

CapturedLaunch::Form store_form(const runtime::Form& form, const system::Folder& folder, NewFiles& files) {
    const std::string& source = form.manifest.source;
    const std::string file = source.substr(source.rfind('/') + 1);
    std::string prefix =
        (file.substr(0, std::min<std::size_t>(file.rfind('.'), 100)) + "." + form.manifest.target) + ".";
    std::replace_if(prefix.begin(), prefix.end(), [](char c) { return c <= ' ' || c == '/'; }, '_');
    if (prefix.starts_with('.')) prefix.insert(0, "module");
    return {files.add(folder, prefix, ".cl", "", Storage(form.source)),
            files.add(folder, prefix, ".json", "", Storage(form.manifest_text))};
}

CapturedLaunch::Argument argument_of(const LaunchRecord& launch, std::size_t index) {
    const auto& parameter = launch.kernel->parameters[index];
    const runtime::Bytes& bytes = launch.parameters[index];
    CapturedLaunch::Argument argument{parameter.name, parameter.type, {bytes.begin(), bytes.end()}};
    const Layout layout = layout_of(*launch.manifest, parameter.type);
    if (layout.size != bytes.size()) return argument;
    for (const Field& field : layout.fields) {
        for (std::size_t at = 0; at < field.values(); ++at) {
            argument.values.try_emplace(field.value_name(at),
                                        text_of(field.type, &bytes[field.offset + at * info(field.type).size]));
        }
    }
    return argument;
}

std::vector<CapturedLaunch::Buffer> store_buffers(const LaunchRecord& launch, const system::Folder& folder,
                                                  NewFiles& files) {
    const std::vector<View> views = views_of(launch);
    auto view = views.begin();
    std::vector<CapturedLaunch::Buffer> buffers;
    for (const Buffer& buffer : launch.buffers) {
        CapturedLaunch::Buffer entry{buffer.address, buffer.before.size(), buffer.writable, buffer.variable};
        // Arguments of several types in one allocation leave it as bytes.
        std::optional<Layout> layout;
        for (; view != views.end() && view->buffer == buffers.size(); ++view) {
            if (!layout) entry.name = view->name;
            layout = !layout || *layout == view->layout ? view->layout : Layout::of(Scalar::u8);
        }
        const std::string header = npy_header(layout.value_or(Layout::of(Scalar::u8)), buffer.before.size());
        entry.before = files.add(folder, "", ".npy", header, buffer.before);
        entry.after = files.add(folder, "", ".npy", header, buffer.after);
        buffers.push_back(std::move(entry));
    }
    return buffers;
}

}  // namespace

CaptureWriter::CaptureWriter(const std::string& path, std::uint64_t byte_limit)
    : root_(empty_folder(path)),
      launch_folder_(root_.create_child(format::launch_folder)),
      buffer_folder_(root_.create_child(format::buffer_folder)),
      kernel_folder_(root_.create_child(format::kernel_folder)),
      byte_limit_(byte_limit) {
    write_heading(root_, std::nullopt);
}

bool CaptureWriter::add(const LaunchRecord& launch) {
    NewFiles files(stored_);
    CapturedLaunch entry;
    entry.kernel = launch.kernel->name;
    entry.number = launch.number;
    entry.frame = launch.frame;
    entry.device_kind = launch.device.kind;
    entry.device_name = launch.device.name;
    for (const runtime::Form& form : launch.program->forms())
        entry.forms.push_back(store_form(form, kernel_folder_, files));
    entry.grid = launch.geometry.grid;
    entry.block = launch.geometry.block;
    entry.shared_bytes = launch.geometry.shared_bytes;
    for (std::size_t i = 0; i < launch.parameters.size(); ++i) entry.arguments.push_back(argument_of(launch, i));
    entry.buffers = store_buffers(launch, buffer_folder_, files);
    const std::string text = format::launch_text(entry);
    const std::uint64_t added = files.bytes() + text.size();
    if (added > byte_limit_ - bytes_) return false;
    // The launch's own file comes last, so that whatever it names exists.
    files.write();
    launch_folder_.write(format::launch_file(launches_), {text});
    ++launches_;
    bytes_ += added;
    return true;
}

void CaptureWriter::finish(const std::string& reason) {
    write_heading(root_, {{launches_, reason.empty() ? format::normal_end : reason}});
}

}  // namespace cu2cl::verify
