// Comments that C would end elsewhere than C++ does, or that name support code. Each statement adds one bit.
#include "../core/support.h"

#define BIT 1  // in a macro??/

struct Sum {
    int before;  // after a member??/
    int bits;
};

// above a kernel??/
__global__ void count(Sum* out, int atom_id) {
    int bits = BIT;
    // is this needed??/
    bits |= 2;  // at the end of a line??/  
    bits |= 4;
    /* not the end: *??/
/ bits = 0; */
    bits |= 8;
    /* the end: *\
/
    bits |= 16;
    /\
/ a split opening
    bits |= 32;
    // continued \
    bits = 0;
    bits |= 64;  // cu2cl_erfinv_double and atom_add are only words here
    out->bits = bits + atom_id;
}

int main() {
    int* out = device_zeros<int>(2);
    count<<<1, 1>>>((Sum*)out, 0);
    list("bits", out, 2);
    return finish();
}
