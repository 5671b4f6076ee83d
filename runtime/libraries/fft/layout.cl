// Moves data between the caller's arrays and the dense complex array that VkFFT transforms, one element a work-item.
//
// A real row of even length n is transformed as n/2 complex numbers. Their transform Z holds those of the even and the
// odd samples, E = (Z[k] + conj Z[-k]) / 2 and O = (Z[k] - conj Z[-k]) / 2i, and the row's is E + exp(-2 pi i k / n) O.
// With several axes, -k mirrors them all.

#if DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef double2 Complex;
#else
typedef float Real;
typedef float2 Complex;
#endif

// An Index is a uint wherever that is enough. Places and extents are (x, y, z, batch).
#if WIDE
typedef ulong Index;
typedef ulong4 Place;
#define to_place convert_ulong4
#else
typedef uint Index;
typedef uint4 Place;
#define to_place convert_uint4
#endif

// `range` is what the work-items cover, and `length` the size of a row of the signal.
#define PARAMETERS(Element) \
    __global Element* array, ulong array_start, ulong4 steps, __global Complex* core, ulong core_start, ulong4 range, ulong length

#define BEGIN                                                                \
    const Place extents = to_place(range);                                   \
    const Index i = get_global_id(0), n = length;                            \
    if (i >= extents.x * extents.y * extents.z * extents.w) return;          \
    const Place at = place(i, extents);                                      \
    array += array_start;                                                    \
    core += core_start

Place place(Index i, Place extents) {
    const Index row = i / extents.x, plane = row / extents.y, batch = plane / extents.z;
    return (Place)(i - row * extents.x, row - plane * extents.y, plane - batch * extents.z, batch);
}

Index strided(Place at, ulong4 steps) {
    const Place terms = at * to_place(steps);
    return terms.x + terms.y + terms.z + terms.w;
}

Index dense(Place at, Index width, Place extents) { return at.x + width * (at.y + extents.y * (at.z + extents.z * at.w)); }

Place mirrored(Place at, Index x, Place extents) {
    return (Place)(x, at.y ? extents.y - at.y : 0, at.z ? extents.z - at.z : 0, at.w);
}

Complex conjugate(Complex z) { return (Complex)(z.x, -z.y); }

// (a + b) + i exp(2 pi i k / n) (a - b)
Complex butterfly(Complex a, Complex b, Index k, Index n) {
    const Real half_turns = (Real)(2 * k) / (Real)n, c = cospi(half_turns), s = sinpi(half_turns);
    const Complex d = a - b;
    return a + b + (Complex)(-s * d.x - c * d.y, c * d.x - s * d.y);
}

__kernel void gather_complex(PARAMETERS(const Complex)) {
    BEGIN;
    core[i] = array[strided(at, steps)];
}

__kernel void scatter_complex(PARAMETERS(Complex)) {
    BEGIN;
    array[strided(at, steps)] = core[i];
}

__kernel void gather_real(PARAMETERS(const Real)) {
    BEGIN;
    const bool pairs = n % 2 == 0;
    const Index first = strided((Place)(pairs ? 2 * at.x : at.x, at.yzw), steps);
    core[i] = (Complex)(array[first], pairs ? array[first + (Index)steps.x] : 0);
}

__kernel void scatter_real(PARAMETERS(Real)) {
    BEGIN;
    const bool pairs = n % 2 == 0;
    const Index first = strided((Place)(pairs ? 2 * at.x : at.x, at.yzw), steps);
    array[first] = core[i].x;
    if (pairs) array[first + (Index)steps.x] = core[i].y;
}

__kernel void gather_half_spectrum(PARAMETERS(const Complex)) {
    BEGIN;
    if (n % 2 != 0) {
        const bool stored = at.x <= n / 2;
        const Complex bin = array[strided(stored ? at : mirrored(at, n - at.x, extents), steps)];
        core[i] = stored ? bin : conjugate(bin);
        return;
    }
    const Place opposite = mirrored(at, n / 2 - at.x, extents);
    Complex a = array[strided(at, steps)], b = conjugate(array[strided(opposite, steps)]);
    if (at.x == 0) {
        // The first and the last column are their own mirror images. Drop what no real signal could have put there.
        a = (a + conjugate(array[strided((Place)(0, opposite.yzw), steps)])) / 2;
        b = (b + array[strided((Place)(n / 2, at.yzw), steps)]) / 2;
    }
    core[i] = butterfly(a, b, at.x, n);
}

__kernel void scatter_half_spectrum(PARAMETERS(Complex)) {
    BEGIN;
    if (n % 2 != 0) {
        array[strided(at, steps)] = core[dense(at, n, extents)];
        return;
    }
    const Index width = n / 2, x = at.x == width ? 0 : at.x;
    const Complex a = core[dense((Place)(x, at.yzw), width, extents)];
    const Complex b = core[dense(mirrored(at, x ? width - x : 0, extents), width, extents)];
    array[strided(at, steps)] = conjugate(butterfly(conjugate(a), b, at.x, n)) / 2;
}
