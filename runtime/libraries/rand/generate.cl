// cuRAND's host API deals its numbers out of many subsequences in a fixed order, which these kernels keep.
// DOUBLES selects the type of the results.
#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
#else
typedef float Real;
#endif

enum { BITS, UNIFORM, NORMAL, LOG_NORMAL };
// The random words behind one number.
#define WORDS (DOUBLES ? 2 : 1)

Real unit(const uint* words) {
#if DOUBLES
    return (words[0] ^ (ulong)words[1] << 21) * 0x1p-53 + 0x1p-54;
#else
    return words[0] * 0x1p-32f + 0x1p-33f;
#endif
}

// Stores one of the two numbers that 2 * WORDS words give.
void store(__global Real* out, const uint* words, int second, int distribution, Real mean, Real deviation) {
    if (distribution == BITS) {
        *(__global uint*)out = words[second];
    } else if (distribution == UNIFORM) {
        *out = unit(words + second * WORDS);
    } else {
#if DOUBLES
        Real turns = 2 * unit(words + WORDS), side = second ? cospi(turns) : sinpi(turns);
#else
        Real angle = fma((float)words[1], 0x1p-32f * 6.2831855f, 0x1p-33f * 6.2831855f);
        Real side = second ? cos(angle) : sin(angle);
#endif
        Real normal = fma(deviation, sqrt(-2 * log(unit(words))) * side, mean);
        *out = distribution == NORMAL ? normal : exp(normal);
    }
}

// One work-item for each state of six words. A draw is one number, or a pair of normal ones.
__kernel void xorwow(__global Real* out, ulong out_offset, ulong count, int distribution, Real mean, Real deviation,
                     ulong position, __global uint* states) {
    uint lanes = get_global_size(0), numbers = distribution >= NORMAL ? 2 : 1, v[6], words[2 * WORDS];
    __global uint* state = states + (position + get_global_id(0)) % lanes * 6;
    for (int i = 0; i < 6; i++) v[i] = state[i];
    for (ulong at = get_global_id(0) * numbers; at < count; at += lanes * numbers) {
        for (uint i = 0; i < numbers * WORDS; i++) {
            uint oldest = v[0] ^ v[0] >> 2;
            v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
            v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
            v[5] += 362437;
            words[i] = v[4] + v[5];
        }
        for (uint i = 0; i < numbers; i++) store(out + out_offset + at + i, words, i, distribution, mean, deviation);
    }
    for (int i = 0; i < 6; i++) state[i] = v[i];
}

// Each four numbers come from one of 65,536 subsequences in turn, which has a work-item. `blocks` counts what each
// has used since the generator was seeded, at position `start`.
__kernel void philox(__global Real* out, ulong out_offset, ulong count, int distribution, Real mean, Real deviation,
                     ulong position, __global ulong* blocks, ulong seed, ulong start) {
    for (ulong four = position / 4 + get_global_id(0); 4 * four < position + count; four += 65536) {
        uint lane = four & 0xffff, words[4 * WORDS];
        for (int part = 0; part < WORDS; part++) {
            ulong counter = (start / 4 + 0xffff - lane) / 65536 + blocks[lane] + part;
            uint4 block = (uint4)((uint)counter, (uint)(counter >> 32), lane, 0);
            uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
            for (int i = 0; i < 10; i++) {
                block = (uint4)(mul_hi(0xcd9e8d57u, block.z) ^ block.y ^ key.x, 0xcd9e8d57u * block.z,
                                mul_hi(0xd2511f53u, block.x) ^ block.w ^ key.y, 0xd2511f53u * block.x);
                key += (uint2)(0x9e3779b9u, 0xbb67ae85u);
            }
            vstore4(block, part, words);
        }
        for (int i = 0; i < 4; i++) {
            ulong at = 4 * four + i - position;
            const uint* pair = words + i / 2 * 2 * WORDS;
            if (at < count) store(out + out_offset + at, pair, i % 2, distribution, mean, deviation);
        }
        if (4 * four + 4 <= position + count) blocks[lane] += WORDS;
    }
}
