-- NVIDIA GeForce GT 630M (Fermi, 2012), a laptop's card with DDR3, from data sheets.
return {
    name = "GT 630M",
    like = "gtx480",
    compute = 21,
    sm_count = 2,
    clock_mhz = 1600, -- The shaders run at twice the core's 800 MHz.
    l2_bytes = 256 * 1024,
    issue_per_clock = 1.5,
    fp32_lanes = 48,
    special_lanes = 8,
    texture_lanes = 4,
    memory_gbps = 28.8,
    copy_latency_us = 3,
    pageable_up_gbps = 4.06, -- As Karyakarte and Kundnani report.
    pageable_down_gbps = 2.47,
}
