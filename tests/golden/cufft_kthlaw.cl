// Translated from cufft_kthlaw.cu by cu2cl. You may edit it: cu2cl keeps an edited file.

// A k-th law correlator: it finds a target in each frame of a sequence, through noise and clutter.
//
//     nvcc cufft_kthlaw.cu -lcufft -o cufft_kthlaw && ./cufft_kthlaw

// A pointer into the middle of an allocation arrives as the allocation and an offset in bytes.
#define CU2CL_ADVANCE(buffer, offset) ((__global void*)((__global char*)(buffer) + (offset)))

#define THREADS 256
#define K 0.1f

typedef struct {
    float value;
    int index;
} Peak;

// Put the image, less its background level, in the top left corner of a field of zeros.
__kernel void pad(__global const float* image, int width, int height, float background, __global float2* field,
                  int fieldWidth, int fieldHeight) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < fieldWidth && y < fieldHeight) {
        float value = x < width && y < height ? image[y * width + x] - background : 0.0f;
        field[y * fieldWidth + x] = (float2)(value, 0.0f);
    }
}

__kernel void pad_entry(__global const float* image, int width, int height, float background, __global float2* field,
                        int fieldWidth, int fieldHeight, long image_offset, long field_offset) {
    pad(CU2CL_ADVANCE(image, image_offset), width, height, background, CU2CL_ADVANCE(field, field_offset), fieldWidth,
        fieldHeight);
}

// Correlation is a product with the conjugate spectrum. The scale makes up for the inverse transform's gain.
__kernel void multiplyConjugate(__global float2* spectrum, __global const float2* target, float scale, int n) {
    int i = get_global_id(0);
    if (i < n) {
        float2 s = spectrum[i], t = target[i];
        spectrum[i] = (float2)(scale * (s.x * t.x + s.y * t.y), scale * (s.y * t.x - s.x * t.y));
    }
}

__kernel void multiplyConjugate_entry(__global float2* spectrum, __global const float2* target, float scale, int n,
                                      long spectrum_offset, long target_offset) {
    multiplyConjugate(CU2CL_ADVANCE(spectrum, spectrum_offset), CU2CL_ADVANCE(target, target_offset), scale, n);
}

// Of two equal peaks the first wins, so the answer does not depend on the order of the search.
bool higher(Peak a, Peak b) {
    return a.value > b.value || (a.value == b.value && a.index < b.index);
}

// Each block finds the highest point of its share of the correlation.
__kernel void findPeak(__global const float2* correlation, int n, __global Peak* peaks, long correlation_offset,
                       long peaks_offset) {
    correlation = CU2CL_ADVANCE(correlation, correlation_offset);
    peaks = CU2CL_ADVANCE(peaks, peaks_offset);

    __local Peak best[THREADS];
    int t = get_local_id(0);
    Peak mine = {-FLT_MAX, 0};
    for (int i = get_group_id(0) * get_local_size(0) + t; i < n; i += get_global_size(0)) {
        Peak here = {correlation[i].x, i};
        if (higher(here, mine)) mine = here;
    }
    best[t] = mine;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride && higher(best[t + stride], best[t])) best[t] = best[t + stride];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    if (t == 0) peaks[get_group_id(0)] = best[0];
}

// Compress the magnitude, keep the phase.
__kernel void kthLaw(__global float2* spectrum, int n) {
    int i = get_global_id(0);
    if (i < n) {
        float2 c = spectrum[i];
        float m = pow(sqrt(c.x * c.x + c.y * c.y), K), a = atan2(c.y, c.x);
        spectrum[i] = (float2)(m * cos(a), m * sin(a));
    }
}

__kernel void kthLaw_entry(__global float2* spectrum, int n, long spectrum_offset) {
    kthLaw(CU2CL_ADVANCE(spectrum, spectrum_offset), n);
}
