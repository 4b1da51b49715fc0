/* Stacks a telescope's exposures: takes the sensor's own glow off each, and adds what is left to a sum. */
#ifndef PIXEL
#define PIXEL float
#define TOTAL float
#endif

__global__ void subtract(int *difference, const PIXEL *frame, const PIXEL *dark, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        difference[i] = frame[i] - dark[i];
}

__global__ void add(TOTAL *sum, const int *difference, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        sum[i] += difference[i];
}
