#include "frontend/host_sites.hpp"

namespace cu2cl::frontend {

FileSites& HostSites::of(const Location& where) {
    FileSites& sites = files[where.file->path];
    sites.file = where.file;
    return sites;
}

void HostSites::merge(const HostSites& other) {
    for (const auto& [path, theirs] : other.files) {
        const auto [entry, is_new] = files.emplace(path, theirs);
        if (is_new) continue;
        FileSites& ours = entry->second;
        for (const auto& [offset, code] : theirs.device_code) {
            ours.device_code.emplace(offset, code).first->second.is_named_by_host |= code.is_named_by_host;
        }
        for (const auto& [offset, launch] : theirs.launches) {
            Launch& merged = ours.launches.emplace(offset, launch).first->second;
            merged.kernels.insert(launch.kernels.begin(), launch.kernels.end());
            merged.signatures.insert(launch.signatures.begin(), launch.signatures.end());
            merged.default_arguments.insert(launch.default_arguments.begin(), launch.default_arguments.end());
            merged.is_overloaded |= launch.is_overloaded;
        }
        ours.includes.insert(theirs.includes.begin(), theirs.includes.end());
        ours.host_bodies.insert(theirs.host_bodies.begin(), theirs.host_bodies.end());
    }
    api_uses.insert(api_uses.end(), other.api_uses.begin(), other.api_uses.end());
    tested_macros.insert(other.tested_macros.begin(), other.tested_macros.end());
    implied_stand_ins.insert(other.implied_stand_ins.begin(), other.implied_stand_ins.end());
    defines_main |= other.defines_main;
}

}  // namespace cu2cl::frontend
