-- NVIDIA H100 SXM, 80 GB.
return {
    name = "H100",
    compute = 90, -- Compute capability, times ten.
    sm_count = 132,
    clock_mhz = 1980,
    issue_per_clock = 4, -- Warp instructions that one SM starts in a cycle.

    threads_per_block = 1024,
    threads_per_sm = 2048,
    blocks_per_sm = 32,
    registers_per_sm = 65536,
    shared_per_sm = 233472, -- Bytes.
    shared_per_block = 232448,
    shared_reserved = 1024, -- Taken by the system for each block.

    l2_bytes = 52428800,
    l2_gbps = 5500,
    memory_gbps = 2900,

    launch_us = 3,
    copy_latency_us = 8,
    pinned_up_gbps = 47,
    pinned_down_gbps = 52,
    pageable_up_gbps = 10,
    pageable_down_gbps = 10,
}
