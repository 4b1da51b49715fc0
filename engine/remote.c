#include "engine/remote.h"

#include "base/kit.h"
#include "base/text.h"
#include "engine/launcher.h"
#include "engine/worker.h"

enum { DEFAULT_TIMEOUT_S = 20, LONGEST_TIMEOUT_S = 86400, START_CUDA_MS = 60000 };

static void stop(struct remote *remote, struct error *how)
{
    process_stop(&remote->process, how);
    remote->held_count = 0;
}

void remote_stop(struct remote *remote) { stop(remote, NULL); }

static bool start(struct remote *remote, struct error *err)
{
    if (remote->process.pid)
        return true;
    return remote->is_elsewhere
               ? launcher_start(remote, err)
               : process_start(&remote->process, (const char *[]){ kit_program(), "worker", NULL }, err);
}

static bool send_request(struct remote *remote, json_t *request)
{
    set_integer(request, "protocol", WORKER_PROTOCOL);
    const bool sent = wire_send(&remote->process.wire, request);
    json_decref(request);
    return sent;
}

json_t *remote_describe_gpu(struct remote *remote)
{
    struct error why;
    json_t *answer = NULL;

    if (start(remote, &why)) {
        remote->process.wire.patience_ms = START_CUDA_MS;
        if (send_request(remote, json_pack("{ss}", "ask", "gpu")))
            answer = wire_receive(&remote->process.wire);
    }
    if (!json_object_get(answer, "device"))
        stop(remote, &why);
    return answer ? answer : json_pack("{so}", "reason", json_text(why.message));
}

static bool is_held(const struct remote *remote, const struct array *input)
{
    for (size_t i = 0; i < remote->held_count; i++)
        if (remote->held_versions[i] == input->version)
            return true;
    return false;
}

static bool send_run(struct remote *remote, const struct plan *plan, json_t *module, json_t *device,
                     json_t *options)
{
    const struct buffer *const end = plan->buffers + plan->buffer_count;
    json_t *inputs = json_array();

    for (const struct buffer *buffer = plan->buffers; buffer < end; buffer++)
        json_array_append_new(inputs, buffer->is_uploaded ? json_pack("{sI sb}", "version",
                                                                      (json_int_t)buffer->input->version,
                                                                      "sent", !is_held(remote, buffer->input))
                                                          : json_null());
    bool sent =
        send_request(remote, json_pack("{ss sO sO sO sO so}", "ask", "run", "plan", plan->json, "module",
                                       module, "device", device, "options", options, "inputs", inputs));
    for (const struct buffer *buffer = plan->buffers; sent && buffer < end; buffer++)
        if (buffer->is_uploaded && !is_held(remote, buffer->input))
            sent = wire_send_bytes(&remote->process.wire, buffer->input->data, buffer_bytes(buffer));

    remote->held_count = 0;
    for (const struct buffer *buffer = plan->buffers; buffer < end; buffer++)
        if (buffer->is_uploaded)
            remote->held_versions[remote->held_count++] = buffer->input->version;
    return sent;
}

static void report_progress(const struct remote *remote, double done)
{
    json_t *event = json_pack("{ss sf}", "kind", "progress", "done", done);

    if (remote->listener)
        remote->listener(remote->context, event);
    json_decref(event);
}

static json_t *await_outcome(struct remote *remote)
{
    json_t *message, *outcome = NULL;

    while (!outcome && (message = wire_receive(&remote->process.wire))) {
        if (json_is_object(json_object_get(message, "outcome")))
            outcome = json_incref(json_object_get(message, "outcome"));
        else
            report_progress(remote, get_number(message, "progress"));
        json_decref(message);
    }
    return outcome;
}

static bool receive_outputs(struct remote *remote, struct plan *plan)
{
    struct error ignored;

    for (struct buffer *buffer = plan->buffers; buffer < plan->buffers + plan->buffer_count; buffer++) {
        if (!buffer->is_downloaded)
            continue;
        array_release(buffer->output);
        buffer->output = array_new(buffer->type, buffer->count, &ignored);
        if (!buffer->output ||
            !wire_receive_bytes(&remote->process.wire, buffer->output->data, buffer_bytes(buffer)))
            return false;
    }
    return true;
}

static json_t *explain_loss(struct remote *remote, struct error *why, double timeout_s)
{
    const bool hung = remote->process.pid && remote->process.wire.state == WIRE_SILENT;
    json_t *outcome = outcome_new();
    const bool was_running = remote->process.pid;

    stop(remote, why);
    if (!was_running)
        outcome_fail(outcome, STATUS_UNSUPPORTED, "%s", why->message);
    else if (remote->is_elsewhere && hung)
        outcome_fail(outcome, STATUS_TIMEOUT,
                     "nothing came through `%s` for %g s: the connection is lost, or the kernel never ends",
                     launcher_command(), timeout_s);
    else if (remote->is_elsewhere)
        outcome_fail(outcome, STATUS_UNSUPPORTED, "the connection through `%s` was lost: %s",
                     launcher_command(), why->message);
    else if (hung)
        outcome_fail(
            outcome, STATUS_TIMEOUT,
            "the kernel was stopped after %g s; look for an endless loop, or allow more with --timeout",
            timeout_s);
    else
        outcome_fail(outcome, STATUS_UNSUPPORTED, "the worker ended in the middle of the run: %s",
                     why->message);
    if (was_running && remote->is_elsewhere)
        launcher_announce(remote, "lost", get_text(outcome, "message"));
    outcome_flag(outcome, "kit_failure"); /* A limit on the clock is no ground for a mark. */
    return outcome;
}

json_t *remote_run(struct remote *remote, struct plan *plan, json_t *module, json_t *device, json_t *options)
{
    const double asked_s = get_number(options, "timeout_s");
    const double timeout_s = asked_s > 0 ? MIN(asked_s, LONGEST_TIMEOUT_S) : DEFAULT_TIMEOUT_S;
    struct error why;

    if (!start(remote, &why))
        return explain_loss(remote, &why, timeout_s);
    remote->process.wire.patience_ms = (int)(timeout_s * 1e3);

    json_t *outcome = send_run(remote, plan, module, device, options) ? await_outcome(remote) : NULL;
    if (!outcome || (outcome_status(outcome) == STATUS_OK && !receive_outputs(remote, plan))) {
        json_decref(outcome);
        return explain_loss(remote, &why, timeout_s);
    }
    /* After a fault a CUDA context is of no more use. */
    const enum status status = outcome_status(outcome);
    if (text_equal(get_text(options, "backend"), "gpu") && status != STATUS_OK &&
        status != STATUS_INVALID_LAUNCH)
        remote_stop(remote);
    return outcome;
}
