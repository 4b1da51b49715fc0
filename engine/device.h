/* device.h - a card's limits and speeds, from a profile in engine/profiles or from the driver. */
#ifndef WARPLAB_DEVICE_H
#define WARPLAB_DEVICE_H
#include "base/error.h"
#include "base/json.h"

enum { WARP_SIZE = 32 };

/* Each is a key of the profile, and engine/profiles/h100.lua says what it means. */
#define DEVICE_LIMITS(X)                                                                                     \
    X(compute)                                                                                               \
    X(sm_count)                                                                                              \
    X(threads_per_block)                                                                                     \
    X(threads_per_sm)                                                                                        \
    X(blocks_per_sm)                                                                                         \
    X(registers_per_sm)                                                                                      \
    X(shared_per_sm)                                                                                         \
    X(shared_per_block)                                                                                      \
    X(shared_reserved)                                                                                       \
    X(l2_bytes)
#define DEVICE_SPEEDS(X)                                                                                     \
    X(clock_mhz)                                                                                             \
    X(memory_gbps)                                                                                           \
    X(l2_gbps)                                                                                               \
    X(issue_per_clock)                                                                                       \
    X(launch_us)                                                                                             \
    X(copy_latency_us)                                                                                       \
    X(pinned_up_gbps)                                                                                        \
    X(pinned_down_gbps)                                                                                      \
    X(pageable_up_gbps)                                                                                      \
    X(pageable_down_gbps)

struct device {
    char name[128];
#define LIMIT(field) int field;
    DEVICE_LIMITS(LIMIT)
#undef LIMIT
#define SPEED(field) double field;
    DEVICE_SPEEDS(SPEED)
#undef SPEED
};

/* `choice` is a profile's name or a .lua file, then any overrides: "h100,sm_count=66". The caller owns it. */
json_t *profile_load(const char *choice, struct error *err);

struct device device_from_json(const json_t *profile);
#endif
