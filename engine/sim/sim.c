#include "engine/sim/sim.h"

#include "engine/model/model.h"
#include "engine/model/timeline.h"
#include "engine/sim/machine.h"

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

static bool run_step(struct simulation *simulation, const struct step *step, double *ms)
{
    if (step->kind == STEP_VENDOR)
        return outcome_fail(simulation->task->outcome, STATUS_UNSUPPORTED,
                            "%s is NVIDIA's own code, which needs a GPU", step->name);
    if (step->kind == STEP_LAUNCH)
        return run_launch(simulation, step, ms);
    if (step->kind != STEP_WAIT)
        machine_transfer(simulation->machine, step);
    return true;
}

static void report(const struct simulation *simulation, const double *running_ms)
{
    const struct task *task = simulation->task;
    json_t *outcome = task->outcome;

    machine_report(simulation->machine);
    timeline_report(&task->device, task->plan, running_ms, outcome);
    set_integer(outcome, "cycles",
                (int64_t)(get_number(outcome, "kernel_ms") * task->device.clock_mhz * 1e3));
    if (simulation->longest.bound)
        set_text(outcome, "bound", simulation->longest.bound);
    set_text(outcome, "time_source", simulation->is_sampled ? "sampled" : "modelled");
    set_text(outcome, "counter_source", "simulator");
    if (simulation->is_sampled || get_flag(task->options, "no_outputs"))
        outcome_fail(outcome, STATUS_UNCHECKED, "only a sample of the blocks was simulated");
}

void sim_run(struct task *task)
{
    struct simulation simulation = { .task = task, .machine = machine_open(task) };
    double *running_ms = allocate(task->plan->step_count, sizeof *running_ms);
    bool is_well = simulation.machine != NULL;

    for (size_t i = 0; is_well && i < task->plan->step_count; i++)
        is_well = run_step(&simulation, &task->plan->steps[i], &running_ms[i]);
    if (is_well)
        report(&simulation, running_ms);
    free(running_ms);
    machine_close(simulation.machine);
}
