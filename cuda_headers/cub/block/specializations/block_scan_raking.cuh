#include <cub/block/specializations/block_scan_warp_scans.cuh>
