#include <fmt/core.h>

#include "dice.hpp"
#include "kernel.hpp"

namespace random_kernels {
namespace {

const char* const opening = R"( {
    constexpr int threads = 24;
    __shared__ unsigned cells[threads], own[threads];
    const unsigned t = threadIdx.x;
    in += (blockIdx.x * threads + t) * words, out += (blockIdx.x * threads + t) * words;
    unsigned u = in[0], log = 0, list[4] = {t, in[1]};
    int i = in[2];
    unsigned short h = in[3];
    signed char c = in[1] >> 3;
    unsigned long long w = (unsigned long long)in[3] << 20;
    bool b = t % 3;
    float f = (int)in[1] / 64.0f;
    double d = t - 7.5;
    State s = {in[2], {(short)u, {1, 2, 3}}, 0.5f, -(long long)t, t, 0};
    cells[t] = own[t] = u;
    __syncthreads();
)";

const char* const closing =
    R"(    out[0] ^= u + 3 * log + 5 * list[0] + 7 * list[1] + 11 * list[2] + 13 * list[3] + own[t];
    out[1] ^= i + 3u * h + 5u * c + 7u * b + (unsigned)(w ^ w >> 32);
    out[2] ^= whole(f) + 3u * whole(d) + 5u * whole(s.real);
    out[3] ^= s.word + 3u * s.inner.low + s[0] + 5 * s[1] + 7 * s[2] + (unsigned)s.wide + 11u * s.field + 13u * s.small;
}
)";

class Generator {
public:
    explicit Generator(unsigned seed) : dice_(seed), has_barriers_(dice_.one_in(2)) {}

    std::string body() { return statements(4 + below(5), {3, has_barriers_, false, false}); }

private:
    struct Context {
        int depth;
        /// Whether all threads that have not returned get here together.
        bool is_together;
        bool in_loop;
        bool loop_has_barriers;
    };

    unsigned below(std::size_t limit) { return dice_.below(limit); }

    /// One of the forms, with a fresh part for each `@` and letter.
    std::string fill(const Words& forms, int depth) {
        return Dice::fill(dice_.pick(forms), '@', [&](char kind) { return part(kind, depth - 1); });
    }

    /// i: any integer; u: an unsigned one, which may wrap; r: a real; p: a place; q: an unsigned place; k: a small
    /// number.
    std::string part(char kind, int depth) {
        switch (kind) {
        case 'i': return integer(depth);
        case 'u': return fill({"(unsigned)@i", "(unsigned)@i", "(unsigned long long)@i"}, depth + 1);
        case 'r': return real(depth);
        case 'p':
            return fill(
                {"i", "h", "c", "w", "b", "s.inner.low", "s.inner.bytes[@u % 3]", "s.wide", "s.field", "s.small", "@q"},
                2);
        case 'q': return fill({"u", "s.word", "list[@u % 4]", "own[t]", "out[@u % 4]"}, 2);
        default: return std::to_string(1 + below(7));
        }
    }

    /// Unlike nvcc, g++ does not promote an unsigned bit-field to int in `?:`, hence the plus.
    std::string integer(int depth) {
        if (depth <= 0)
            return fill({"u",
                         "i",
                         "h",
                         "c",
                         "w",
                         "b",
                         "t",
                         "n",
                         "@k",
                         "-@k",
                         "s.word",
                         "s.inner.low",
                         "s.wide",
                         "(+s.field)",
                         "s.small",
                         "list[t % 4]",
                         "in[@k % 4]",
                         "own[t]",
                         "0x80000000u",
                         "'a'",
                         "sizeof(Inner)",
                         "(list - (list + t % 4))"},
                        0);
        return fill({"(@u + @i)",
                     "(@u - @i)",
                     "(@u * @i)",
                     "(@i & @i)",
                     "(@i | @i)",
                     "(@i ^ @i)",
                     "(~@i)",
                     "(!@i)",
                     "(-@u)",
                     "(@i / (@i % 13 * 2 | 2))",
                     "(@i % (@u % 50 + 1))",
                     "(@i >> (@i & 31))",
                     "(@u << (@i & 31))",
                     "(@i < @i)",
                     "(@i >= @i)",
                     "(@i == @i)",
                     "(@r < @r)",
                     "(@i && @i)",
                     "(@i || @r)",
                     "(@i ? @i : @i)",
                     "((signed char)@i + (unsigned short)@i)",
                     "((short)@i * (unsigned char)@i)",
                     "((int)@i)",
                     "((long long)@i)",
                     "((bool)@r)",
                     "whole(@r)",
                     "pick<int>(@i, @i)",
                     "pick(u, s.word)",
                     "by_value(s, @i)",
                     "s[@i]",
                     "([&](int x) { return x ^ @i; })(@i)"},
                    depth);
    }

    /// Only a product by a power of two is the same whether or not it is fused with a sum.
    std::string real(int depth) {
        if (depth <= 0) return fill({"f", "d", "s.real", "1.25f", "0.1", "(float)c"}, 0);
        return fill({"(@r + @r)", "(@r - @i)", "(@r * 0.5f)", "(@r / (fabs(@r) + 1))", "(- @r)", "((float)@i)",
                     "((double)@i)", "((float)@r)", "(@i ? @r : @r)", "floor(@r)"},
                    depth);
    }

    std::string simple() {
        return fill({"@p = @i;",
                     "@p ^= @i;",
                     "@q += @i;",
                     "@q *= @i;",
                     "h -= (short)@i;",
                     "c >>= @i & 7;",
                     "w -= @i;",
                     "h++, --u;",
                     "s.field++;",
                     "f = @r;",
                     "d += @r;",
                     "s.real -= @r;",
                     "mix(@q, @i);",
                     "mix(s.inner.low, @i);",
                     "{ unsigned &r = @i ? @q : @q; r += @i; }",
                     "{ unsigned *p = @i ? &own[t] : @i ? out : list + 1; *p ^= @i; }",
                     "list[s.next() % 4] = s.next();",
                     "s.add(u).add(s.word >> 3);",
                     "{ State copy = s; copy.inner.low = @i; if (@i) s = copy; else s.inner = copy.inner; }",
                     "u += Guard(log, h).odd() && Guard(log, i).odd();",
                     "h = @i ? Guard(log, c).mark : 3;",
                     "{ auto add = [=, &u](unsigned x) mutable { u += x + h++; }; add(@i); add(@i); }",
                     "for (unsigned &x : list) x += @i;"},
                    4);
    }

    std::string statements(unsigned count, const Context& context) {
        std::string out;
        while (count-- > 0)
            out += std::string(4 * static_cast<std::size_t>(4 - context.depth), ' ') + statement(context) + "\n";
        return out;
    }

    std::string block(Context context, bool is_together) {
        --context.depth;
        context.is_together = context.is_together && is_together;
        const std::string guard = below(5) == 0 ? fill({" Guard guard(log, @i);"}, 2) : "";
        return "{" + guard + "\n" + statements(1 + below(3), context) + "}";
    }

    std::string loop(Context context, bool is_together) {
        const std::string counter = "k" + std::to_string(context.depth);
        const std::string bound =
            fill(is_together ? Words{"n", "@k % 3 + 1", "blockIdx.x + 1"} : Words{"t % 4", "(in[@k % 4] & 3)"}, 1);
        context.in_loop = true;
        context.loop_has_barriers = context.is_together && is_together;
        const std::string inside = block(context, is_together);
        switch (below(3)) {
        case 0: return fmt::format("{{ unsigned {0} = 0; while ({0}++ < {1}) {2} }}", counter, bound, inside);
        case 1: return fmt::format("{{ unsigned {0} = 0; do {2} while (++{0} < {1}); }}", counter, bound, inside);
        default: return fmt::format("for (unsigned {0} = 0; {0} < {1}; {0}++) {2}", counter, bound, inside);
        }
    }

    std::string statement(const Context& context) {
        const unsigned kind = below(context.depth > 0 ? 16 : 9);
        if (kind < 3 && context.is_together) {
            return fill({"u ^= pass_on(cells, @i, @k);",
                         "cells[t] = @i; __syncthreads(); i = cells[(t + @k) % threads]; __syncthreads();",
                         "h += __syncthreads_count(@i & 1);"},
                        3);
        }
        if (kind == 3 && context.in_loop) {
            const std::string condition =
                fill(context.loop_has_barriers ? Words{"blockIdx.x == @k % 2", "n > @k"} : Words{"@i & 1"}, 3);
            if (context.is_together || !context.loop_has_barriers)
                return "if (" + condition + (below(2) == 0 ? ") break;" : ") continue;");
        }
        if (kind == 4 && below(3) == 0) return fill({"if (@u % 8 == 3) { out[0] = u + log; return; }"}, 3);
        if (kind < 9) return simple();
        const bool is_together = below(2) == 0;
        if (kind >= 13) return loop(context, is_together);
        std::string out = fill(is_together ? Words{"n > @k", "blockIdx.x % 2"} : Words{"@i", "@i & 1", "@r > @r"}, 3);
        if (kind == 12) {
            // A break in here would leave the switch, and a continue could pass the loop's barriers.
            const Context inside{context.depth, context.is_together, false, false};
            out = fill({is_together ? "switch (n + blockIdx.x) {" : "switch (@u % 6) {"}, 3);
            for (const char* label : {"case 1: ", "default: ", "case 3: ", "case 4: "}) {
                out += label + block(inside, is_together);
                out += below(3) != 0 ? " break; " : " ";
            }
            return out + "}";
        }
        out = "if (" + out + ") " + block(context, is_together);
        return kind == 11 ? out + " else " + block(context, is_together) : out;
    }

    Dice dice_;
    bool has_barriers_;
};

}  // namespace

Kernel language_kernel(unsigned seed) {
    return {fmt::format("__global__ void k{}{}{}{}{}", seed, parameters, opening, Generator(seed).body(), closing),
            {.grid = {2, 1, 1}, .block = {24, 1, 1}}};
}

}  // namespace random_kernels
