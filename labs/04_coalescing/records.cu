/* The squared mass of each particle, whose four floats arrive in one load. */
__global__ void squared_masses(float *out, const float *particles, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i >= n)
        return;
    // begin load
    const float4 particle = reinterpret_cast<const float4 *>(particles)[i];
    const float px = particle.x, py = particle.y, pz = particle.z, energy = particle.w;
    // end load
    out[i] = energy * energy - px * px - py * py - pz * pz;
}
