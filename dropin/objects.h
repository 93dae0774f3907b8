/* While tracing: the client's live objects, and the queues whose profiling it did not ask for. */
#ifndef CLUTCH_DROPIN_OBJECTS_H
#define CLUTCH_DROPIN_OBJECTS_H

#include "dropin.h"
#include "trace/profiler.h"

/* `kind` is a literal: the handle's type without its cl_. */
void clutch__object_made(const void *handle, const char *kind);
void clutch__object_retained(const void *handle);
void clutch__object_released(const void *handle);

/* Reports those that are left; from then on, each change as it happens. */
void clutch__objects_report(void);

/* Replaces the entries that make queues and that would show their profiling. */
void clutch__intercept_queues(clutch__api *table, clutch__trace *trace, clutch__profiler *profiler);

/* 0 if the queue's work cannot be timed. */
uint64_t clutch__queue_track(cl_command_queue queue, bool *out_of_order);

#endif
