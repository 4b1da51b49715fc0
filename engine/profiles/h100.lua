-- NVIDIA H100 SXM, 80 GB. The speeds are fitted to a real card: see docs/model.md.
-- Another profile says `like = "h100"` and gives only what differs.
return {
    name = "H100",
    calibrated = true,
    compute = 90, -- Compute capability, times ten.
    sm_count = 132,
    clock_mhz = 1980,

    -- What fits on an SM.
    threads_per_block = 1024,
    threads_per_sm = 2048,
    blocks_per_sm = 32,
    registers_per_sm = 65536,
    registers_per_thread = 255,
    register_files = 4, -- The registers are split evenly among these, and a warp lives in one.
    register_unit = 256, -- A warp's registers are rounded up to a multiple of this.
    shared_per_sm = 228 * 1024, -- Bytes.
    shared_per_block = 227 * 1024,
    shared_reserved = 1024, -- Taken by the system for each block.
    shared_unit = 128,

    -- Caches. Size 0 means that there is none.
    l1_bytes = 28 * 1024, -- With all of the shared memory in use.
    l1_takes_spare_shared = 1, -- 1 if the shared memory that no block uses adds to L1.
    texture_cache_bytes = 0, -- With none of their own, textures use L1.
    l2_bytes = 50 * 1024 * 1024,

    -- What one SM does in one cycle.
    issue_per_clock = 4, -- Warp instructions.
    fp32_lanes = 128,
    integer_lanes = 64,
    fp64_lanes = 64,
    special_lanes = 16, -- Reciprocals, roots, sines, conversions and bit counts.
    tensor_lanes = 1280, -- Multiply-adds of halves, by WMMA.
    texture_lanes = 4, -- For 2D textures. 1D ones go twice as fast.
    l1_passes_per_clock = 1, -- A pass moves up to 128 bytes from L1 or shared memory.
    l2_bytes_per_clock = 24, -- While every SM is asking.

    memory_gbps = 3352,
    memory_efficiency = 0.88, -- The share of that which a long copy reaches.
    atomic_cycles = 1.5, -- Between two atomics on one address in global memory.

    -- How long a result takes to arrive.
    arithmetic_cycles = 4,
    l1_cycles = 32, -- From shared memory too.
    texture_cycles = 90,
    l2_cycles = 275,
    memory_ns = 345,

    block_start_cycles = 157, -- Between two blocks starting on one SM.
    launch_us = 2.9, -- An empty kernel, between two events.
    next_launch_us = 1.55, -- Each further one in a row.

    -- The host.
    copy_engines = 2, -- With two, one copy can go each way at once.
    copy_latency_us = 7,
    next_copy_us = 2.5, -- Each further copy in a row. From pageable memory it is twice this.
    pinned_up_gbps = 49,
    pinned_down_gbps = 45,
    both_ways_gbps = 30, -- Each way, while copies go both ways at once.
    pageable_up_gbps = 9,
    pageable_down_gbps = 7,
    allocate_us = 90, -- To allocate and free a buffer, plus its size at the next rate.
    allocate_gbps = 1000,
}
