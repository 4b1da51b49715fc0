/* Marks the first of each pair of primes that lie two apart. The guard is on what a thread reads, too. */
__global__ void find_twins(unsigned char *is_twin, const unsigned char *is_prime, int n)
{
    // begin body
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        is_twin[i] = i + 2 < n && is_prime[i] && is_prime[i + 2];
    // end body
}
