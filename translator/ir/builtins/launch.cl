//@ CU2CL_BUILDS
// The runtime builds one kernel at a time, for the launches that it sees, and defines what it knows of them:
// CU2CL_BLOCK_X, _Y and _Z; CU2CL_NO_OFFSETS if every pointer is the start of its buffer; and CU2CL_DISTINCT if no
// buffer that is written is passed twice. Once this file is edited, it defines none of these.
#ifdef CU2CL_KERNEL
#define CU2CL_BUILDS(number) (number == CU2CL_KERNEL)
#else
#define CU2CL_BUILDS(number) 1
#endif
#ifdef CU2CL_DISTINCT
#define CU2CL_RESTRICT restrict
#else
#define CU2CL_RESTRICT
#endif

//@ CU2CL_ONE_GROUP_A_BLOCK +thread
#ifdef CU2CL_BLOCK_X
#define CU2CL_ONE_GROUP_A_BLOCK __attribute__((reqd_work_group_size(CU2CL_BLOCK_X, CU2CL_BLOCK_Y, CU2CL_BLOCK_Z)))
// In 32 bits, as CUDA has them.
#define get_local_size(axis) ((uint)(axis == 0 ? CU2CL_BLOCK_X : axis == 1 ? CU2CL_BLOCK_Y : CU2CL_BLOCK_Z))
#define get_local_id(axis) (get_local_size(axis) == 1 ? 0 : (uint)get_local_id(axis))
#define get_group_id(axis) ((uint)get_group_id(axis))
#define get_num_groups(axis) ((uint)get_num_groups(axis))
#define get_global_id(axis) (get_group_id(axis) * get_local_size(axis) + get_local_id(axis))
#define get_global_size(axis) (get_num_groups(axis) * get_local_size(axis))
#else
#define CU2CL_ONE_GROUP_A_BLOCK
#endif

//@ CU2CL_ONE_ITEM_A_BLOCK
#define CU2CL_ONE_ITEM_A_BLOCK __attribute__((reqd_work_group_size(1, 1, 1)))

//@ CU2CL_BLOCK_SIZE
#ifdef CU2CL_BLOCK_X
#define CU2CL_BLOCK_SIZE(axis, argument) (axis == 0 ? CU2CL_BLOCK_X : axis == 1 ? CU2CL_BLOCK_Y : CU2CL_BLOCK_Z)
#else
#define CU2CL_BLOCK_SIZE(axis, argument) (argument)
#endif

//@ CU2CL_SLOTS
// Of an array with an element for each thread.
#ifdef CU2CL_BLOCK_X
#define CU2CL_SLOTS(most) (CU2CL_BLOCK_X * CU2CL_BLOCK_Y * CU2CL_BLOCK_Z + 16)
#else
#define CU2CL_SLOTS(most) (most)
#endif

//@ CU2CL_OFFSET
#ifdef CU2CL_NO_OFFSETS
#define CU2CL_OFFSET(offset) 0
#else
#define CU2CL_OFFSET(offset) (offset)
#endif

//@ CU2CL_VECTORISE
#if defined(CU2CL_BLOCK_X) && CU2CL_BLOCK_X % 16 == 0
#define CU2CL_VECTORISE _Pragma("clang loop vectorize_width(16)")
#else
#define CU2CL_VECTORISE
#endif

//@ CU2CL_ALIGNED
// Lets the compiler load and store neighbouring elements together.
#define CU2CL_ALIGNED __attribute__((align_value(16)))
