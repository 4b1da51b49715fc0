#include "engine/gpu/buffers.h"

#include <string.h>

enum { MARGIN = 4096 };

static bool check(const struct gpu_buffers *buffers, CUresult result)
{
    return driver_check(buffers->task->outcome, result);
}

static struct gpu_buffer *twin_of(struct gpu_buffers *buffers, const struct buffer *buffer)
{
    return &buffers->items[buffer - buffers->task->plan->buffers];
}

static CUarray_format texel_format(const struct buffer *buffer)
{
    switch (buffer->type) {
    case ELEMENT_U8: return CU_AD_FORMAT_UNSIGNED_INT8;
    case ELEMENT_I32: return CU_AD_FORMAT_SIGNED_INT32;
    case ELEMENT_U32: return CU_AD_FORMAT_UNSIGNED_INT32;
    default: return CU_AD_FORMAT_FLOAT;
    }
}

static bool create_array(struct gpu_buffers *buffers, const struct buffer *buffer)
{
    const CUDA_ARRAY3D_DESCRIPTOR shape = {
        .Width = buffer->width,
        .Height = buffer_bytes(buffer) / buffer_row_bytes(buffer),
        .Format = texel_format(buffer),
        .NumChannels = (unsigned)buffer->components,
        .Flags = buffer->is_surface ? CUDA_ARRAY3D_SURFACE_LDST : 0,
    };
    const size_t widest = (size_t)driver_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH);
    const size_t tallest = (size_t)driver_attribute(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT);

    if (shape.Width > widest || shape.Height > tallest)
        return outcome_fail(buffers->task->outcome, STATUS_INVALID_LAUNCH,
                            "%s is %zux%zu, and a texture on this card is at most %zux%zu", buffer->name,
                            shape.Width, shape.Height, widest, tallest);
    return check(buffers, cuda.cuArray3DCreate(&twin_of(buffers, buffer)->array, &shape));
}

static bool allocate_one(struct gpu_buffers *buffers, const struct buffer *buffer)
{
    struct gpu_buffer *twin = twin_of(buffers, buffer);

    if (buffer->space == BUFFER_CONSTANT)
        return check(buffers, cuda.cuModuleGetGlobal(&twin->address, NULL, buffers->module, buffer->name));
    if (buffer->space == BUFFER_TEXTURE)
        return create_array(buffers, buffer);
    if (!check(buffers, cuda.cuMemAlloc(&twin->address, buffer_bytes(buffer) + 2 * (size_t)MARGIN)))
        return false;
    twin->address += MARGIN;
    return true;
}

static bool create_texture(struct gpu_buffers *buffers, const struct buffer *buffer)
{
    struct gpu_buffer *twin = twin_of(buffers, buffer);
    const CUDA_TEXTURE_DESC reading = {
        .addressMode = { CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_CLAMP },
        .filterMode = CU_TR_FILTER_MODE_POINT,
        .flags = CU_TRSF_READ_AS_INTEGER,
    };
    CUDA_RESOURCE_DESC source;

    memset(&source, 0, sizeof source); /* An initialiser would leave most of the union as it was. */
    if (twin->array) {
        source.resType = CU_RESOURCE_TYPE_ARRAY;
        source.res.array.hArray = twin->array;
    } else {
        source.resType = CU_RESOURCE_TYPE_LINEAR;
        source.res.linear.devPtr = twin->address;
        source.res.linear.format = texel_format(buffer);
        source.res.linear.numChannels = (unsigned)buffer->components;
        source.res.linear.sizeInBytes = buffer_bytes(buffer);
    }
    return twin->texture ||
           check(buffers, buffer->is_surface
                              ? cuda.cuSurfObjectCreate(&twin->texture, &source)
                              : cuda.cuTexObjectCreate(&twin->texture, &source, &reading, NULL));
}

bool buffers_allocate(struct gpu_buffers *buffers)
{
    const struct plan *plan = buffers->task->plan;

    for (size_t i = 0; i < plan->buffer_count; i++)
        if (!allocate_one(buffers, &plan->buffers[i]))
            return false;
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        for (size_t i = 0; i < step->argument_count; i++)
            if (step->arguments[i].kind == ARGUMENT_TEXTURE &&
                !create_texture(buffers, step->arguments[i].buffer))
                return false;
    return true;
}

void buffers_free(struct gpu_buffers *buffers)
{
    for (size_t i = 0; i < buffers->task->plan->buffer_count; i++) {
        struct gpu_buffer *twin = &buffers->items[i];
        if (twin->texture)
            (buffers->task->plan->buffers[i].is_surface ? cuda.cuSurfObjectDestroy
                                                        : cuda.cuTexObjectDestroy)(twin->texture);
        if (twin->array)
            cuda.cuArrayDestroy(twin->array);
        if (twin->address && buffers->task->plan->buffers[i].space == BUFFER_GLOBAL)
            cuda.cuMemFree(twin->address - MARGIN);
        *twin =
            (struct gpu_buffer){ .pinned_input = twin->pinned_input, .pinned_output = twin->pinned_output };
    }
}

static bool pin_copy(struct gpu_buffers *buffers, const struct array *array, void **pinned)
{
    if (!array || array->count == 0)
        return true;
    if (!check(buffers, cuda.cuMemHostAlloc(pinned, array_bytes(array), 0)))
        return false;
    memcpy(*pinned, array->data, array_bytes(array));
    return true;
}

bool buffers_pin(struct gpu_buffers *buffers)
{
    const struct plan *plan = buffers->task->plan;

    for (size_t i = 0; plan->is_pinned && i < plan->buffer_count; i++)
        if (!pin_copy(buffers, plan->buffers[i].input, &buffers->items[i].pinned_input) ||
            !pin_copy(buffers, plan->buffers[i].output, &buffers->items[i].pinned_output))
            return false;
    return true;
}

void buffers_unpin(struct gpu_buffers *buffers)
{
    for (size_t i = 0; i < buffers->task->plan->buffer_count; i++) {
        const struct buffer *buffer = &buffers->task->plan->buffers[i];
        const struct gpu_buffer *twin = &buffers->items[i];
        if (twin->pinned_input)
            cuda.cuMemFreeHost(twin->pinned_input);
        if (!twin->pinned_output)
            continue;
        if (outcome_status(buffers->task->outcome) == STATUS_OK)
            memcpy(buffer->output->data, twin->pinned_output, buffer_bytes(buffer));
        cuda.cuMemFreeHost(twin->pinned_output);
    }
}

bool buffers_poison(struct gpu_buffers *buffers, CUstream stream)
{
    const struct plan *plan = buffers->task->plan;

    for (size_t i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].space == BUFFER_GLOBAL &&
            !check(buffers,
                   cuda.cuMemsetD8Async(buffers->items[i].address - MARGIN, POISON_BYTE,
                                        buffer_bytes(&plan->buffers[i]) + 2 * (size_t)MARGIN, stream)))
            return false;
    return true;
}

static bool check_margin(struct gpu_buffers *buffers, const struct buffer *buffer, CUdeviceptr start,
                         const char *side)
{
    unsigned char margin[MARGIN];

    if (!check(buffers, cuda.cuMemcpyDtoH(margin, start, sizeof margin)))
        return false;
    for (size_t i = 0; i < sizeof margin; i++)
        if (margin[i] != POISON_BYTE)
            return outcome_fail(buffers->task->outcome, STATUS_OUT_OF_BOUNDS, "the GPU wrote %s %s", side,
                                buffer->name);
    return true;
}

static bool check_input(struct gpu_buffers *buffers, const struct step *upload)
{
    enum { PIECE = 4 << 20 };
    const struct buffer *buffer = upload->buffer;
    const size_t end = step_offset(upload) + step_bytes(upload);
    char *piece = allocate(MIN(step_bytes(upload), PIECE), 1);
    bool is_same = true;

    for (size_t at = step_offset(upload); is_same && at < end; at += PIECE) {
        const size_t bytes = MIN(end - at, PIECE);
        is_same = check(buffers, cuda.cuMemcpyDtoH(piece, twin_of(buffers, buffer)->address + at, bytes)) &&
                  (memcmp(piece, (const char *)buffer->input->data + at, bytes) == 0 ||
                   outcome_fail(buffers->task->outcome, STATUS_OUT_OF_BOUNDS, "the GPU wrote to the input %s",
                                buffer->name));
    }
    free(piece);
    return is_same;
}

bool buffers_check_untouched(struct gpu_buffers *buffers)
{
    const struct plan *plan = buffers->task->plan;

    for (const struct buffer *buffer = plan->buffers; buffer < plan->buffers + plan->buffer_count; buffer++) {
        const CUdeviceptr start = twin_of(buffers, buffer)->address;
        if (buffer->space == BUFFER_GLOBAL &&
            (!check_margin(buffers, buffer, start - MARGIN, "before the start of") ||
             !check_margin(buffers, buffer, start + buffer_bytes(buffer), "past the end of")))
            return false;
    }
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++)
        if (step->kind == STEP_UPLOAD && step->buffer->space == BUFFER_GLOBAL && step->buffer->is_read_only &&
            !check_input(buffers, step))
            return false;
    return true;
}

static CUresult upload(const struct gpu_buffer *twin, const struct step *step, CUstream stream)
{
    const struct buffer *buffer = step->buffer;
    const char *source =
        (const char *)(twin->pinned_input ? twin->pinned_input : buffer->input->data) + step_offset(step);

    if (!twin->array)
        return cuda.cuMemcpyHtoDAsync(twin->address + step_offset(step), source, step_bytes(step), stream);

    const CUDA_MEMCPY2D rows = {
        .srcMemoryType = CU_MEMORYTYPE_HOST,
        .srcHost = source,
        .srcPitch = buffer_row_bytes(buffer),
        .dstMemoryType = CU_MEMORYTYPE_ARRAY,
        .dstArray = twin->array,
        .dstY = step_offset(step) / buffer_row_bytes(buffer),
        .WidthInBytes = buffer_row_bytes(buffer),
        .Height = step_bytes(step) / buffer_row_bytes(buffer),
    };
    return cuda.cuMemcpy2DAsync(&rows, stream);
}

static CUresult download(const struct gpu_buffer *twin, const struct step *step, CUstream stream)
{
    const struct buffer *buffer = step->buffer;
    char *target =
        (char *)(twin->pinned_output ? twin->pinned_output : buffer->output->data) + step_offset(step);

    if (!twin->array)
        return cuda.cuMemcpyDtoHAsync(target, twin->address + step_offset(step), step_bytes(step), stream);

    const CUDA_MEMCPY2D rows = {
        .srcMemoryType = CU_MEMORYTYPE_ARRAY,
        .srcArray = twin->array,
        .srcY = step_offset(step) / buffer_row_bytes(buffer),
        .dstMemoryType = CU_MEMORYTYPE_HOST,
        .dstHost = target,
        .dstPitch = buffer_row_bytes(buffer),
        .WidthInBytes = buffer_row_bytes(buffer),
        .Height = step_bytes(step) / buffer_row_bytes(buffer),
    };
    return cuda.cuMemcpy2DAsync(&rows, stream);
}

bool buffers_queue(struct gpu_buffers *buffers, const struct step *step, CUstream stream)
{
    const struct gpu_buffer *twin = twin_of(buffers, step->buffer);
    const CUdeviceptr start = twin->address + step_offset(step);

    if (step->count == 0)
        return true;
    if (step->kind == STEP_UPLOAD)
        return check(buffers, upload(twin, step, stream));
    if (step->kind == STEP_FILL)
        return check(buffers,
                     cuda.cuMemsetD8Async(start, (unsigned char)step->fill_byte, step_bytes(step), stream));
    return check(buffers, download(twin, step, stream));
}

uint64_t buffers_locate(void *context, const struct argument *argument)
{
    const struct gpu_buffer *twin = twin_of(context, argument->buffer);

    if (argument->kind == ARGUMENT_TEXTURE)
        return twin->texture;
    return twin->address + argument->offset * element_size(argument->buffer->type);
}
