// Files that are named by the hash of their contents. Equal contents are so stored once, and damage is found on
// reading.
#pragma once

#include <set>
#include <string>

#include "base/system/folder.hpp"
#include "frames/frame.hpp"

namespace cu2cl::verify {

std::string content_hash(const Storage& contents);

class StoreReader {
public:
    explicit StoreReader(system::Folder folder) : folder_(std::make_shared<const system::Folder>(std::move(folder))) {}

    std::string text(const std::string& name);
    /// The array in a .npy file.
    Storage array(const std::string& name);

private:
    void check(const std::string& name, const Storage& contents);

    std::shared_ptr<const system::Folder> folder_;
    std::set<std::string> checked_;
};

}  // namespace cu2cl::verify
