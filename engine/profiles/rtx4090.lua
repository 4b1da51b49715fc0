-- NVIDIA GeForce RTX 4090, from data sheets.
return {
    name = "RTX 4090",
    like = "a100",
    compute = 89,
    sm_count = 128,
    clock_mhz = 2520,
    threads_per_sm = 1536,
    blocks_per_sm = 24,
    shared_per_sm = 100 * 1024,
    shared_per_block = 99 * 1024,
    l2_bytes = 72 * 1024 * 1024,
    fp32_lanes = 128,
    fp64_lanes = 2,
    tensor_lanes = 256,
    l2_bytes_per_clock = 16,
    memory_gbps = 1008,
    l2_cycles = 280,
}
