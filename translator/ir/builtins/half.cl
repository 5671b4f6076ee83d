//@ cu2cl_load_half
float cu2cl_load_half(ushort bits) { return vload_half(0, (const __private half*)&bits); }

//@ cu2cl_store_half
ushort cu2cl_store_half(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (__private half*)&bits);
    return value != value ? 0x7fff : bits;
}
