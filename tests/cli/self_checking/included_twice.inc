QUALIFIER int tripled(int value) { return 3 * value; }
QUALIFIER void fill(int* out) { *out = tripled(7); }
