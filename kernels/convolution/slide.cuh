/* The inner loop of stage 6, for the stages after it. */
#pragma once

/* Adds to each sum the TAPS pixels from its own position on, times the weights. It is all unrolled, so that
 * the sums and the pixels stay in registers. */
template <int TAPS, int OUTPUTS>
__device__ inline void slide(float (&sums)[OUTPUTS], const float *pixels, const float *weights)
{
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++)
#pragma unroll
        for (int i = 0; i < OUTPUTS; i++)
            sums[i] += weights[tap] * pixels[i + tap];
}
