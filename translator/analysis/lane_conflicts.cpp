#include "analysis/lane_conflicts.hpp"

#include <algorithm>
#include <cstdlib>

namespace cu2cl::analysis {
namespace {

using Kind = LaneAccess::Kind;
using Product = Polynomial::Product;

constexpr std::int64_t warp_size = 32;

bool has(const Product& product, LaneValues::Known unknown) { return std::ranges::count(product, unknown) > 0; }

Polynomial in_first_warp(const Polynomial& number) {
    return number.filtered([](const Product& product, std::int64_t) { return !has(product, LaneValues::Warp); });
}

bool is_on_lane(const Guard& guard) { return in_first_warp(guard.index) == Polynomial::of(LaneValues::Lane); }

/// As far as constants tell, in the first warp.
bool may_run(const LaneAccess& access, std::int64_t lane) {
    return std::ranges::all_of(access.guards, [&](const Guard& guard) {
        const std::optional<std::int64_t> limit = guard.limit.constant();
        return !limit || !is_on_lane(guard) || (guard.is_equality ? lane == *limit : lane < *limit);
    });
}

bool is_left_to_one_warp(const LaneAccess& access) {
    return std::ranges::any_of(access.guards, [](const Guard& guard) {
        const std::int64_t limit = guard.limit.constant().value_or(0);
        return !guard.is_equality && is_on_lane(guard) && limit > 1 && limit <= warp_size;
    });
}

class Pair {
public:
    Pair(const LaneAccess& earlier, const LaneAccess& later, const LaneValues& values)
        : earlier_(earlier),
          later_(later),
          values_(values),
          distance_(later.address.number - earlier.address.number),
          step_(earlier.address.number.coefficient({LaneValues::Lane})) {}

    Evidence evidence(bool runs_lanes_in_order) const {
        const Polynomial own = lane_part(earlier_.address.number);
        if (is_one_lane()) return Evidence::None;
        if (!earlier_.address.base || !later_.address.base)
            return distance_ == Polynomial() && step_ != 0 ? Evidence::None : Evidence::Possible;
        if (lane_part(distance_) != Polynomial()) return of_different_patterns();
        if (own == Polynomial()) return of_common_addresses();

        const bool tells_lanes_apart =
            std::ranges::any_of(own.terms(), [](const auto& term) { return has(term.first, LaneValues::Lane); });
        if (!tells_lanes_apart)
            return distance_.constant().value_or(0) != 0 && !is_near() ? Evidence::None : Evidence::Possible;
        const Polynomial near = distance_.filtered(
            [&](const Product& product, std::int64_t coefficient) { return !is_far(product, coefficient); });
        if (near == Polynomial() || is_beyond_guard(near) || (runs_lanes_in_order && flows_upwards(near)))
            return Evidence::None;
        if (!near.constant()) return Evidence::Possible;
        if (step_ == 0 || !overlaps(near)) return Evidence::None;
        return near == distance_ ? Evidence::Certain : Evidence::Possible;
    }

private:
    Polynomial lane_part(const Polynomial& number) const {
        return number.filtered([&](const Product& product, std::int64_t) { return values_.differs_by_lane(product); });
    }

    /// Both stand in one branch that a single lane takes.
    bool is_one_lane() const {
        return std::ranges::any_of(earlier_.guards, [&](const Guard& guard) {
            const auto is_same = [&](const Guard& other) {
                return other.is_equality && other.index == guard.index && other.limit == guard.limit;
            };
            return guard.is_equality && guard.index.coefficient({LaneValues::Lane}) != 0 &&
                   lane_part(guard.limit) == Polynomial() && std::ranges::any_of(later_.guards, is_same);
        });
    }

    /// Different members of elements that an unknown index picks.
    bool is_near() const {
        const std::int64_t distance = *distance_.constant();
        const auto is_coarser = [&](const auto& term) { return std::abs(term.second) > std::abs(distance); };
        return (distance > -later_.bytes && distance < earlier_.bytes) ||
               !std::ranges::all_of(lane_part(earlier_.address.number).terms(), is_coarser);
    }

    Evidence of_different_patterns() const {
        if (overlaps(in_first_warp(distance_)) || meet_when_worked_out()) return Evidence::Certain;
        const Polynomial varying = lane_part(distance_);
        if (varying != Polynomial::of(LaneValues::Lane) * Polynomial(varying.coefficient({LaneValues::Lane})))
            return Evidence::Possible;
        // `if (t > i) a[t] /= a[i]`
        const auto keeps_apart = [&](const Guard& guard) {
            const Polynomial gap = (guard.limit - guard.index) * Polynomial(step_);
            return !guard.is_equality && step_ != 0 && (distance_ == gap || distance_ + gap == Polynomial());
        };
        const bool is_apart =
            lane_part(later_.address.number) == Polynomial() && std::ranges::any_of(earlier_.guards, keeps_apart);
        return is_apart ? Evidence::None : Evidence::Remote;
    }

    /// `a[t] = x; y = a[t ^ 1];`
    bool meet_when_worked_out() const {
        const Polynomial own = lane_part(earlier_.address.number), other = own + distance_;
        std::vector<std::int64_t> starts;
        for (std::int64_t lane = 0; lane < warp_size; ++lane) {
            const std::optional<std::int64_t> start = values_.value_in_lane(own, lane);
            if (!start) return false;
            starts.push_back(*start);
        }
        for (std::int64_t second = 0; second < warp_size; ++second) {
            const std::optional<std::int64_t> start = values_.value_in_lane(other, second);
            for (std::int64_t first = 0; start && first < warp_size; ++first) {
                if (touch(first, second, *start - starts[static_cast<std::size_t>(first)])) return true;
            }
        }
        return false;
    }

    /// With `gap` from the earlier access of the first lane to the later one of the second.
    bool touch(std::int64_t first, std::int64_t second, std::int64_t gap) const {
        return first != second && gap > -later_.bytes && gap < earlier_.bytes && may_run(earlier_, first) &&
               may_run(later_, second);
    }

    /// If all lanes do the same, their order does not matter.
    Evidence of_common_addresses() const {
        const auto serials = [](const LaneAccess& access) {
            return access.guards.empty() ? 0 : access.guards.back().serial;
        };
        const bool are_alike =
            serials(earlier_) == serials(later_) && earlier_.kind != Kind::Atomic && later_.kind != Kind::Atomic;
        if (are_alike || (distance_.constant() && !overlaps(distance_))) return Evidence::None;
        return distance_.constant() && earlier_.is_shared ? Evidence::Certain : Evidence::Possible;
    }

    /// Whole warps or rows away, or else within the run of elements that each lane has for itself.
    bool is_far(const Product& product, std::int64_t coefficient) const {
        // Where threadIdx.y picks the row, another row is another thread's.
        const bool shares_rows =
            earlier_.row_bytes == later_.row_bytes && earlier_.address.number.coefficient({LaneValues::Row}) == 0;
        const std::int64_t row = shares_rows ? earlier_.row_bytes : 0;
        if (row > std::abs(step_) && coefficient % row == 0) return true;
        if (product.empty()) return false;
        const bool stays_in_run =
            values_.counts_rounds(product[0]) && (step_ == 0 || std::abs(coefficient) < std::abs(step_));
        return product.size() > 1 || has(product, LaneValues::BlockWidth) || stays_in_run ||
               (step_ != 0 && coefficient % (warp_size * step_) == 0);
    }

    /// `if (t < n) a[t] += a[t + n]`
    bool is_beyond_guard(const Polynomial& near) const {
        const auto stops_at = [&](const LaneAccess& lower, const Polynomial& gap) {
            return std::ranges::any_of(lower.guards, [&](const Guard& guard) {
                const std::optional<std::int64_t> spare = (gap - guard.limit * Polynomial(step_)).constant();
                return !guard.is_equality && is_on_lane(guard) && step_ > 0 && spare && *spare >= 0;
            });
        };
        return stops_at(earlier_, near) || stops_at(later_, Polynomial() - near);
    }

    /// Whether the earlier access is always that of the lower lane. A stride is taken to be positive.
    bool flows_upwards(const Polynomial& near) const {
        return step_ > 0 && earlier_.kind == Kind::Load &&
               std::ranges::all_of(near.terms(), [](const auto& term) { return term.second < 0; });
    }

    /// Whether two lanes of the first warp do, if `distance` is all that parts their addresses.
    bool overlaps(const Polynomial& distance) const {
        const std::int64_t extra_step = distance.coefficient({LaneValues::Lane});
        const std::optional<std::int64_t> offset =
            (distance - Polynomial::of(LaneValues::Lane) * Polynomial(extra_step)).constant();
        for (std::int64_t first = 0; offset && first < warp_size; ++first) {
            for (std::int64_t second = 0; second < warp_size; ++second) {
                if (touch(first, second, *offset + (step_ + extra_step) * second - step_ * first)) return true;
            }
        }
        return false;
    }

    const LaneAccess& earlier_;
    const LaneAccess& later_;
    const LaneValues& values_;
    Polynomial distance_;
    /// The bytes from one lane's address to the next; 0 if that is no constant.
    std::int64_t step_;
};

}  // namespace

Evidence conflict_between(const LaneAccess& earlier, const LaneAccess& later, const LaneValues& values,
                          bool runs_lanes_in_order) {
    const ir::Variable* first = earlier.address.base;
    const ir::Variable* second = later.address.base;
    const bool may_share = first && second ? first == second : earlier.is_shared && later.is_shared;
    const bool both_store = earlier.kind == Kind::Store && later.kind == Kind::Store;
    if (!may_share || (earlier.kind == later.kind && !both_store)) return Evidence::None;

    const bool is_volatile = earlier.is_volatile || later.is_volatile;
    const Evidence found = Pair(earlier, later, values).evidence(runs_lanes_in_order);
    if (found == Evidence::None) return found;
    if (is_volatile) return Evidence::Intended;
    // Halos are stored by guarded statements that only the block's size keeps apart.
    if (both_store && !(found == Evidence::Certain && earlier.guards.empty() && later.guards.empty()))
        return Evidence::None;
    // Too much is possible in global memory.
    if (!earlier.is_shared) return found == Evidence::Certain ? found : Evidence::None;
    return earlier.kind == Kind::Store && is_left_to_one_warp(earlier) ? Evidence::Intended : found;
}

}  // namespace cu2cl::analysis
