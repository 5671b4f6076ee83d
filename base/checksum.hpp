// The two hashes. Stored files hold both, so neither can change.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace cu2cl {

inline constexpr std::size_t checksum_size = 16;
inline constexpr std::size_t digest_size = 32;

/// 64-bit FNV-1a in hexadecimal, as manifests hold it.
std::string checksum(std::string_view text);

/// 128-bit XXH3 in hexadecimal. It is fast on large data, and names the files of captures and caches.
std::string digest(std::string_view bytes);

/// The digest of bytes that come in pieces.
class Digester {
public:
    Digester();
    ~Digester();

    void add(std::span<const std::byte> piece);
    std::string digest() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cu2cl
