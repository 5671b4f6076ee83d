// The CUDA memory that has been found for a launch so far, and which of it must share a buffer.
#pragma once

#include <map>
#include <set>

#include "span.hpp"

namespace cu2cl::interop {

class Footprint {
public:
    struct Entry {
        Piece piece;
        std::string_view variable{};

        void grant(runtime::Access access) { piece.access = piece.access | access; }
    };

    void add_variable(Range range, std::string_view name, runtime::Access access);
    /// Adds the allocation that holds `address`, if there is one.
    Entry* find_at(CUdeviceptr address);
    /// Puts both addresses into one buffer, with every allocation between. False if that cannot be.
    bool bridge(CUdeviceptr from, CUdeviceptr to, runtime::Access access);
    /// For guard pages, which a pointer into no allocation gets too.
    void note_pointer(CUdeviceptr pointer, runtime::Access access) {
        pointers_.push_back({{pointer, 1}, {}, {}, 1, access});
    }
    void note_stored_pointers() { has_stored_pointers_ = true; }

    Entry* known_at(CUdeviceptr address);
    /// What `pointer` is in, or an empty range there.
    Range home_of(CUdeviceptr pointer);
    /// Whether `address` will be in a buffer.
    bool covers(CUdeviceptr address);
    /// Whether `word` is so near that it may be a pointer, though it is in no allocation.
    bool is_near(std::uint64_t word) const;

    /// Gives each allocation and variable once, and null when none is left.
    Entry* take_unvisited();
    bool has_unvisited() const { return !unvisited_.empty(); }
    std::size_t count() const { return found_.size(); }

    std::vector<Span> spans() const;

private:
    std::map<CUdeviceptr, Entry> found_;
    std::set<CUdeviceptr> unvisited_;
    std::vector<Range> variables_;
    /// The start and end of addresses that must be in one buffer.
    std::set<std::pair<CUdeviceptr, CUdeviceptr>> joints_;
    std::vector<Span> pointers_;
    bool has_stored_pointers_ = false;
};

}  // namespace cu2cl::interop
