#include "capture/store.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "frames/formats.hpp"
#include "support/text.hpp"

namespace cu2cl::verify {

std::string content_hash(const Storage& contents) {
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    contents.all_pieces([&](std::uint64_t, ByteSpan piece) {
        return XXH3_128bits_update(&state, piece.data(), piece.size()) == XXH_OK;
    });
    const XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return formatted("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string StoreReader::text(const std::string& name) {
    const std::string text = folder_->file(name).whole_text();
    check(name, Storage(bytes_of(text)));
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
