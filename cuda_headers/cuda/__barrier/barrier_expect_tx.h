#include <cuda/__barrier/barrier_arrive_tx.h>
