#include "engine/gpu/driver.h"

#include <dlfcn.h>

struct driver cuda;

static const char *explain(CUresult result)
{
    const char *text = NULL;

    return cuda.cuGetErrorString(result, &text) == CUDA_SUCCESS && text ? text : "an unknown error";
}

static bool load(struct driver *table, struct error *err)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    bool found = library || fail(err, "NVIDIA's driver is not installed");

    DRIVER_FUNCTIONS(TOOLKIT_LOOKUP)
    return found;
}

bool driver_start(struct error *err)
{
    if (cuda.context)
        return true;
    if (!load(&cuda, err))
        return false;
    CUresult result = cuda.cuInit(0);
    if (result == CUDA_SUCCESS)
        result = cuda.cuDeviceGet(&cuda.device, 0);
    if (result == CUDA_SUCCESS)
        result = cuda.cuDevicePrimaryCtxRetain(&cuda.context, cuda.device);
    if (result == CUDA_SUCCESS)
        result = cuda.cuCtxSetCurrent(cuda.context);
    return result == CUDA_SUCCESS || fail(err, "NVIDIA's driver says: %s", explain(result));
}

int driver_attribute(CUdevice_attribute attribute)
{
    int value = 0;

    cuda.cuDeviceGetAttribute(&value, attribute, cuda.device);
    return value;
}

static enum status status_of(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR: return STATUS_OUT_OF_BOUNDS;
    case CUDA_ERROR_MISALIGNED_ADDRESS: return STATUS_MISALIGNED;
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION: return STATUS_ASSERTION;
    case CUDA_ERROR_LAUNCH_TIMEOUT: return STATUS_TIMEOUT;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_OUT_OF_MEMORY:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: return STATUS_INVALID_LAUNCH;
    default: return STATUS_UNSUPPORTED;
    }
}

bool driver_check(json_t *outcome, CUresult result)
{
    if (result != CUDA_SUCCESS && outcome_status(outcome) == STATUS_OK)
        outcome_fail(outcome, status_of(result), "the GPU reported: %s", explain(result));
    return result == CUDA_SUCCESS;
}
