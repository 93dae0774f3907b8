/* Saves compiled programs: at once, or on a thread where fetching a binary is slow. */
#include "program/saver.h"

#include "base/background.h"
#include "base/os_process.h"

#include <stdlib.h>

/* Such a fetch is a second compile, under the same lock as the one that the first launch needs. So the thread
 * waits until nothing has been compiled for a while. */
static const uint64_t quiet_time = 1500000000;

typedef struct clutch__saver {
    clutch__mutex mutex;
    clutch__condition changed;
    clutch__thread thread;
    clutch_program *waiting; /* Linked by `next_to_save`; each holds a reference. */
    size_t saving;
    size_t compiling;
    uint64_t last_compile;
    bool ending;
} clutch__saver;

clutch__record clutch__program_record(const clutch_program *program, const clutch__text *binary)
{
    return (clutch__record){
        .parts = program->parts,
        .label = program->info.label,
        .device = program->context->device->info.name,
        .log = clutch__text_string(&program->log),
        .answers = clutch__bytes_of(program->signatures.data, program->signatures.size),
        .binary = clutch__bytes_of(binary->data, binary->size),
    };
}

static void save(const clutch_program *program)
{
    clutch_context *context = program->context;
    clutch__text binary = {0};
    clutch_status status = clutch__program_fetch_binary(program, &binary);
    clutch__record record = clutch__program_record(program, &binary);
    if (status)
        clutch__log(&context->logger, CLUTCH_LOG_INFO, "\"%s\" is not saved: %s", program->info.label,
                    clutch_last_error());
    else
        context->programs->stored += clutch__record_save(context->cache, &record, program->strikes);
    clutch__text_free(&binary);
}

/* Hold the lock, which it lets go of meanwhile. */
static void save_next(clutch__saver *saver)
{
    clutch_program *program = saver->waiting;
    saver->waiting = program->next_to_save;
    saver->saving++;
    clutch__unlock(&saver->mutex);
    /* A static's destructor may end the context after the driver's own have taken its compiler apart. */
    if (!clutch__exiting())
        save(program);
    clutch__program_drop(program);
    clutch__lock(&saver->mutex);
    saver->saving--;
    clutch__condition_wake_all(&saver->changed);
}

static void run(void *user)
{
    clutch__saver *saver = user;
    clutch__lock(&saver->mutex);
    while (!saver->ending) {
        uint64_t quiet = clutch__os_now() - saver->last_compile;
        if (!saver->waiting || saver->compiling) {
            clutch__condition_wait(&saver->changed, &saver->mutex);
        } else if (quiet < quiet_time) {
            clutch__condition_wait_for(&saver->changed, &saver->mutex, quiet_time - quiet);
        } else if (clutch__background_enter(CLUTCH__STEP_SAVE)) {
            save_next(saver);
            clutch__background_leave();
        } else {
            break;
        }
    }
    clutch__unlock(&saver->mutex);
}

clutch_status clutch__saver_open(clutch_context *context)
{
    context->saver = calloc(1, sizeof *context->saver);
    if (!context->saver)
        return CLUTCH__NO_MEMORY();
    clutch__mutex_init(&context->saver->mutex);
    clutch__condition_init(&context->saver->changed);
    return CLUTCH_OK;
}

void clutch__saver_take(clutch_program *program)
{
    clutch__saver *saver = program->context->saver;
    clutch__lock(&saver->mutex);
    bool later = program->context->device->quirks[CLUTCH__SAVE_IN_BACKGROUND] &&
                 (saver->thread.started || clutch__thread_start(&saver->thread, run, saver));
    if (later) {
        clutch__reference(&program->references);
        program->next_to_save = saver->waiting;
        saver->waiting = program;
    }
    clutch__unlock(&saver->mutex);
    if (!later)
        save(program);
    else
        clutch__watch_exit();
}

void clutch__saver_pause(clutch_context *context, bool paused)
{
    clutch__saver *saver = context->saver;
    clutch__lock(&saver->mutex);
    saver->compiling = paused ? saver->compiling + 1 : saver->compiling - 1;
    saver->last_compile = clutch__os_now();
    clutch__condition_wake_all(&saver->changed);
    clutch__unlock(&saver->mutex);
}

static void drain(clutch__saver *saver, bool ending)
{
    clutch__lock(&saver->mutex);
    while (saver->waiting || saver->saving) {
        if (saver->waiting)
            save_next(saver);
        else
            clutch__condition_wait(&saver->changed, &saver->mutex);
    }
    saver->ending = ending;
    clutch__condition_wake_all(&saver->changed);
    clutch__unlock(&saver->mutex);
}

clutch_status clutch_context_flush_cache(clutch_context *context)
{
    if (!context)
        return CLUTCH__NULL("context");
    if (clutch__forked())
        return CLUTCH__FORK_ERROR();
    drain(context->saver, false);
    return CLUTCH_OK;
}

void clutch__saver_close(clutch_context *context)
{
    if (!context->saver)
        return;
    drain(context->saver, true);
    clutch__thread_join(&context->saver->thread);
    free(context->saver);
}
