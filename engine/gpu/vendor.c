#include "engine/gpu/vendor.h"

#include <string.h>

#include "base/text.h"

enum { ARGUMENT_LIMIT = 12 };

/* Each argument as an address or a whole number. */
struct call {
    uint64_t values[ARGUMENT_LIMIT];
    size_t element_bytes;
    CUstream stream;
};

/* Declared here, since cuBLAS's headers are not needed to build warplab. */
struct cublas {
    int (*cublasCreate_v2)(void **handle);
    int (*cublasSetStream_v2)(void *handle, CUstream stream);
    int (*cublasSgemm_v2)(void *handle, int transpose_a, int transpose_b, int m, int n, int k,
                          const float *alpha, CUdeviceptr a, int lda, CUdeviceptr b, int ldb,
                          const float *beta, CUdeviceptr c, int ldc);
    void *handle;
};

static bool start_cublas(struct cublas *table, struct error *err)
{
    void *library = toolkit_open("cublas");
    bool found = library || fail(err, "cuBLAS is not installed; it comes with the CUDA Toolkit");

    TOOLKIT_LOOKUP(cublasCreate_v2)
    TOOLKIT_LOOKUP(cublasSetStream_v2)
    TOOLKIT_LOOKUP(cublasSgemm_v2)
    return found && (table->cublasCreate_v2(&table->handle) == 0 || fail(err, "cuBLAS could not start"));
}

static bool cublas_sgemm(const struct call *call, struct error *err)
{
    static struct cublas cublas;
    static const float one = 1, zero = 0;
    const CUdeviceptr c = call->values[0], a = call->values[1], b = call->values[2];
    const int m = (int)call->values[3], n = (int)call->values[4], k = (int)call->values[5];

    if (!cublas.handle && !start_cublas(&cublas, err))
        return false;
    /* cuBLAS sees row-major matrices as their transposes, so it is asked for b' a'. */
    return (cublas.cublasSetStream_v2(cublas.handle, call->stream) == 0 &&
            cublas.cublasSgemm_v2(cublas.handle, 0, 0, n, m, k, &one, b, n, a, k, &zero, c, n) == 0) ||
           fail(err, "cuBLAS refused the product");
}

static bool device_copy(const struct call *call, struct error *err)
{
    return cuda.cuMemcpyDtoDAsync(call->values[0], call->values[1], call->values[2] * call->element_bytes,
                                  call->stream) == CUDA_SUCCESS ||
           fail(err, "the driver refused the copy");
}

static const struct routine {
    const char *name;
    const char *signature; /* A letter for each argument: b for a buffer, i for an integer. */
    bool (*queue)(const struct call *call, struct error *err);
} ROUTINES[] = {
    { "cublas_sgemm", "bbbiii", cublas_sgemm },
    { "device_copy", "bbi", device_copy },
};

static bool prepare(struct gpu_buffers *buffers, const struct step *step, const char *signature,
                    struct call *call)
{
    if (step->argument_count != strlen(signature))
        return false;
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct argument *argument = &step->arguments[i];
        if (signature[i] == 'b' ? argument->kind != ARGUMENT_BUFFER : !argument->is_integer)
            return false;
        call->values[i] =
            argument->is_integer ? (uint64_t)argument->integer : buffers_locate(buffers, argument);
    }
    call->element_bytes = element_size(step->arguments[0].buffer->type);
    return true;
}

bool vendor_queue(struct gpu_buffers *buffers, const struct step *step, CUstream stream)
{
    json_t *outcome = buffers->task->outcome;
    struct call call = { .stream = stream };
    struct error why;

    for (const struct routine *routine = ROUTINES; routine < ROUTINES + COUNT_OF(ROUTINES); routine++) {
        if (!text_equal(routine->name, step->name))
            continue;
        if (!prepare(buffers, step, routine->signature, &call))
            return outcome_fail(outcome, STATUS_INVALID_LAUNCH, "%s was given the wrong arguments",
                                step->name);
        return routine->queue(&call, &why) || outcome_fail(outcome, STATUS_UNSUPPORTED, "%s", why.message);
    }
    return outcome_fail(outcome, STATUS_UNSUPPORTED, "there is no vendor routine named %s", step->name);
}
