// The integer and memory routines that LLVM's Hexagon back end calls. The processor has no divide instruction.
#include <stddef.h>
#include <stdint.h>

namespace cu2cl::dsp {

uint32_t quotient(uint32_t a, uint32_t b) asm("__hexagon_udivsi3");
uint32_t remainder(uint32_t a, uint32_t b) asm("__hexagon_umodsi3");
uint64_t quotient(uint64_t a, uint64_t b) asm("__hexagon_udivdi3");
uint64_t remainder(uint64_t a, uint64_t b) asm("__hexagon_umoddi3");
int32_t quotient(int32_t a, int32_t b) asm("__hexagon_divsi3");
int32_t remainder(int32_t a, int32_t b) asm("__hexagon_modsi3");
int64_t quotient(int64_t a, int64_t b) asm("__hexagon_divdi3");
int64_t remainder(int64_t a, int64_t b) asm("__hexagon_moddi3");

void* copy(void* to, const void* from, size_t bytes) asm("memcpy");
void* copy_aligned(void* to, const void* from,
                   size_t bytes) asm("__hexagon_memcpy_likely_aligned_min32bytes_mult8bytes");
void* move(void* to, const void* from, size_t bytes) asm("memmove");
void* fill(void* to, int value, size_t bytes) asm("memset");

namespace {

template <class Unsigned>
struct Division {
    Unsigned quotient;
    Unsigned remainder;
};

// Division by zero is undefined but must not trap.
template <class Unsigned>
Division<Unsigned> divide(Unsigned dividend, Unsigned divisor) {
    if (divisor == 0) return {~Unsigned{0}, dividend};
    if (divisor > dividend) return {0, dividend};
    if ((divisor & (divisor - 1)) == 0) return {dividend >> __builtin_ctzg(divisor), dividend & (divisor - 1)};
    const int shift = __builtin_clzg(divisor) - __builtin_clzg(dividend);
    divisor <<= shift;
    Unsigned result = 0;
    for (int step = 0; step <= shift; ++step) {
        const bool fits = dividend >= divisor;
        dividend -= fits ? divisor : 0;
        result = result << 1 | fits;
        divisor >>= 1;
    }
    return {result, dividend};
}

template <class Unsigned, class Signed>
Division<Signed> divide_signed(Signed a, Signed b) {
    const auto negate_if = [](bool negative, Unsigned value) { return negative ? 0 - value : value; };
    const Division<Unsigned> magnitudes = divide(negate_if(a < 0, a), negate_if(b < 0, b));
    return {static_cast<Signed>(negate_if((a < 0) != (b < 0), magnitudes.quotient)),
            static_cast<Signed>(negate_if(a < 0, magnitudes.remainder))};
}

using Word = uint32_t __attribute__((may_alias));

bool is_word_aligned(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer) % sizeof(Word) == 0; }

}  // namespace

uint32_t quotient(uint32_t a, uint32_t b) { return divide(a, b).quotient; }
uint32_t remainder(uint32_t a, uint32_t b) { return divide(a, b).remainder; }
uint64_t quotient(uint64_t a, uint64_t b) { return divide(a, b).quotient; }
uint64_t remainder(uint64_t a, uint64_t b) { return divide(a, b).remainder; }
int32_t quotient(int32_t a, int32_t b) { return divide_signed<uint32_t>(a, b).quotient; }
int32_t remainder(int32_t a, int32_t b) { return divide_signed<uint32_t>(a, b).remainder; }
int64_t quotient(int64_t a, int64_t b) { return divide_signed<uint64_t>(a, b).quotient; }
int64_t remainder(int64_t a, int64_t b) { return divide_signed<uint64_t>(a, b).remainder; }

void* copy(void* to, const void* from, size_t bytes) {
    size_t done = 0;
    if (is_word_aligned(to) && is_word_aligned(from)) {
        for (; bytes - done >= sizeof(Word); done += sizeof(Word)) {
            static_cast<Word*>(to)[done / sizeof(Word)] = static_cast<const Word*>(from)[done / sizeof(Word)];
        }
    }
    for (; done < bytes; ++done) static_cast<char*>(to)[done] = static_cast<const char*>(from)[done];
    return to;
}

void* copy_aligned(void* to, const void* from, size_t bytes) { return copy(to, from, bytes); }

void* move(void* to, const void* from, size_t bytes) {
    if (to < from) return copy(to, from, bytes);
    while (bytes-- > 0) static_cast<char*>(to)[bytes] = static_cast<const char*>(from)[bytes];
    return to;
}

void* fill(void* to, int value, size_t bytes) {
    size_t done = 0;
    if (is_word_aligned(to)) {
        for (; bytes - done >= sizeof(Word); done += sizeof(Word)) {
            static_cast<Word*>(to)[done / sizeof(Word)] = static_cast<uint8_t>(value) * 0x01010101U;
        }
    }
    for (; done < bytes; ++done) static_cast<char*>(to)[done] = static_cast<char>(value);
    return to;
}

}  // namespace cu2cl::dsp
