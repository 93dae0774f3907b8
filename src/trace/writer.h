/* Writes a Chrome trace. The file is whole JSON after every write, so a crash loses only its tail, and any
 * number of contexts and processes can add to it. */
#ifndef CLUTCH_TRACE_WRITER_H
#define CLUTCH_TRACE_WRITER_H

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"

typedef struct clutch__span {
    const char *name;
    const char *category;
    uint64_t track; /* A thread's id, or a queue's from clutch__trace_add_queue. */
    uint64_t start; /* On the clock of clutch__os_now. */
    uint64_t end;
    const char *detail; /* Optional. */
    const char *facts;  /* More members for its arguments, as JSON text. Optional. */
} clutch__span;

typedef struct clutch__trace {
    clutch__mutex mutex;
    int file;
    uint64_t process;
    uint64_t written_at;
    clutch__text pending;
    int error; /* The errno value of the first write that failed. */
    bool warned;
    clutch__logger logger;
    char path[];
} clutch__trace;

/* A file that this process has not traced to before is emptied, unless `append` is set. If spans
 * are lost, the next flush or the close warns of it, once; so hold no lock for those. */
clutch_status clutch__trace_open(const char *path, bool append, const clutch__logger *logger,
                                 clutch__trace **trace);

/* All the rest take NULL, and then do nothing. */
void clutch__trace_close(clutch__trace *trace);
void clutch__trace_add(clutch__trace *trace, const clutch__span *span);
void clutch__trace_flush(clutch__trace *trace);

/* Adds a span on this thread that ends now. */
void clutch__trace_since(clutch__trace *trace, uint64_t start, const char *category, const char *name,
                         const char *detail);

/* Names a new track, and returns it. `label` may be empty. */
uint64_t clutch__trace_add_queue(clutch__trace *trace, const char *device, const char *label);

#endif
