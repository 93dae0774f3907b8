/* Gathers the device's times of queued commands as they end, into totals and the trace. */
#ifndef CLUTCH_TRACE_PROFILER_H
#define CLUTCH_TRACE_PROFILER_H

#include "base/table.h"
#include "driver/api.h"
#include "trace/writer.h"

#include <clutch/profile.h>

/* A command that has just been queued. */
typedef struct clutch__queued {
    cl_event event; /* NULL if the host did the work, and has finished. */
    const char *name;
    const char *label; /* Optional. */
    bool is_kernel;
    uint64_t track;
    uint64_t begun;    /* The host's time just before the driver was called. */
    bool out_of_order; /* Its queue is. */
    const char *facts; /* As in a span. */
} clutch__queued;

typedef struct clutch__profiler clutch__profiler;

/* It takes over the trace, which may be NULL, even on failure. */
clutch_status clutch__profiler_open(const clutch__api *api, clutch__trace *trace,
                                    clutch__profiler **profiler);
void clutch__profiler_close(clutch__profiler *profiler);

/* Takes a reference of its own to the event, and never waits. */
void clutch__profiler_add(clutch__profiler *profiler, const clutch__queued *command);

/* Gathers what has ended, and writes the trace. Takes NULL. */
void clutch__profiler_collect(clutch__profiler *profiler);

/* The event's reference count, less the profiler's own. */
cl_int clutch__profiler_event_references(clutch__profiler *profiler, cl_event event, cl_uint *count);

/* Shows what has been gathered, and does not call the driver. */
clutch_status clutch__profiler_visit(clutch__profiler *profiler, bool reset, clutch_profile_total_fn visit,
                                     void *user);

/* Reads the timestamps of an event that has ended. False if they cannot be right. */
typedef struct clutch__timestamps {
    cl_ulong queued, start, end;
} clutch__timestamps;
bool clutch__read_timestamps(const clutch__api *api, cl_event event, uint64_t longest,
                             clutch__timestamps *times);

#endif
