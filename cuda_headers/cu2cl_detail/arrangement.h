// How a group of threads shares out a tile, and loads and stores that follow such an arrangement.
#pragma once

#include <climits>

#include "block_collectives.h"

namespace cu2cl::parallel {

/// The place of a thread's item k. Each `Stripe` threads deal their items out in turn; with 1, each thread has a run.
template <int Stripe, int Items>
__device__ int place_of(int rank, int k) {
    return rank / Stripe * Stripe * Items + rank % Stripe + k * Stripe;
}

template <int Stripe, class In, class T, int Items>
__device__ void load_items(int rank, In in, T (&items)[Items], int valid = INT_MAX) {
#pragma unroll
    for (int k = 0; k < Items; ++k) {
        const int place = place_of<Stripe, Items>(rank, k);
        if (place < valid) items[k] = in[place];
    }
}

template <int Stripe, class In, class T, int Items, class Default>
__device__ void load_items(int rank, In in, T (&items)[Items], int valid, Default otherwise) {
#pragma unroll
    for (int k = 0; k < Items; ++k) items[k] = otherwise;
    load_items<Stripe>(rank, in, items, valid);
}

template <int Stripe, class Out, class T, int Items>
__device__ void store_items(int rank, Out out, T (&items)[Items], int valid = INT_MAX) {
#pragma unroll
    for (int k = 0; k < Items; ++k) {
        const int place = place_of<Stripe, Items>(rank, k);
        if (place < valid) out[place] = items[k];
    }
}

template <class T, class Place, int Items>
__device__ void scatter_items(T* tile, T (&items)[Items], Place (&places)[Items]) {
#pragma unroll
    for (int k = 0; k < Items; ++k) tile[places[k]] = items[k];
}

}  // namespace cu2cl::parallel
