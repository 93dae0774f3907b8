/* A recording and a kernel whose results show the order of its launches. */
#ifndef TEST_REPLAY_RIG_H
#define TEST_REPLAY_RIG_H

#include "fake/client.h"

enum { ITEMS = 32, BYTES = ITEMS * sizeof(int32_t) };

typedef struct rig {
    clutch_recording *recording; /* Released when the case ends. */
    clutch_kernel *kernel;
    clutch_replay_route route; /* The one that the device's extensions promise. */
} rig;

/* One launch of x[i] = 3 * x[i] + add + 10 * lanes[0] + 100 * lanes[2]. */
typedef struct mix {
    clutch_buffer *buffer;
    int32_t add;
    int32_t lanes[3];
    size_t offset;
    size_t count; /* Default: ITEMS. */
    size_t group;
} mix;

rig *rig_new(clutch_replay_route wanted);
void rig_record(const rig *bench, size_t step, mix launch);
void rig_run(const rig *bench, mix launch);

/* On the default queue. Fails unless it takes the promised route. */
void rig_replay(const rig *bench);

#endif
