/* Replays of a recording, by each route, against bare calls that set their arguments. */
#include "workload.h"

static const struct {
    const char *figure;
    const char *name;
} routes[] = {
    [CLUTCH_REPLAY_DEFAULT] = {"replay", "default"},
    [CLUTCH_REPLAY_BY_LIST] = {"replay_list", "list"},
    [CLUTCH_REPLAY_BY_KHRONOS] = {"replay_khronos", "khronos"},
    [CLUTCH_REPLAY_BY_QUALCOMM] = {"replay_qualcomm", "qualcomm"},
};

typedef struct player {
    clutch_queue *queue;
    clutch_recording *recording;
} player;

static bool replay_round(void *user)
{
    const player *self = user;
    return bench_check(clutch_replay(self->queue, self->recording, NULL, 0, NULL)) &&
           bench_check(clutch_queue_finish(self->queue));
}

static bool measure_route(bench_session *session, workload *work, clutch_replay_route route, player *self)
{
    for (size_t i = 0; i < LAUNCHES; i++)
        if (!bench_check(clutch_record_run(self->recording, CLUTCH_APPEND, work->kernel,
                                           WORKLOAD_ARGS(work, i & 1),
                                           &(clutch_launch){.global = clutch_1d(LAUNCH_ITEMS)})))
            return false;
    if (!replay_round(self))
        return false;
    const clutch_replay_route taken = clutch_recording_route(self->recording);
    if (route == CLUTCH_REPLAY_DEFAULT) {
        bench_report_text(session, "replay_route", routes[taken].name);
    } else if (taken != route) {
        workload_absent(session, routes[route].figure, "the driver lacks this route, or refuses it");
        return true;
    }
    bench_comparison result;
    if (!workload_compare(work, (bench_contender){replay_round, self}, 1, &result))
        return false;
    workload_report(session, routes[route].figure, result);
    return true;
}

bool bench_replay(bench_session *session, workload *work)
{
    bool passed = true;
    for (size_t i = 0; passed && i < sizeof routes / sizeof *routes; i++) {
        const clutch_recording_desc desc = {.route = (clutch_replay_route)i};
        player self = {.queue = work->queue};
        passed = bench_check(clutch_recording_create(session->context, &desc, &self.recording)) &&
                 measure_route(session, work, desc.route, &self);
        clutch_recording_release(self.recording);
    }
    return passed;
}
