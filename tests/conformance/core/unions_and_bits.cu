// Unions, bit-fields, packed and over-aligned structs, memcpy, memset and casts between pointer types.
#include <cstddef>
#include <cstdint>
#include "support.h"

union Word {
    float f;
    uint32_t u;
    unsigned char bytes[4];
    struct { short low, high; } halves;
    uchar4 pixel;
};

struct Tagged {
    char kind;
    union {
        double real;
        int2 pair;
    };
};

struct Flags {
    unsigned red : 5, green : 6, blue : 5;
    int delta : 4;
    bool on : 1;
    unsigned : 0;
    unsigned long long stamp : 40;
    unsigned char tail;
};

#pragma pack(push, 1)
struct Packet {
    char kind;
    int length;
    short check;
};
#pragma pack(pop)

struct __align__(16) Aligned { float a, b, c; };

__global__ void pun(const int *in, Word *words, Tagged *tagged, Word seed, long long *out) {
    __shared__ union { int whole[16]; unsigned char parts[64]; } mixed;
    int t = threadIdx.x, v = in[t];
    Word w = {v * 0.375f};
    w.bytes[0] ^= seed.bytes[t % 4];
    w.halves.high += 128;
    words[t].u = w.u;
    words[t].pixel.y = t;
    mixed.whole[t] = v * 0x01030507;
    __syncthreads();
    if (tagged[t].kind) tagged[t].real *= 2;
    else tagged[t].pair.y = tagged[t].pair.x + mixed.parts[63 - 3 * t];

    float f = v + 0.5f, root;
    uint32_t bits, two[2];
    double d = v / 3.0;
    memcpy(&bits, &f, sizeof bits);
    memcpy(two, &d, sizeof d);
    int magic = 0x5f3759df - (*reinterpret_cast<int *>(&f) >> 1);
    root = *(float *)&magic;
    char text[12];
    memset(text, 'a' + t, sizeof text);
    memcpy(text + 1, (const char *)in + t, 1 + t % 7);
    memcpy(text + 9, &mixed.parts[t], 2);
    long long sum = 0;
    for (int k = 0; k < 12; k++) sum = sum * 7 + text[k];
    out[t] = bits + (long long)two[0] * 3 + two[1] + __float_as_uint(root) + reinterpret_cast<const unsigned short *>(in)[2 * t];
    out[16 + t] = sum;
}

__global__ void fields(const int *in, Flags *flags, Packet *packets, Aligned *aligned, Flags mask, long long *out) {
    int t = threadIdx.x, v = in[t];
    Flags f = flags[t];
    f.red = v;
    f.green += v;
    f.blue = mask.blue - t;
    int stored = (f.delta = v);
    f.on = v & 2;
    f.stamp = (unsigned long long)v << 33 | t;
    flags[t] = f;
    flags[t].green++;
    flags[t].delta >>= 1;
    packets[t].length += v << 16;
    packets[t].check = packets[t].kind - packets[t].length;
    Aligned a = aligned[t];
    aligned[t].c = a.a + a.b + v;
    out[t] = stored + 100 * (f.red - 40 < 0) + 1000 * mask.delta + 100000 * (sizeof(Flags) + sizeof(Packet) + sizeof a + offsetof(Tagged, pair));
}

int main() {
    int *in = device_random<int>(16, 1, 120);
    long long *out = device_zeros<long long>(32);
    std::vector<Tagged> t(16);
    for (int k = 0; k < 16; k++)
        if ((t[k].kind = k % 2)) t[k].real = k + 0.25;
        else t[k].pair = make_int2(k, 0);
    Tagged *tagged = upload(t);
    Word *words = device_zeros<Word>(16), seed;
    seed.u = 0x10204080;
    pun<<<1, 16>>>(in, words, tagged, seed, out);
    report("words", (unsigned *)words, 16);
    report("punned", out, 16);
    report("copied", out + 16, 16);
    for (Tagged v : download(tagged + 10, 4)) v.kind ? printf("real %.2f\n", v.real) : printf("pair %d %d\n", v.pair.x, v.pair.y);

    Flags *flags = upload(std::vector<Flags>(16, Flags{1, 60, 3, -2, true, 9, 77}));
    unsigned char *packets = device_random<unsigned char>(16 * sizeof(Packet), 0, 100);
    float *aligned = device_random<float>(64, 0, 9);
    fields<<<1, 16>>>(in, flags, (Packet *)packets, (Aligned *)aligned, Flags{0, 0, 6, -3, false, 0, 0}, out);
    for (Flags f : download(flags + 4, 6))
        printf("flags %d %d %d %d %d %llx %d\n", f.red, f.green, f.blue, f.delta, f.on, (unsigned long long)f.stamp, f.tail);
    report("packets", packets, 16 * sizeof(Packet));
    report("aligned", aligned, 64);
    list("values", out, 16);
    return finish();
}
