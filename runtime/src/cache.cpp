#include <cu2cl/internal/cache.hpp>
#include <cu2cl/internal/opencl.hpp>
#include <cu2cl/internal/system.hpp>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <map>

namespace cu2cl::runtime {
namespace {

constexpr std::size_t digest_size = 32;
constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 30U;

std::filesystem::path entry_path(std::string_view key) {
    std::filesystem::path folder = system::environment("CU2CL_CACHE_DIR");
    if (folder.empty()) folder = system::user_folder("XDG_CACHE_HOME", ".cache");
    // Users who share a folder cannot use each other's entries, so they must not compete for their names.
    return folder.empty() ? folder : folder / (digest(digest(key) + std::to_string(system::user_id())) + ".bin");
}

/// Also true of the part of one that a killed process has left.
bool is_entry(const std::string& name) {
    return name.find_first_not_of("0123456789abcdef") == digest_size && name.compare(digest_size, 4, ".bin") == 0;
}

/// Removes the oldest entries that do not fit.
void limit_size(const std::filesystem::path& folder) try {
    std::multimap<std::filesystem::file_time_type, std::filesystem::directory_entry, std::greater<>> newest_first;
    for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(folder)) {
        if (is_entry(file.path().filename()) && file.is_regular_file())
            newest_first.emplace(file.last_write_time(), file);
    }
    std::uintmax_t bytes = 0;
    std::error_code ignored;
    for (const auto& [time, file] : newest_first) {
        bytes += file.file_size();
        if (bytes > most_bytes) std::filesystem::remove(file, ignored);
    }
} catch (const std::filesystem::filesystem_error&) {  // NOLINT(bugprone-empty-catch): another process was at it too.
}

/// Starts an entry. Some drivers abort on a truncated binary, and none can tell one that belongs to another key.
std::string seal(std::string_view key, std::string_view bytes) { return digest(digest(key) + digest(bytes)); }

}  // namespace

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    std::array<char, digest_size + 1> text{};
    std::snprintf(text.data(), text.size(), "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return text.data();
}

std::optional<std::string> cache_load(std::string_view key) {
    const std::optional<std::string> entry = system::read_private_file(entry_path(key));
    if (!entry || entry->size() < digest_size) return std::nullopt;
    std::string bytes = entry->substr(digest_size);
    if (!entry->starts_with(seal(key, bytes))) return std::nullopt;
    return bytes;
}

void cache_store(std::string_view key, std::string_view bytes) {
    const std::filesystem::path path = entry_path(key);
    if (path.empty()) return;
    system::write_private_file(path, seal(key, bytes).append(bytes));
    limit_size(path.parent_path());
}

std::string device_fingerprint(cl_device_id device) {
    // Intel's name does not tell which processor its code is for.
    const bool intel = device_text(device, CL_DEVICE_VENDOR).starts_with("Intel");
    return device_text(device, CL_DEVICE_NAME) + '\n' + device_text(device, CL_DEVICE_VERSION) + '\n' +
           device_text(device, CL_DRIVER_VERSION) + '\n' +
           (intel ? system::environment("CL_CONFIG_CPU_TARGET_ARCH") + system::environment("CL_CONFIG_USE_VECTORIZER")
                  : "") +
           '\n';
}

}  // namespace cu2cl::runtime
