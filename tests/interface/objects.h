/* One object of every kind on the fake driver, for a call to work on. */
#ifndef INTERFACE_OBJECTS_H
#define INTERFACE_OBJECTS_H

#include "fake/client.h"
#include "support/raw.h"

enum { SIDE = 4, BYTES = 1024, GL_BUFFER_NAME = 3, GL_TEXTURE_NAME = 4 };

typedef struct objects {
    clutch_driver *driver;
    clutch_cache *cache;
    clutch_context *context;
    clutch_queue *queue;
    clutch_event *event;
    clutch_options *options;
    clutch_program *program;
    clutch_kernel *kernel;
    clutch_batch *batch;
    clutch_buffer *buffer;
    clutch_image *image;
    clutch_pinned *pinned;
    clutch_pool *pool;
    clutch_recording *recording;
    clutch_bundle bundle;
} objects;

extern objects given; /* The queue is the context's own, and the event is of finished work. */
/* A second buffer, image and set of options, an unused context, and an event that is yet to be signalled. */
extern objects other;
extern objects made; /* Empty, for what the call makes. */

extern const char probe_source[];
extern clutch_arg gl_buffer;

const fake_controls *objects_choose_driver(void);
void objects_open(void);
void objects_close(void);

#endif
