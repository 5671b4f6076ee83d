#include "capture/store.hpp"

#include "base/checksum.hpp"
#include "base/formatted.hpp"
#include "frames/formats.hpp"

namespace cu2cl::verify {

std::string content_hash(const Storage& contents) {
    Digester digester;
    contents.all_pieces([&](std::uint64_t, ByteSpan piece) {
        digester.add(piece);
        return true;
    });
    return digester.digest();
}

std::string StoreReader::text(const std::string& name) {
    const std::string text = folder_->file(name).whole_text();
    check(name, Storage(text));
    return text;
}

Storage StoreReader::array(const std::string& name) {
    const auto open = [folder = folder_, name] { return std::make_shared<const File>(folder->file(name)); };
    Storage contents = npy_data(open());
    check(name, contents);
    contents.open_on_demand(open);
    return contents;
}

void StoreReader::check(const std::string& name, const Storage& contents) {
    if (checked_.contains(name)) return;
    if (name.find(content_hash(contents)) == std::string::npos) {
        fail("{}/{} has changed since it was written", folder_->path(), name);
    }
    checked_.insert(name);
}

}  // namespace cu2cl::verify
