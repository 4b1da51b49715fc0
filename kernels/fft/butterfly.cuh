/* The step that every FFT stage repeats. In Stockham's order, a pass joins pairs of transforms of length
 * `span` into transforms twice as long, and the last pass leaves the result in natural order. */
#pragma once

/* Butterfly j of a signal reads points j and j + n / 2, and the root of unity with this index. */
__device__ inline int twiddle_index(int j, int span, int n) { return (j & (span - 1)) * (n / (2 * span)); }

__device__ inline void butterfly(float2 *signal, int j, int span, float2 even, float2 odd, float2 twiddle)
{
    const float2 turned =
        make_float2(odd.x * twiddle.x - odd.y * twiddle.y, odd.x * twiddle.y + odd.y * twiddle.x);
    const int first = 2 * j - (j & (span - 1));

    signal[first] = make_float2(even.x + turned.x, even.y + turned.y);
    signal[first + span] = make_float2(even.x - turned.x, even.y - turned.y);
}
