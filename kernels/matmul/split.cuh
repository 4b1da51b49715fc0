/* Float32 values as pairs of float16, for tensor cores: x = (high + low) / 2^shift.
 *
 * The two halves hold 22 bits between them, so high*high + high*low + low*high is a float32 product to within
 * rounding. Float16 has little range, so each line (a row of a, or a column of b) gets its own shift, which
 * brings its largest value just under 2^15. Values over 2^17 times smaller than that lose bits. They are
 * counted, and an entry of c that they could have spoilt is left for repair.cuh to redo.
 */
#pragma once
#include <cuda_fp16.h>
#include <math.h>

#include "quads.cuh"
#include "repair.cuh"

/* Halves are stored in the order that the multiply wants: for each slab of DEPTH along k, for each group of
 * 8 lines, the high halves and then the low ones, in cores of 8 lines by 8 halves. */
enum { DEPTH = 32, CORES = DEPTH / 8, SPLIT_THREADS = 256, SPLIT_LINES = SPLIT_THREADS / CORES };
struct Group {
    uint4 high[CORES][8], low[CORES][8];
};

struct Line {
    int shift;
    int faint_values; /* Those too small to split exactly. */
};

/* The lines of a come first and then those of b, each padded with zeros to whole tiles. */
struct Factors {
    const float *a, *b;
    int m, n, k, padded_m;
};

/* Four threads share a line, and take 8 values of each slab each. A block takes its share of the slabs. */
__device__ inline int own_line() { return blockIdx.x * SPLIT_LINES + threadIdx.x / 32 * 8 + threadIdx.x % 8; }
__device__ inline int own_core() { return threadIdx.x % 32 / 8; }
__device__ inline int first_slab(int k, int share)
{
    return (long long)((k + DEPTH - 1) / DEPTH) * share / gridDim.y;
}

__device__ inline void load_eight(float (&values)[8], const Factors &f, int slab)
{
    const int line = own_line(), start = slab * DEPTH + own_core() * 8, column = line - f.padded_m;

    for (int i = 0; i < 8; i += 4) {
        if (column < 0) {
            const float4 quad = load_quad(f.a, f.m, f.k, line, start + i);
            values[i] = quad.x, values[i + 1] = quad.y, values[i + 2] = quad.z, values[i + 3] = quad.w;
        } else {
            for (int j = i; j < i + 4; j++)
                values[j] = start + j < f.k && column < f.n ? f.b[(size_t)(start + j) * f.n + column] : 0;
        }
    }
}

__device__ inline float largest_of_line(float mine)
{
    mine = fmaxf(mine, __shfl_xor_sync(~0U, mine, 8));
    return fmaxf(mine, __shfl_xor_sync(~0U, mine, 16));
}

/* Also clears the two counts that the later kernels add to. */
__global__ void find_largest(float *largest, Line *lines, Doubts *doubts, int tiles, const float *a,
                             const float *b, int m, int n, int k, int padded_m)
{
    const int line_count = gridDim.x * SPLIT_LINES, end = first_slab(k, blockIdx.y + 1);
    float values[8], mine = 0;

#pragma unroll 2
    for (int slab = first_slab(k, blockIdx.y); slab < end; slab++) {
        load_eight(values, { a, b, m, n, k, padded_m }, slab);
        for (float value : values)
            mine = fmaxf(mine, fabsf(value));
    }
    mine = largest_of_line(mine);
    if (own_core() != 0)
        return;
    largest[blockIdx.y * line_count + own_line()] = mine;
    if (blockIdx.y != 0)
        return;
    lines[own_line()].faint_values = 0;
    for (int i = own_line(); i < tiles; i += line_count)
        doubts[i].count = 0;
}

__global__ void split(Group *halves, Line *lines, const float *largest, const float *a, const float *b, int m,
                      int n, int k, int padded_m)
{
    const int line = own_line(), line_count = gridDim.x * SPLIT_LINES, end = first_slab(k, blockIdx.y + 1);
    float values[8], mine = 0;
    int faint_values = 0;

    for (int share = own_core(); share < gridDim.y; share += CORES)
        mine = fmaxf(mine, largest[share * line_count + line]);
    const int exponent = (__float_as_int(largest_of_line(mine)) >> 23) - 127, shift = min(14 - exponent, 126);
    const float scale = __int_as_float((127 + shift) << 23);

#pragma unroll 2
    for (int slab = first_slab(k, blockIdx.y); slab < end; slab++) {
        __align__(16) half2 high[4], low[4];
        load_eight(values, { a, b, m, n, k, padded_m }, slab);
        for (int i = 0; i < 4; i++) {
            const float x = values[2 * i] * scale, y = values[2 * i + 1] * scale;
            high[i] = __floats2half2_rn(x, y);
            low[i] = __floats2half2_rn(x - __low2float(high[i]), y - __high2float(high[i]));
        }
        for (float value : values)
            faint_values += value != 0 && fabsf(value * scale) < 0.25F;
        Group &group = halves[(size_t)slab * (line_count / 8) + line / 8];
        group.high[own_core()][line % 8] = *reinterpret_cast<uint4 *>(high);
        group.low[own_core()][line % 8] = *reinterpret_cast<uint4 *>(low);
    }
    if (blockIdx.y == 0 && own_core() == 0)
        lines[line].shift = shift;
    if (faint_values)
        atomicAdd(&lines[line].faint_values, faint_values);
}

/* Undoes the shifts. A faint value is off by up to 2^-25 and meets one under 2^15, and together they must
 * stay below 2^-22 of the sum. An infinity or NaN in a line has made the sum NaN already. */
__device__ inline float finish(float sum, Line row, Line column)
{
    const int shift = row.shift + column.shift, half_shift = shift >> 1;

    if (fabsf(sum) < 0x1p12F * (row.faint_values + column.faint_values))
        return NAN;
    return sum * __int_as_float((127 - half_shift) << 23) * __int_as_float((127 - shift + half_shift) << 23);
}
