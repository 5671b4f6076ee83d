#include "steps.hpp"

namespace random_kernels {
namespace {

std::string mask_of(Dice& dice, const Group& group) { return dice.one_in(4) ? group.lanes : group.mask; }

/// A type, and a thread's value of it that every other type here can hold.
Words typed_value(Dice& dice) {
    static const std::vector<Words> all{{"unsigned", "@v"},
                                        {"unsigned", "@v"},
                                        {"int", "(int)@v"},
                                        {"float", "(float)(@v % 4096)"},
                                        {"unsigned long long", "(w + @v)"},
                                        {"long long", "(long long)(w ^ @v)"},
                                        {"double", "(@v * 4097.0)"}};
    return all[dice.below(all.size())];
}

}  // namespace

std::string spell(const std::string& form, const Words& words) {
    return Dice::fill(form, '$', [&](char digit) { return words.at(digit - '0'); });
}

Words spell(Words forms, const Words& words) {
    for (std::string& form : forms) form = spell(form, words);
    return forms;
}

Step roll_call(const Group& group) { return {{spell("$0 = __ballot_sync($1, 1);", {group.lanes, group.mask})}}; }

Step shuffle(Dice& dice, const Group& group, bool may_part) {
    const std::string mode = dice.pick({"", "_up", "_down", "_xor"});
    const unsigned width = dice.pick_number({32, 32, 32, 32, 32, 16, 16, 8, 8, 4, 2, 1});
    const bool is_whole = width <= group.whole_span;
    const unsigned reach = is_whole && mode == "_xor" ? group.whole_span : 32;
    const Words typed = typed_value(dice);
    const std::string constant = std::to_string(dice.below(dice.one_in(2) ? reach : std::min(width + 1, reach)));
    const std::string own = mode.empty() ? "(int)@v" : "@v % " + std::to_string(reach);
    const Words words{"__shfl" + mode + "_sync(" + mask_of(dice, group),
                      typed[0],
                      typed[1],
                      dice.one_in(3) ? own : constant,
                      width == 32 && !dice.one_in(4) ? "" : ", " + std::to_string(width),
                      std::to_string(width),
                      group.lanes,
                      mode};
    if (!is_whole && mode.empty() && width == 32)
        return {{spell("{\nconst $1 r = $0, $2, next_of($6, $3)$4);\n@u\n}", words)}};
    if (!is_whole) {
        return {
            {spell("{\nconst int by = $3;\nconst $1 r = $0, $2, by$4);\n"
                   "if ($6 >> source$7(lane, by, $5) & 1) @u\n}",
                   words)}};
    }
    if (dice.one_in(6)) {
        const std::string half = std::to_string(width / 2);
        return {{spell("for (int by = " + half + "; by > 0; by /= 2) a += $0, a, by$4);", words)}};
    }
    if (dice.one_in(8)) return {{spell("a += $0, $0, @v, $3$4) + t, $3$4);", words)}};
    Words forms{"{\nconst $1 r = $0, $2, $3$4);\n@u\n}", "b = b * 3 + fold($0, $2, $3$4));"};
    if (may_part) forms.emplace_back("a ^= fold(@l ? $0, $2, $3$4) : $0, $2, $3$4));");
    return {spell(forms, words)};
}

Step vote(Dice& dice, const Group& group) {
    const Words words{mask_of(dice, group), dice.pick({"add", "min", "max", "and", "or", "xor"}),
                      dice.pick({"add", "min", "max"}),
                      dice.pick({"@v % 3", "@v % 32 / 31", "n", "w << 63", "@v % 2 * 0.5f"})};
    if (dice.one_in(10)) return {{spell("__syncwarp($0);", words)}};
    if (dice.one_in(8)) {
        return {{spell("{\nint same;\nconst unsigned r = __match_all_sync($0, $3, &same);\n@u\nb += same != 0;\n}",
                       words)}};
    }
    const std::string call =
        dice.pick({"__ballot_sync($0, @c)", "__ballot_sync($0, @v & 6)", "(__any_sync($0, @v % 32 == 1) != 0)",
                   "(__all_sync($0, @v % 32) != 0)", "__match_any_sync($0, $3)", "__reduce_$1_sync($0, @v)",
                   "__reduce_$2_sync($0, (int)@v)"});
    return {spell(Words{"{\nconst unsigned r = " + call + ";\n@u\n}", "a = a * 3 + " + call + ";",
                        "if (" + call + " & 1) @p += @v;"},
                  words)};
}

Step exchange_in_warp(Dice& dice, const Group& group) {
    const std::string from = group.whole_span > 1 ? "t ^ " + std::to_string(1 + dice.below(group.whole_span - 1))
                                                  : "t - lane + next_of($1, lane + 1 + @v % 4)";
    const bool is_default = group.whole_span == 32 && dice.one_in(2);
    return {
        {spell("{\ncells[t] = @v;\n__syncwarp($0);\nconst unsigned r = cells[" + from + "];\n__syncwarp($0);\n@u\n}",
               {is_default ? "" : mask_of(dice, group), group.lanes})}};
}

Step barrier(Dice& dice) {
    const std::string exchange =
        "{\ncells[t] = @v;\n__syncthreads();\nconst unsigned r = cells[@v % threads];\n$0\n@u\n}";
    const std::string sum =
        "{\ncells[t] = @v;\n__syncthreads();\nfor (unsigned by = 4; by > 0; by /= 2) {\n"
        "if (t < by && t + by < threads) cells[t] += cells[t + by];\n__syncthreads();\n}\n"
        "a += cells[0];\n__syncthreads();\n}";
    return {
        .forms = {dice.pick({spell(exchange, {"__syncthreads();"}), spell(exchange, {"__syncthreads();"}),
                             spell(exchange, {"b += __syncthreads_count(r & 1);"}),
                             "a = a * 3 + __syncthreads_count(@c);", "if (__syncthreads_or(@v % 64 == 1)) @p += @v;",
                             "b = b * 3 + (__syncthreads_and(@v % 64) != 0);", sum})},
        .needs = Together::block};
}

// Words 0 and 1 are a lock and its total, 2 is added to atomically, and 3 to 5 are a ticket lock and its total.
Step lock_by_threads(Dice& dice, const std::string& memory) {
    const Words words{dice.pick({"", "if (lane == 0) ", "if (t == threads - 1) ", "if (@c) "}), memory,
                      dice.pick({memory, "((volatile unsigned *)" + memory + ")"})};
    const std::string by_helpers = "$0{\nacquire($1);\n$2[1] += @v;\nrelease($1);\n}";
    const std::string by_exchange =
        "$0{\nwhile (atomicExch(&$1[0], 1) == 1) WAITING;\n__threadfence();\n$2[1] += @v;\n"
        "__threadfence();\natomicExch(&$1[0], 0);\n}";
    const std::string held_in_the_loop =
        "$0for (bool done = false; !done; WAITING) {\nif (atomicCAS(&$1[0], 0, 1) == 0) {\n"
        "__threadfence();\n$2[1] += @v;\nrelease($1);\ndone = true;\n}\n}";
    const std::string by_ticket =
        "$0{\nconst unsigned ticket = atomicAdd(&$1[3], 1);\n"
        "while (((volatile unsigned *)$1)[4] != ticket) WAITING;\n__threadfence();\n$2[5] += @v;\n"
        "__threadfence();\natomicAdd(&$1[4], 1);\n}";
    const std::string without_a_lock =
        "$0{\nunsigned seen = 0, old;\ndo {\nold = seen;\nseen = atomicCAS(&$1[2], old, old + @v);\n"
        "} while (seen != old);\n}";
    const std::string by_a_leader =
        "$0{\nconst unsigned active = __activemask(), sum = __reduce_add_sync(active, @v);\n"
        "if (lane == __ffs(active) - 1) atomicAdd(&$1[2], sum);\n}";
    return {spell(Words{by_helpers, by_exchange, held_in_the_loop, by_ticket, without_a_lock, by_a_leader}, words)};
}

// The lock in word 0 also guards a total for each lane, from word 8. The group meets first: a lane that still wanted
// the lock for an earlier step would never get it.
Step lock_by_group(Dice& dice, const Group& group, const std::string& memory) {
    return {
        {spell("{\nconst unsigned leader = next_of(__ballot_sync($0, 1), $2);\nif (lane == leader) acquire($1);\n"
               "__syncwarp($0);\n$1[8 + lane] += @v;\n__threadfence();\n__syncwarp($0);\n"
               "if (lane == leader) release($1);\n}",
               {group.mask, memory, dice.pick({"0", "13", "31"})})}};
}

// Words 6 and 7 guard the totals from word 40.
Step lock_by_block(Dice& dice) {
    const bool in_turn = dice.one_in(2);
    return {.forms = {spell("{\nif (t == $0) {\n$1\n}\n__syncthreads();\nif (t < 16) common[40 + t] += @v;\n"
                            "__threadfence();\n__syncthreads();\nif (t == $0) $2\n}",
                            {dice.pick({"0", "threads - 1"}),
                             in_turn ? "const unsigned ticket = atomicAdd(&common[6], 1);\n"
                                       "while (atomicAdd(&common[7], 0) != ticket) WAITING;\n__threadfence();"
                                     : "acquire(common + 6);",
                             in_turn ? "{\n__threadfence();\natomicAdd(&common[7], 1);\n}" : "release(common + 6);"})},
            .needs = Together::block};
}

Step read_board() {
    return {.forms = {"{\n__syncthreads();\na += board[1] + 3 * board[2] + 5 * board[5] + board[8 + lane];\n}"},
            .needs = Together::block};
}

Step poll(Dice& dice, const std::string& memory, unsigned number, Launch& launch) {
    const bool is_global = memory == "common";
    const unsigned first = first_box + number * launch.threads() * (is_global ? launch.blocks() : 1);
    const std::string opening = "{\nunsigned *boxes = " + memory + " + " + std::to_string(first) +
                                (is_global ? " + block * threads;\n" : ";\n");
    const Words posts{"((volatile unsigned *)boxes)[t] = (a + @v) | 1;", "atomicExch(&boxes[t], (a ^ @v) | 1);"};
    const Words waits{"a += await(boxes + $1);",
                      "{\nunsigned r;\nwhile ((r = atomicOr(&boxes[$1], 0)) == 0) WAITING;\n@u\n}",
                      "{\nconst volatile unsigned *box = boxes + $1;\nwhile (!*box) WAITING;\nb ^= *box;\n}"};
    // Who waits, and for whom.
    static const std::vector<Words> chains{{"t + 32 < threads", "t + 32"},
                                           {"t != threads - 1", "threads - 1"},
                                           {"t % 4 != 3 && t + 1 < threads", "t + 1"},
                                           {"lane == 0 && t + 33 < threads", "t + 33"},
                                           {"t > 2", "t / 3"}};
    Words chain = chains[dice.below(chains.size())];
    if (is_global && launch.blocks() == 2 && !dice.one_in(4)) {
        launch.needs_all_blocks_resident = true;
        chain = {dice.pick({"block == 0", "block == 0 && t == 0"}), "threads + t"};
    } else if (dice.one_in(5)) {
        return {{opening + "atomicAdd(boxes, 1);\nwhile (atomicAdd(boxes, 0) < threads) WAITING;\n}"}};
    } else if (dice.one_in(5)) {
        return {{opening + "const volatile unsigned *box = boxes + min(t + 32, threads - 1);\n" +
                 "if (t - lane + 32 < threads) {\nwhile (!__all_sync(0xffffffffu, *box)) WAITING;\na += *box;\n}\n" +
                 dice.pick(posts) + "\n}"}};
    }
    Step step;
    for (const std::string& wait : waits) {
        const std::string post = dice.pick(posts);
        step.forms.push_back(spell("$2if ($0) " + wait + "\n$3\n}", {chain[0], chain[1], opening, post}));
    }
    return step;
}

}  // namespace random_kernels
