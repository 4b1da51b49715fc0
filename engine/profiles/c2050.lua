-- NVIDIA Tesla C2050 (Fermi, 2010), from data sheets.
return {
    name = "Tesla C2050",
    like = "gtx480",
    sm_count = 14,
    clock_mhz = 1150,
    fp64_lanes = 16,
    memory_gbps = 144,
    copy_engines = 2,
}
