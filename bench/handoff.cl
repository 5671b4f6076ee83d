__kernel void add_two(__global int* data) { data[get_global_id(0)] += 2; }
