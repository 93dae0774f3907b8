/* Adds native code to a context's stored entries, on threads of its own, so that no start waits for it. */
#ifndef CLUTCH_PROGRAM_UPGRADER_H
#define CLUTCH_PROGRAM_UPGRADER_H

#include "base/list.h"
#include "base/os_process.h"
#include "context/context.h"

enum { CLUTCH__MOST_UPGRADE_THREADS = 4 };

/* Zero is idle, once clutch__upgrader_open has been called. */
typedef struct clutch__upgrader {
    clutch_context *context;
    clutch__mutex mutex; /* Guards the rest. */
    clutch__condition changed;
    clutch__list waiting;
    size_t unfinished;
    size_t thread_count;
    bool ending;
    bool no_compiler;
    clutch__thread threads[CLUTCH__MOST_UPGRADE_THREADS];
} clutch__upgrader;

void clutch__upgrader_open(clutch__upgrader *upgrader, clutch_context *context);

/* Asks for an entry to be given native code; or, if the driver has `refused` that, to go without from now on.
 */
void clutch__upgrader_add(clutch__upgrader *upgrader, const clutch__digest *key, bool refused);

/* Blocks until all that was asked for is done, and helps with it. The second also ends the threads. */
void clutch__upgrader_drain(clutch__upgrader *upgrader);
void clutch__upgrader_close(clutch__upgrader *upgrader);

#endif
