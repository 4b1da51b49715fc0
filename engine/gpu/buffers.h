/* buffers.h - a plan's buffers on the card. Each function reports a failure in the task's outcome. */
#ifndef WARPLAB_GPU_BUFFERS_H
#define WARPLAB_GPU_BUFFERS_H
#include "engine/backend.h"
#include "engine/gpu/driver.h"

struct gpu_buffer {
    CUdeviceptr address;
    CUarray array;
    CUtexObject texture; /* Or the surface. */
    void *pinned_input, *pinned_output;
};

struct gpu_buffers {
    struct task *task;
    CUmodule module;
    struct gpu_buffer items[BUFFER_LIMIT];
};

bool buffers_allocate(struct gpu_buffers *buffers);
void buffers_free(struct gpu_buffers *buffers);

/* For a pinned plan: page-locked twins of the host's arrays. Releasing them hands the outputs back. */
bool buffers_pin(struct gpu_buffers *buffers);
void buffers_unpin(struct gpu_buffers *buffers);

/* Poisons every global buffer and a margin on both sides of it. */
bool buffers_poison(struct gpu_buffers *buffers, CUstream stream);

/* A card notices only wild addresses. This finds writes just outside a buffer, and changed inputs. */
bool buffers_check_untouched(struct gpu_buffers *buffers);

bool buffers_queue(struct gpu_buffers *buffers, const struct step *copy_or_fill, CUstream stream);

locate_argument buffers_locate; /* Its context is the gpu_buffers. */
#endif
