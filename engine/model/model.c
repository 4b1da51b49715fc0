#include "engine/model/model.h"

enum { SECTOR_BYTES = 32, SECTORS_PER_CYCLE = 4, CYCLES_PER_DEPENDENT_INSTRUCTION = 6 };

/* The slowest of three: issuing instructions, moving data, and one warp's chain of instructions. */
struct launch_time model_launch(const struct device *device, const struct step *launch,
                                const struct counters *counters)
{
    const double blocks = (double)extent_volume(launch->grid), busy_sms = MIN(blocks, device->sm_count);
    const double resident = MIN(blocks, (double)launch_occupancy(launch, device).blocks * device->sm_count);
    const int64_t warps_per_block = DIVIDE_UP(extent_volume(launch->block), WARP_SIZE);
    const double warps = resident * (double)warps_per_block;
    const double sectors = (double)(counters->global_load_sectors + counters->global_store_sectors);
    const double passes =
        (double)(counters->shared_requests + counters->shared_bank_conflicts + counters->texture_requests);
    const double compute = (double)counters->warp_instructions / device->issue_per_clock / busy_sms;
    const double memory =
        (passes + MAX(sectors / SECTORS_PER_CYCLE, (double)counters->global_load_requests)) / busy_sms;
    const double latency = (double)counters->warp_instructions * CYCLES_PER_DEPENDENT_INSTRUCTION / warps;
    const double cycles = MAX(compute, MAX(memory, latency));

    return (struct launch_time){
        .ms = cycles / (device->clock_mhz * 1e3),
        .bound = cycles == memory    ? "memory"
                 : cycles == compute ? "compute"
                                     : "latency",
    };
}
