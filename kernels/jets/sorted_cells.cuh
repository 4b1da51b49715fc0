/* sorted_cells.cuh - items sorted by cell, so that a warp can read a neighbourhood side by side.
 *
 * Cells are numbered along one column after another, with an empty cell before and after each column. The
 * nine cells around any cell are then three runs of three, and no run needs a test for the edge. */
#ifndef WARPLAB_JETS_SORTED_CELLS_CUH
#define WARPLAB_JETS_SORTED_CELLS_CUH
#include "cells.cuh"
#include "warp.cuh"

/* The items of a neighbourhood, counted from 0 as if its three runs lay end to end. */
struct Neighbourhood {
    int first_end, second_end, count;
    int shift[3];

    __device__ int item(int k) const
    {
        return k + (k < first_end ? shift[0] : k < second_end ? shift[1] : shift[2]);
    }
};

struct SortedCells {
    grid shape;
    int *starts; /* Cell c has the items from starts[c] up to starts[c + 1]. It needs count() + 2 places. */

    __device__ int count() const { return shape.columns * (shape.rows + 1); }

    __device__ int number_at(point p) const
    {
        const cell place = cell_of(shape, p);
        return place.column * (shape.rows + 1) + place.row + 1;
    }

    /* The middle of run 0, 1 or 2 around a cell. */
    __device__ int beside(int number, int run) const
    {
        const int moved = number + (run - 1) * (shape.rows + 1);
        return run == 0 && moved < 0          ? moved + count()
               : run == 2 && moved >= count() ? moved - count()
                                              : moved;
    }

    __device__ Neighbourhood around(int number) const
    {
        int ends[3], shift[3], total = 0;

        for (int run = 0; run < 3; run++) {
            const int middle = beside(number, run), begin = starts[middle - 1];
            shift[run] = begin - total;
            ends[run] = total += starts[middle + 2] - begin;
        }
        return { ends[0], ends[1], total, { shift[0], shift[1], shift[2] } };
    }

    /* A counting sort by the whole block, which ends with a barrier. cell_for(i) is the cell of item i, or
     * NO_CELL to leave it out, and put(i, cell, place) stores it. */
    template <class CellFor, class Put> __device__ void sort(int items, CellFor cell_for, Put put) const
    {
        for (int c = threadIdx.x; c < count() + 2; c += blockDim.x)
            starts[c] = 0;
        __syncthreads();
        for (int i = threadIdx.x; i < items; i += blockDim.x)
            if (const int c = cell_for(i); c != NO_CELL)
                atomicAdd(&starts[c + 1], 1);
        __syncthreads();
        if (threadIdx.x < WARP)
            sums_before_in_warp(starts, count() + 2);
        __syncthreads();
        /* starts[c + 1] is now where cell c starts. Filling the cell moves it on to where the cell ends. */
        for (int i = threadIdx.x; i < items; i += blockDim.x)
            if (const int c = cell_for(i); c != NO_CELL)
                put(i, c, atomicAdd(&starts[c + 1], 1));
        __syncthreads();
    }
};
#endif
