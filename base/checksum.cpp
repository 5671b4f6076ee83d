#include "base/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstdint>

#include "base/formatted.hpp"

namespace cu2cl {
namespace {

std::string text_of(XXH128_hash_t hash) { return formatted("{:016x}{:016x}", hash.high64, hash.low64); }

}  // namespace

std::string checksum(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
    return formatted("{:016x}", hash);
}

std::string digest(std::string_view bytes) { return text_of(XXH3_128bits(bytes.data(), bytes.size())); }

struct Digester::State {
    XXH3_state_t hash{};
};

Digester::Digester() : state_(std::make_unique<State>()) { XXH3_128bits_reset(&state_->hash); }

Digester::~Digester() = default;

void Digester::add(std::span<const std::byte> piece) { XXH3_128bits_update(&state_->hash, piece.data(), piece.size()); }

std::string Digester::digest() const { return text_of(XXH3_128bits_digest(&state_->hash)); }

}  // namespace cu2cl
