-- NVIDIA A100 SXM, 40 GB, from data sheets.
return {
    name = "A100",
    like = "h100",
    compute = 80,
    sm_count = 108,
    clock_mhz = 1410,
    shared_per_sm = 164 * 1024,
    shared_per_block = 163 * 1024,
    l2_bytes = 40 * 1024 * 1024,
    fp32_lanes = 64,
    fp64_lanes = 32,
    tensor_lanes = 1024,
    memory_gbps = 1555,
    l2_cycles = 200,
    pinned_up_gbps = 24, -- PCIe 4.
    pinned_down_gbps = 25,
}
