#include "plan.hpp"

#include <algorithm>

#include "steps.hpp"

namespace random_kernels {
namespace {

Launch choose_launch(Dice& dice, bool is_small) {
    Launch launch;
    launch.grid = {dice.pick_number({1, 2, 2, 3}), dice.one_in(8) ? 2U : 1U, 1};
    switch (dice.below(10)) {
    case 0: launch.block = {1 + dice.below(130), 1, 1}; break;
    case 1: launch.block = {1 + dice.below(48), 2 + dice.below(2), 1}; break;
    case 2: launch.block = {1 + dice.below(9), 1 + dice.below(5), 2 + dice.below(2)}; break;
    case 3: launch.block = {dice.pick_number({8, 16, 32, 48}), dice.pick_number({2, 4}), 1}; break;
    case 4: launch.block = {dice.pick_number({4, 8}), 4, dice.pick_number({2, 4})}; break;
    case 5: launch.block = {is_small ? 40 : dice.pick_number({33, 63, 200, 256, 256, 1000, 1024}), 1, 1}; break;
    default: launch.block = {32 * (1 + dice.below(4)), 1, 1};
    }
    return launch;
}

class Planner {
public:
    explicit Planner(Dice& dice) : dice_(dice) {
        plan_.together = static_cast<Together>(dice.pick_number({0, 0, 1, 2, 2, 3, 3, 3, 3, 3}));
        plan_.has_gotos = dice.one_in(4);
        has_barriers_ = dice.one_in(2);
        has_warps_ = plan_.together != Together::block || !dice.one_in(3);
        has_exits_ = dice.one_in(3);
        has_locks_ = dice.one_in(6);
        polls_left_ = dice.one_in(5) ? most_polls : 0;
        plan_.launch = choose_launch(dice, has_locks_ || polls_left_ > 0);
        has_board_ = (has_locks_ || polls_left_ > 0) && !dice.one_in(3);
        if (has_board_) plan_.board_words = first_box + most_polls * plan_.launch.threads();
    }

    Plan make() && {
        Context context;
        context.group.whole_span = plan_.launch.threads() % 32 == 0 ? 32 : 0;
        context.may_leave = has_exits_;
        context.agreed = {"n", "blockIdx.x", "in[1]", "blockDim.x"};
        plan_.steps = steps(context, 2 + dice_.below(4));
        if (has_board_ && has_locks_) plan_.steps.push_back(read_board());
        return std::move(plan_);
    }

private:
    struct Context {
        Group group;
        Together together = Together::block;
        /// Values that are the same in the whole group.
        Words agreed;
        int depth = 0;
        bool may_leave = false;
        bool may_jump = false;
    };

    std::string fresh(char letter) { return letter + std::to_string(++names_); }
    std::string small() { return std::to_string(dice_.below(3)); }
    std::string memory() { return has_board_ && !dice_.one_in(3) ? "board" : "common"; }
    bool allows(Together together) const { return together <= plan_.together; }

    Steps steps(Context& context, unsigned count) {
        Steps out;
        while (count > 0) count -= add(out, context) ? 1 : 0;
        return out;
    }

    /// Gives the step a further part.
    void nest(Step& step, Context inside, Context& outside) {
        ++inside.depth;
        const unsigned exits = exits_;
        const Steps& part = step.parts.emplace_back(steps(inside, 1 + dice_.below(inside.depth > 1 ? 2 : 3)));
        for (const Step& child : part) {
            step.needs = std::min(step.needs, child.needs);
            step.jumps = step.jumps || child.jumps;
        }
        if (exits_ != exits) outside.group.lose_lanes();
    }

    /// Returns false, and adds nothing, if the step that the dice chose cannot stand here.
    bool add(Steps& out, Context& context) {
        const bool is_block = context.together == Together::block;
        const bool may_nest = context.depth < 3 && !dice_.one_in(4 - context.depth);
        const bool may_part = may_nest && has_warps_;
        const auto push = [&](bool is_possible, auto make) {
            if (is_possible) out.push_back(make());
            return is_possible;
        };
        const auto knowing_lanes = [&] {
            if (!context.group.knows_lanes) out.push_back(roll_call(context.group));
            context.group.knows_lanes = true;
            return context.group;
        };
        switch (dice_.below(24)) {
        case 0:
        case 1:
        case 2: return push(has_warps_, [&] { return shuffle(dice_, knowing_lanes(), allows(Together::nobody)); });
        case 3:
        case 4: return push(has_warps_, [&] { return vote(dice_, context.group); });
        case 5: return push(has_warps_, [&] { return exchange_in_warp(dice_, knowing_lanes()); });
        case 6:
        case 7: return push(is_block && has_barriers_, [&] { return barrier(dice_); });
        case 8: return push(dice_.one_in(4), [] { return Step{{"@p += @v;"}}; });
        case 9:
        case 10: return push(may_nest, [&] { return loop(context); });
        case 11: return push(may_nest, [&] { return branch(context); });
        case 12: return push(may_nest && (has_warps_ || (is_block && has_barriers_)), [&] { return agree(context); });
        case 13:
        case 14: return push(may_part && allows(Together::lanes), [&] { return split(context); });
        case 15: return push(may_part && allows(Together::lanes) && dice_.one_in(2), [&] { return dwindle(context); });
        case 16: return push(context.may_jump, [&] { return jump(context); });
        case 17: return push(context.may_leave, [&] { return leave(context); });
        case 18: return push(may_part && context.may_leave && allows(Together::nobody), [&] { return part(context); });
        case 19: return push(has_locks_, [&] { return lock_by_threads(dice_, memory()); });
        case 20: return push(has_locks_ && has_warps_, [&] { return lock_by_group(dice_, context.group, memory()); });
        default:
            // These count on every thread of every block, once.
            if (context.depth > 0 || exits_ > 0) return false;
            if (has_locks_ && has_barriers_ && !has_block_lock_ && dice_.one_in(4)) {
                has_block_lock_ = true;
                return push(true, [&] { return lock_by_block(dice_); });
            }
            return push(polls_left_ > 0, [&] { return poll(dice_, memory(), --polls_left_, plan_.launch); });
        }
    }

    /// A value on which the whole group agrees. It may be one on which the block does not.
    std::string agreed(Context& context) {
        if (allows(Together::warp) && dice_.one_in(3)) {
            context.together = std::max(context.together, Together::warp);
            return dice_.pick({"warp", "(t >> 5)", "in[warp]"});
        }
        return dice_.one_in(2) ? context.agreed.back() : dice_.pick(context.agreed);
    }

    std::string agreed_condition(Context& context) {
        return spell(dice_.pick({"$0 % 3 != $1", "$0 % 3 != $1", "$0 % 2", "$0 % 4 > $1"}), {agreed(context), small()});
    }

    Step branch(Context& context) {
        Context inside = context;
        const bool is_switch = dice_.one_in(4);
        const std::string condition = is_switch ? agreed(inside) : agreed_condition(inside);
        // A jump for some warps alone would pass the barriers in the rest of the loop.
        inside.may_jump = context.may_jump && !is_switch && inside.together == context.together;
        Step step;
        nest(step, inside, context);
        if (!is_switch && dice_.one_in(2)) {
            const char* const with_goto = "{\nif (!($0)) goto past@#;\n{\n@0}\npast@#:;\n}";
            return with_forms(step, {"if ($0) {\n@0}", plan_.has_gotos ? with_goto : "if ($0) {\n@0}"}, {condition});
        }
        if (is_switch) inside.group = context.group;
        nest(step, inside, context);
        if (is_switch) {
            return with_forms(step,
                              {"switch ($0 % 4) {\ncase 1: {\n@0}\ndefault: {\n@1}\nbreak;\ncase 2:\n@p ^= @v;\n}",
                               "{\nif ($0 % 4 == 1) {\n@0}\nif ($0 % 4 != 2) {\n@1}\n}"},
                              {condition});
        }
        return with_forms(step, {"if ($0) {\n@0} else {\n@1}", "if (!($0)) {\n@1} else {\n@0}"}, {condition});
    }

    /// The context of a loop's body, which must allow for the lanes that earlier rounds have lost.
    Context round_of(const Context& context, const std::string& counter) {
        Context inside = context;
        inside.may_jump = true;
        inside.may_leave = context.may_leave && dice_.one_in(2);
        if (inside.may_leave) inside.group.lose_lanes();
        inside.agreed.push_back(counter);
        return inside;
    }

    Step loop(Context& context) {
        const std::string counter = fresh('k');
        Context entered = context;
        const std::string count = dice_.one_in(3)
                                      ? dice_.pick({"2", "3", "n"})
                                      : spell(dice_.one_in(5) ? "($0 % 4)" : "($0 % 3 + 1)", {agreed(entered)});
        Step step{.forms = {}, .declares = {counter}};
        nest(step, round_of(entered, counter), context);
        Words forms{"for (unsigned $0 = 0; $0 < $1; $0++) {\n@L}", "for (unsigned $0 = 0; $0 < $1; $0++) {\n@L}",
                    "{\nunsigned $0 = ~0u;\nwhile (++$0 < $1) {\n@L}\n}",
                    "if ($1 > 0) {\nunsigned $0 = 0;\ndo {\n@L} while (++$0 != $1);\n}",
                    "for (int left = $1;; left--) {\nif (left == 0) break;\nconst unsigned $0 = $1 - left;\n@L}"};
        if (plan_.has_gotos) {
            forms.insert(
                forms.end(), 4,
                "{\nunsigned $0 = 0;\nagain@#:\nif ($0 < $1) {\n{\n@G}\nnext@#:\n$0++;\ngoto again@#;\n}\nend@#:;\n}");
        }
        if (allows(Together::nobody) && step.needs == Together::nobody) {
            // The lanes meet from different rounds.
            forms.insert(forms.end(), 3,
                         "for (unsigned skew = @v % 3, $0 = -skew; $0 != $1; $0++) {\nif ((int)$0 < 0) {\n@p ^= skew;\n"
                         "continue;\n}\n@L}");
        }
        step.jumps = false;
        return with_forms(step, forms, {counter, count});
    }

    Step jump(const Context& context) {
        const std::string condition = spell("$0 % 3 == $1", {dice_.pick(context.agreed), small()});
        return {.forms = {"if (" + condition + dice_.pick({") @B", ") @C"})}, .jumps = true};
    }

    /// Control flow that depends on the result of a meeting.
    Step agree(Context& context) {
        const std::string name = fresh('k');
        Context inside = context;
        Step step{.forms = {}, .declares = {name}};
        const bool is_block = has_barriers_ && context.together == Together::block && (!has_warps_ || dice_.one_in(2));
        if (is_block) step.needs = Together::block;
        if (!is_block) inside.together = std::max(inside.together, Together::warp);
        if (dice_.one_in(2)) {
            nest(step, round_of(inside, name), context);
            step.jumps = false;
            const std::string any = is_block
                                        ? dice_.pick({"__syncthreads_or(", "__syncthreads_count("})
                                        : dice_.pick({"__any_sync(", "__ballot_sync("}) + context.group.mask + ", ";
            return with_forms(step,
                              {"for (unsigned $0 = 0; $1$0 < @v % 3); $0++) {\n@L}",
                               "for (unsigned $0 = 0;; $0++) {\nif (!$1$0 < @v % 3)) break;\n@L}"},
                              {name, any});
        }
        inside.agreed.push_back(name);
        inside.may_jump = context.may_jump && inside.together == context.together;
        nest(step, inside, context);
        const std::string value =
            is_block ? "__syncthreads_count(@c)" : dice_.pick({"__ballot_sync($1, @c)", "__reduce_xor_sync($1, @v)"});
        return with_forms(step, {"{\nconst unsigned $0 = " + value + ";\nif ($0 % 4 != 1) {\n@0}\n}"},
                          {name, context.group.mask});
    }

    Context subgroup(const Context& context, const Step& step) {
        Context inside = context;
        inside.together = Together::lanes;
        inside.group.mask = step.declares[0];
        inside.group.lanes = step.declares[1];
        inside.group.whole_span = 0;
        inside.may_jump = false;
        inside.agreed.push_back(inside.group.mask);
        return inside;
    }

    /// The group parts into groups with masks of their own.
    Step split(Context& context) {
        Step step{.forms = {}, .declares = {fresh('m'), fresh('h')}};
        Context inside = subgroup(context, step);
        const Words names{step.declares[0], step.declares[1], context.group.mask, context.group.lanes};
        const auto with_mask = [](const std::string& mask, const char* part) {
            return "{\nconst unsigned $0 = " + mask + ";\nunsigned $1 = $3 & $0;\n" + part + "}";
        };
        const unsigned kind = dice_.below(5);
        if (kind < 2) {
            // All stay in one place.
            const unsigned width = dice_.pick_number({2, 4, 8, 16});
            if (kind == 0) inside.group.whole_span = std::min(width, context.group.whole_span);
            nest(step, inside, context);
            const std::string tile =
                "$2 & " + std::to_string((1U << width) - 1) + "u << (lane & " + std::to_string(32 - width) + ")";
            return with_forms(step, {with_mask(kind == 0 ? tile : "__match_any_sync($2, @v % 3)", "@0")}, names);
        }
        std::string opening = "{\nconst bool in@# = @c;\nconst unsigned voted = __ballot_sync($2, in@#);\n";
        std::string condition = "in@#";
        std::string lanes = "voted";
        if (kind > 2) {
            static const std::vector<Words> fixed{{"lane < 16", "0xffffu"},       {"lane & 1", "0xaaaaaaaau"},
                                                  {"t % 32 >= 5", "0xffffffe0u"}, {"lane == 0", "1u"},
                                                  {"t % 4 != 3", "0x77777777u"},  {"lane < n", "((1u << n) - 1)"}};
            const Words& chosen = fixed[dice_.below(fixed.size())];
            opening = "{\n", condition = chosen[0], lanes = chosen[1];
        }
        nest(step, inside, context);
        const std::string first = with_mask("$2 & " + lanes, "@0");
        if (dice_.one_in(2)) return with_forms(step, {opening + "if (" + condition + ") " + first + "\n}"}, names);
        nest(step, inside, context);
        const std::string second = with_mask("$2 & ~" + lanes, "@1");
        return with_forms(
            step,
            {opening + "if (" + condition + ") " + first + " else " + second + "\n}",
             opening + "if (!(" + condition + ")) " + second + "\nif (" + condition + ") " + first + "\n}"},
            names);
    }

    /// A loop that each lane leaves when it likes, with a mask of those that stay.
    Step dwindle(Context& context) {
        Step step{.forms = {}, .declares = {fresh('m'), fresh('h'), fresh('k')}};
        Context inside = round_of(subgroup(context, step), step.declares[2]);
        inside.may_jump = false;
        inside.group.knows_lanes = true;
        nest(step, inside, context);
        return with_forms(step,
                          {"for (unsigned $2 = 0, $0 = $3;; $2++) {\nconst bool stays = $2 < @v % 4;\n"
                           "$0 = __ballot_sync($0, stays);\nif (!stays) break;\nunsigned $1 = $0;\n@0}",
                           "{\nconst unsigned rounds = @v % 4;\nunsigned $2 = 0, $0 = __ballot_sync($3, rounds > 0);\n"
                           "while ($2 < rounds) {\nunsigned $1 = $0;\n@0$0 = __ballot_sync($0, ++$2 < rounds);\n}\n}"},
                          {step.declares[0], step.declares[1], step.declares[2], context.group.mask});
    }

    Step leave(Context& context) {
        ++exits_;
        if (dice_.one_in(4)) {
            // Whole warps leave, so the others still know their lanes.
            return {{"if (" + dice_.pick({"warp == 1", "t >= 64", "blockIdx.x == 1", "t < 32 && n < 4"}) + ") @R"}};
        }
        context.group.lose_lanes();
        return {{"if (t >= 9 * n) @R", "if (@v % 8 == 3) @R", "if (t % 32 == 0) @R", "if (@c && @l) @R",
                 "for (unsigned j = 0; j < t % 3; j++) {\nif (@v % 8 == j) @R\n}"}};
    }

    /// Some lanes meet the others on their way out.
    Step part(Context& context) {
        Context inside = context;
        inside.together = Together::lanes;
        inside.may_jump = false;
        Step step{{"{\nif (@l) {\n@0@R\n}\n@0}"}};
        nest(step, inside, context);
        ++exits_;
        context.group.lose_lanes();
        return step;
    }

    static Step with_forms(Step step, const Words& forms, const Words& words) {
        step.forms = spell(forms, words);
        return step;
    }

    Dice& dice_;
    Plan plan_;
    bool has_barriers_, has_warps_, has_exits_, has_locks_, has_board_;
    bool has_block_lock_ = false;
    unsigned polls_left_;
    unsigned exits_ = 0;
    unsigned names_ = 0;
};

}  // namespace

Plan make_plan(Dice& dice) { return Planner(dice).make(); }

}  // namespace random_kernels
