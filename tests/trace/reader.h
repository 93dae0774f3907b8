/* Reads a trace, with a parser that is not ours. */
#ifndef TEST_TRACE_READER_H
#define TEST_TRACE_READER_H

#include "work.h"

#define TRACE_FILE "trace.json"

typedef struct span {
    size_t count; /* Of those that match. The rest describes the last of them. */
    double start; /* Microseconds. */
    double end;
    int64_t track;
    const char *track_name; /* Empty if it has none. */
    const char *detail;
} span;

/* A context that traces to TRACE_FILE. */
clutch_context *traced_context(void);

/* Looks in TRACE_FILE, and fails unless all of it is JSON. */
span find_span(const char *category, const char *name);

#endif
