#include "engine/sim/sim.h"

#include "engine/model/model.h"
#include "engine/sim/machine.h"
#include "engine/span.h"

enum { FULL_RUN_INSTRUCTIONS = 20000000, SAMPLE_INSTRUCTIONS = 2000000 };

struct simulation {
    struct task *task;
    struct machine *machine;
    struct launch_time longest;
    bool is_sampled;
};

/* The first block shows what the rest would cost. */
static bool run_launch(struct simulation *simulation, const struct step *launch, double *ms)
{
    struct machine *machine = simulation->machine;
    const int64_t blocks = extent_volume(launch->grid);
    struct counters counters = { 0 };
    int64_t stride = 1, simulated = 1;
    uint64_t work;
    size_t site_count;

    if (!machine_begin(machine, launch) ||
        !machine_run(machine, &(struct batch){ .count = 1, .work = &work }))
        return false;
    const double expected = (double)work * (double)blocks;
    if (get_flag(simulation->task->options, "sample") && expected > FULL_RUN_INSTRUCTIONS)
        stride = (int64_t)(expected / SAMPLE_INSTRUCTIONS) | 1;
    for (int64_t block = stride; block < blocks; block += stride, simulated++)
        if (!machine_run(machine, &(struct batch){ .first = block, .count = 1 }))
            return false;
    struct site *sites = machine_sites(machine, &site_count);
    for (struct site *site = sites; site < sites + site_count; site++) {
        counters_add(&site->counters, &site->counters, (double)blocks / (double)simulated - 1);
        counters_add(&counters, &site->counters, 1);
    }
    machine_end(machine);
    simulation->is_sampled |= simulated < blocks;

    const struct launch_time time = model_launch(&simulation->task->device, launch, &counters);
    if (time.ms > simulation->longest.ms)
        simulation->longest = time;
    *ms += time.ms;
    return true;
}

static bool run_span(struct simulation *simulation, const struct span *span, double *ms)
{
    struct task *task = simulation->task;

    for (const struct step *step = span->steps; step < span->steps + span->step_count; step++) {
        if (step->kind == STEP_VENDOR)
            return outcome_fail(task->outcome, STATUS_UNSUPPORTED,
                                "%s is NVIDIA's own code, which needs a GPU", step->name);
        if (step->kind != STEP_LAUNCH) {
            machine_transfer(simulation->machine, step);
            *ms += model_transfer_ms(&task->device, step, task->plan->is_pinned);
        } else if (!run_launch(simulation, step, ms)) {
            return false;
        }
    }
    return true;
}

static void report(const struct simulation *simulation, const double *span_ms, double total_ms)
{
    json_t *outcome = simulation->task->outcome;

    machine_report(simulation->machine);
    for (int kind = 0; kind < SPAN_WAIT; kind++)
        set_number(outcome, span_columns[kind], span_ms[kind]);
    set_number(outcome, "total_ms", total_ms);
    set_integer(outcome, "cycles",
                (int64_t)(span_ms[SPAN_KERNEL] * simulation->task->device.clock_mhz * 1e3));
    if (simulation->longest.bound)
        set_text(outcome, "bound", simulation->longest.bound);
    set_text(outcome, "time_source", simulation->is_sampled ? "sampled" : "modelled");
    if (simulation->is_sampled)
        outcome_fail(outcome, STATUS_UNCHECKED, "only a sample of the blocks was simulated");
}

void sim_run(struct task *task)
{
    struct simulation simulation = { .task = task, .machine = machine_open(task) };
    size_t span_count;
    struct span *spans = plan_spans(task->plan, &span_count);
    double span_ms[SPAN_WAIT] = { 0 }, total_ms = 0;
    bool is_well = simulation.machine != NULL;

    for (const struct span *span = spans; is_well && span < spans + span_count; span++) {
        double ms = 0;
        if (span->kind == SPAN_WAIT)
            continue;
        is_well = run_span(&simulation, span, &ms);
        outcome_add_span(task->outcome, span_names[span->kind], span->stream, total_ms, ms, span->bytes);
        span_ms[span->kind] += ms;
        total_ms += ms;
    }
    if (is_well)
        report(&simulation, span_ms, total_ms);
    free(spans);
    machine_close(simulation.machine);
}
