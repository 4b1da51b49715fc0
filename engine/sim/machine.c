#include "engine/sim/machine.h"

#include <string.h>

#include "engine/sim/warp.h"

enum { STEPS_PER_BLOCK_LIMIT = 50000000, STEPS_PER_REPORT = 1 << 16 };

struct machine {
    struct task *task;
    struct regions regions; /* The plan's buffers come first, in order. */
    size_t lasting_regions;
    const struct step *launch;
    struct program program;
    struct site *sites;
    struct counters total;
};

static bool out_of_memory(struct machine *machine)
{
    outcome_fail(machine->task->outcome, STATUS_UNSUPPORTED,
                 "there is not enough memory to simulate this size");
    return outcome_flag(machine->task->outcome, "kit_failure");
}

static bool add_variable(struct machine *machine, const struct ptx_variable *variable, size_t size,
                         size_t copies)
{
    struct region *region = regions_add(&machine->regions, variable->name, variable->space, size, copies);
    const struct ptx_operand *values =
        variable->initial.item_count ? variable->initial.items : &variable->initial;
    const size_t element = (size_t)variable->type.bits / 8;

    if (!region)
        return out_of_memory(machine);
    if (variable->space == PTX_GLOBAL || variable->space == PTX_CONST)
        memset(region->bytes, 0, size);
    for (size_t i = 0; variable->has_initial && i < MIN(MAX(variable->initial.item_count, 1), size / element);
         i++)
        memcpy(region->bytes + i * element, &values[i].bits, MIN(element, sizeof values[i].bits));
    return true;
}

struct machine *machine_open(struct task *task)
{
    struct machine *machine = allocate(1, sizeof *machine);
    const struct ptx_module *ptx = task->module->ptx;
    bool is_ready = true;

    machine->task = task;
    for (size_t i = 0; is_ready && i < task->plan->buffer_count; i++) {
        const struct buffer *buffer = &task->plan->buffers[i];
        struct region *region =
            regions_add(&machine->regions, buffer->name, PTX_GLOBAL, buffer_bytes(buffer), 1);
        if (region)
            region->buffer = buffer;
        is_ready = region || out_of_memory(machine);
    }
    for (size_t i = 0; is_ready && i < ptx->variable_count; i++)
        if (ptx->variables[i].space != PTX_SHARED)
            is_ready = add_variable(machine, &ptx->variables[i], ptx->variables[i].bytes, 1);
    if (is_ready)
        return machine;
    machine_close(machine);
    return NULL;
}

void machine_close(struct machine *machine)
{
    if (!machine)
        return;
    if (machine->sites)
        machine_end(machine);
    regions_drop_from(&machine->regions, 0);
    free(machine->regions.items);
    free(machine);
}

static struct region *region_of(struct machine *machine, const struct buffer *buffer)
{
    int64_t offset;

    if (buffer->space == BUFFER_CONSTANT)
        return regions_find(&machine->regions, regions_address_of(&machine->regions, buffer->name), &offset);
    return &machine->regions.items[buffer - machine->task->plan->buffers];
}

void machine_transfer(struct machine *machine, const struct step *step)
{
    const size_t offset = step_offset(step), size = step_bytes(step);
    unsigned char *device = region_of(machine, step->buffer)->bytes + offset;

    if (step->kind == STEP_UPLOAD)
        memcpy(device, (char *)step->buffer->input->data + offset, size);
    else if (step->kind == STEP_DOWNLOAD)
        memcpy((char *)step->buffer->output->data + offset, device, size);
    else
        memset(device, step->fill_byte, size);
}

static uint64_t locate(void *context, const struct argument *argument)
{
    struct machine *machine = context;

    return regions_address(&machine->regions, region_of(machine, argument->buffer)) +
           argument->offset * element_size(argument->buffer->type);
}

static bool add_launch_memory(struct machine *machine, const struct step *launch)
{
    const struct ptx_function *function = launch->kernel->function;
    const struct ptx_module *ptx = machine->task->module->ptx;
    unsigned char parameters[PARAMETER_BYTES];
    size_t offset = 0;

    launch_parameters(launch, locate, machine, parameters);
    for (const struct ptx_variable *it = function->parameters;
         it < function->parameters + function->parameter_count; it++) {
        if (!add_variable(machine, it, it->bytes, 1))
            return false;
        offset = ROUND_UP(offset, it->bytes);
        memcpy(machine->regions.items[machine->regions.count - 1].bytes, parameters + offset, it->bytes);
        offset += it->bytes;
    }
    for (size_t i = 0; i < ptx->variable_count + function->variable_count; i++) {
        const struct ptx_variable *it =
            i < ptx->variable_count ? &ptx->variables[i] : &function->variables[i - ptx->variable_count];
        if ((it->space == PTX_SHARED || it->space == PTX_LOCAL) &&
            !add_variable(machine, it, it->is_extern ? launch->dynamic_shared : it->bytes,
                          it->space == PTX_LOCAL ? (size_t)extent_volume(launch->block) : 1))
            return false;
    }
    return true;
}

static void set_position(struct warp *warp, uint32_t lane, int index_register, int64_t index,
                         struct extent extent)
{
    const int64_t values[] = {
        index % extent.x, index / extent.x % extent.y, index / extent.x / extent.y, extent.x, extent.y,
        extent.z
    };

    for (size_t i = 0; i < COUNT_OF(values); i++)
        warp->registers[(size_t)index_register + i][lane] = (uint64_t)values[i];
}

static void start_warp(struct warp *warp, const struct step *launch, int64_t block)
{
    const int64_t lanes = MIN(extent_volume(launch->block) - (int64_t)warp->first_thread, WARP_SIZE);

    warp->block = block;
    warp->is_observed = true;
    warp->waiting = UINT32_MAX >> (WARP_SIZE - lanes);
    FOR_EACH_LANE (lane, warp->waiting) {
        warp->next[lane] = 0;
        set_position(warp, lane, REGISTER_TID, (int64_t)warp->first_thread + lane, launch->block);
        set_position(warp, lane, REGISTER_CTAID, block, launch->grid);
    }
}

/* Each round runs every warp up to its next barrier. */
static bool run_block(struct task *task, struct warp *warps, size_t warp_count, double done, uint64_t *steps)
{
    for (bool is_running = true; is_running;) {
        is_running = false;
        for (struct warp *warp = warps; warp < warps + warp_count; warp++) {
            warp->running = warp->waiting;
            warp->waiting = 0;
            while (warp->running) {
                if ((*steps)++ % STEPS_PER_REPORT == 0)
                    task_report_progress(task, done);
                if (*steps > STEPS_PER_BLOCK_LIMIT)
                    return outcome_fail(task->outcome, STATUS_TIMEOUT,
                                        "a block never ended; look for an endless loop");
                if (warp->batch->limit && *steps >= warp->batch->limit)
                    return true;
                if (!warp_step(warp))
                    return false;
            }
            is_running |= warp->waiting != 0;
        }
    }
    return true;
}

bool machine_begin(struct machine *machine, const struct step *launch)
{
    machine->launch = launch;
    machine->lasting_regions = machine->regions.count;
    if (!add_launch_memory(machine, launch))
        return false;
    machine->program = program_decode(launch->kernel->function, &machine->regions);
    machine->sites = allocate(machine->program.instruction_count, sizeof *machine->sites);
    for (size_t i = 0; i < machine->program.instruction_count; i++)
        machine->sites[i].source = machine->program.instructions[i].source;
    return true;
}

bool machine_run(struct machine *machine, const struct batch *batch)
{
    const struct step *launch = machine->launch;
    const size_t warp_count = (size_t)DIVIDE_UP(extent_volume(launch->block), WARP_SIZE);
    struct warp *warps = allocate(warp_count, sizeof *warps);
    bool is_well = true;

    for (size_t i = 0; i < warp_count; i++)
        warps[i] =
            (struct warp){ .program = &machine->program,
                           .regions = &machine->regions,
                           .sites = machine->sites,
                           .batch = batch,
                           .outcome = machine->task->outcome,
                           .first_thread = i * WARP_SIZE,
                           .registers = allocate(machine->program.register_count, sizeof *warps->registers) };
    for (int64_t n = 0; is_well && n < batch->count; n++) {
        uint64_t steps = 0;
        for (size_t i = 0; i < warp_count; i++)
            start_warp(&warps[i], launch, batch->blocks ? batch->blocks[n] : batch->first + n);
        is_well = run_block(machine->task, warps, warp_count, (double)n / (double)batch->count, &steps);
        if (batch->work)
            batch->work[n] = steps;
    }
    for (size_t i = 0; i < warp_count; i++)
        free(warps[i].registers);
    free(warps);
    return is_well;
}

struct site *machine_sites(struct machine *machine, size_t *count)
{
    *count = machine->program.instruction_count - 1;
    return machine->sites;
}

void machine_end(struct machine *machine)
{
    for (size_t i = 0; i < machine->program.instruction_count; i++)
        counters_add(&machine->total, &machine->sites[i].counters, 1);
    free(machine->sites);
    program_free(&machine->program);
    machine->sites = NULL;
    regions_drop_from(&machine->regions, machine->lasting_regions);
}

void machine_report(struct machine *machine) { counters_report(&machine->total, machine->task->outcome); }
