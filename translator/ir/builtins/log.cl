//@ cu2cl_log_reserve
// printf and assert write records that the host formats. Returns where the items go, or 0 if the log is full.
__global uint* cu2cl_log_reserve(__global uint* log_words, uint stream, uint item_words) {
    uint capacity = log_words[1], words = item_words + 2;
    if (atomic_or(log_words, 0u) > capacity) return 0;
    uint start = atomic_add(log_words, words);
    if (start >= capacity) return 0;
    __global uint* record = log_words + 4 + start;
    record[0] = words <= capacity - start ? words : 0;
    if (record[0] == 0) return 0;
    record[1] = stream;
    return record + 2;
}

//@ cu2cl_log_32
__global uint* cu2cl_log_32(__global uint* item, uint tag, uint bits) {
    item[0] = tag;
    item[1] = bits;
    return item + 2;
}

//@ cu2cl_log_64
__global uint* cu2cl_log_64(__global uint* item, uint tag, ulong bits) {
    item[2] = bits >> 32;
    return cu2cl_log_32(item, tag, bits) + 1;
}

//@ cu2cl_text_words_$S S=private,global,local,constant +loop
uint cu2cl_text_words_$S(__$S const char* text) {
    uint bytes = 0;
    while (text && text[bytes]) bytes++;
    return 2 + bytes / 4;
}

//@ cu2cl_log_text_$S S=private,global,local,constant +loop
__global uint* cu2cl_log_text_$S(__global uint* item, __$S const char* text) {
    __global char* bytes = (__global char*)(item + 1);
    uint i = 0;
    for (; text && text[i]; i++) bytes[i] = text[i];
    bytes[i] = 0;
    item[0] = 5;
    return item + 2 + i / 4;
}

//@ cu2cl_assert_failed_in
void cu2cl_assert_failed_in(__global uint* log_words, __constant const char* where, __constant const char* condition,
                            uint block_x, uint block_y, uint block_z, uint x, uint y, uint z) {
    atomic_max(log_words + 2, 1u);
    __constant const char* format = "%s: Assertion `%s` failed in block [%u,%u,%u], thread [%u,%u,%u].\n";
    uint words = cu2cl_text_words_constant(format) + cu2cl_text_words_constant(where) +
                 cu2cl_text_words_constant(condition) + 12;
    __global uint* item = cu2cl_log_reserve(log_words, 2, words);
    if (!item) return;
    item = cu2cl_log_text_constant(cu2cl_log_text_constant(cu2cl_log_text_constant(item, format), where), condition);
    item = cu2cl_log_32(cu2cl_log_32(cu2cl_log_32(item, 1, block_x), 1, block_y), 1, block_z);
    cu2cl_log_32(cu2cl_log_32(cu2cl_log_32(item, 1, x), 1, y), 1, z);
}

//@ cu2cl_assert_failed +thread
void cu2cl_assert_failed(__global uint* log_words, __constant const char* where, __constant const char* condition) {
    cu2cl_assert_failed_in(log_words, where, condition, get_group_id(0), get_group_id(1), get_group_id(2),
                           get_local_id(0), get_local_id(1), get_local_id(2));
}

//@ cu2cl_has_failed
// Whether a thread has failed an assert or trapped.
bool cu2cl_has_failed(__global volatile uint* log_words) { return log_words[2] != 0; }

//@ cu2cl_trap
void cu2cl_trap(__global uint* log_words) { atomic_max(log_words + 2, 2u); }
