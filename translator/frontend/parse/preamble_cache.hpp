// Precompiled preambles in the user's cache folder. An entry that is damaged, out of date or another user's is as good
// as none, and any number of translators can share the folder.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace cu2cl::frontend {

struct Preamble {
    /// In Clang's format.
    std::string bytes;
    /// Every identifier in its headers, with a line break before and after each.
    std::string words;
    /// What its headers include or ask for, as they spell it.
    std::set<std::string> header_names;
    /// Each path that Clang looked up, with what it found there; see system::stamp_of.
    std::map<std::string, std::string> lookups;
};

class PreambleCache {
public:
    PreambleCache();

    bool can_store() const;
    std::optional<Preamble> load(const std::string& key) const;
    void store(const std::string& key, const Preamble& preamble) const;

private:
    std::filesystem::path path_of(const std::string& key) const;
    void drop_least_used() const;

    /// Empty if there is none that is private.
    std::filesystem::path folder_;
};

}  // namespace cu2cl::frontend
