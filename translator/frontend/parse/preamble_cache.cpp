// An entry is the precompiled bytes, fields that each end in a null, the size of those bytes, and a checksum of it all.
#include "frontend/parse/preamble_cache.hpp"

#include <cstring>

#include "base/checksum.hpp"
#include "base/system/environment.hpp"
#include "base/system/files.hpp"
#include "base/system/private_files.hpp"
#include "base/text.hpp"

namespace cu2cl::frontend {
namespace fs = std::filesystem;
namespace {

/// A set of flags needs two, of about 7 MiB each.
constexpr std::size_t max_entries = 24;

using Number = std::uint64_t;

void append(std::string& entry, Number number) { entry.append(reinterpret_cast<const char*>(&number), sizeof number); }

Number take_number(std::string& entry) {
    Number number = 0;
    std::memcpy(&number, &entry[entry.size() - sizeof number], sizeof number);
    entry.resize(entry.size() - sizeof number);
    return number;
}

// The first character of a field says what it is.
constexpr char key_mark = 'k';
constexpr char words_mark = 'w';
constexpr char header_mark = 'h';
constexpr char lookup_mark = 'l';

}  // namespace

PreambleCache::PreambleCache() {
    fs::path folder = system::cache_folder();
    if (folder.empty()) return;
    folder /= "headers";
    if (system::make_private_folder(folder)) folder_ = folder;
}

bool PreambleCache::can_store() const {
    // On a full disk each translation would precompile anew, which is slower than parsing.
    constexpr std::uintmax_t room = 32 << 20;
    std::error_code error;
    return !folder_.empty() && system::make_writable_folder(folder_) && fs::space(folder_, error).available >= room;
}

fs::path PreambleCache::path_of(const std::string& key) const { return folder_ / (checksum(key) + ".pch"); }

std::optional<Preamble> PreambleCache::load(const std::string& key) const {
    if (folder_.empty()) return {};
    std::optional<std::string> entry = system::read_private_file(path_of(key));
    if (!entry || entry->size() < sizeof(Number) + digest_size) return {};
    const std::string seal = entry->substr(entry->size() - digest_size);
    entry->resize(entry->size() - digest_size);
    if (seal != digest(*entry)) return {};
    const Number size = take_number(*entry);

    Preamble preamble;
    for (const std::string& field : split(std::string_view(*entry).substr(size), '\0')) {
        const std::string value = field.substr(1);
        if (field[0] == key_mark && value != key) return {};
        if (field[0] == words_mark) preamble.words = value;
        if (field[0] == header_mark) preamble.header_names.insert(value);
        if (field[0] != lookup_mark) continue;
        const std::size_t space = value.find(' ');
        if (system::stamp_of(value.substr(space + 1)) != value.substr(0, space)) return {};
    }
    entry->resize(size);
    preamble.bytes = *std::move(entry);
    std::error_code ignored;
    fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
    return preamble;
}

void PreambleCache::store(const std::string& key, const Preamble& preamble) const {
    std::string entry;
    entry.reserve(2 * preamble.bytes.size());
    entry = preamble.bytes;
    const auto add = [&](char mark, const std::string& value) { entry += mark + value + '\0'; };
    add(key_mark, key);
    add(words_mark, preamble.words);
    for (const std::string& name : preamble.header_names) add(header_mark, name);
    for (const auto& [path, stamp] : preamble.lookups) add(lookup_mark, join({stamp, path}, " "));
    append(entry, preamble.bytes.size());
    entry += digest(entry);
    system::write_private_file(path_of(key), entry);
    drop_least_used();
}

/// In time, that takes the drafts of a translator that was killed too.
void PreambleCache::drop_least_used() const {
    std::multimap<fs::file_time_type, fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code gone;
        if (entry->path().filename().string().find(".pch") == checksum_size)
            entries.emplace(entry->last_write_time(gone), entry->path());
    }
    for (; entries.size() > max_entries; entries.erase(entries.begin())) fs::remove(entries.begin()->second, error);
}

}  // namespace cu2cl::frontend
