/* Turns the list in calls.inc into functions, and a table of them. */
#include "interface/calls.h"

#define NEED(pointer) (slot_is_null((slot){.name = #pointer}) ? NULL : (pointer))
#define MAY(pointer) (slot_is_null((slot){.name = #pointer, .optional = true}) ? NULL : (pointer))

#define SLOT(type, first_unknown, optional, is_result) \
    ((slot){#type, optional, is_result, sizeof(type), offsetof(type, first_unknown)})
#define STRUCT(type, first_unknown, optional, ...) \
    slot_struct(SLOT(type, first_unknown, optional, false), &(type){__VA_ARGS__})
#define SIZE(type, first_unknown) slot_size(SLOT(type, first_unknown, false, false))
#define NEED_IN(type, first_unknown, ...) \
    STRUCT(type, first_unknown, false, __VA_ARGS__), SIZE(type, first_unknown)
#define MAY_IN(type, first_unknown, ...) \
    STRUCT(type, first_unknown, true, __VA_ARGS__), SIZE(type, first_unknown)
#define RESULT(type, first_unknown, optional) slot_struct(SLOT(type, first_unknown, optional, true), NULL)
#define NEED_OUT(type, first_unknown) RESULT(type, first_unknown, false), SIZE(type, first_unknown)
#define MAY_OUT(type, first_unknown) RESULT(type, first_unknown, true), SIZE(type, first_unknown)

#define BUFFER_HOW MAY_IN(clutch_buffer_transfer, rows, .offset = 0)
#define IMAGE_HOW MAY_IN(clutch_image_transfer, y, .x = 0)
#define IMAGE_DESC NEED_IN(clutch_image_desc, type, .width = SIDE, .height = SIDE)
#define LAUNCH NEED_IN(clutch_launch, local, .global = clutch_1d(1))
#define PROGRAM STRUCT(clutch_program_desc, options, false, .source = probe_source)
#define PROBLEM                                                                         \
    NEED_IN(clutch_tune_problem, tag, .program = PROGRAM, .kernel_name = NEED("probe"), \
            .global = clutch_1d(1), .fixed_group = true),                               \
        SIZE(clutch_program_desc, options)
#define ARGUMENT NEED((clutch_arg[]){clutch_arg_buffer(given.buffer)}), 1
#define WAIT_LIST NEED((clutch_event *[]){NEED(given.event)})

/* For functions that give no status: an answer of NULL, 0 or false counts as a refusal. */
#define GIVES(answer) ((answer) ? CLUTCH_OK : CLUTCH_INVALID)
#define DOES(...) (__VA_ARGS__, CLUTCH_OK)

static char host[BYTES];
static void *address;
static const void *bytes;
static const char *text;
static const clutch_device *chosen;
static size_t count;

static const clutch_device *device(void)
{
    return clutch_context_device(given.context);
}

/* Where one of these three fails, so does the call that is given its NULL. */

static void *mapped_buffer(void)
{
    return clutch_buffer_map(given.queue, given.buffer, CLUTCH_ACCESS_READ, BYTES, NULL, &address) ? NULL
                                                                                                   : address;
}

static void *mapped_image(void)
{
    return clutch_image_map(given.queue, given.image, CLUTCH_ACCESS_READ, NULL, &address, &count) ? NULL
                                                                                                  : address;
}

static const clutch_arg *acquired(void)
{
    return clutch_gl_acquire(given.queue, &gl_buffer, 1) ? NULL : &gl_buffer;
}

static const clutch_recipe *empty_recipe(void)
{
    static clutch_recipe recipe;
    recipe.file = test_path("recipe");
    return clutch_recipe_create_file(recipe.file) ? NULL : &recipe;
}

/* A batch keeps the fault of one program's description for its wait. */
static clutch_status awaited(clutch_status created)
{
    if (created)
        return created;
    clutch_status status = clutch_batch_wait(made.batch);
    clutch_batch_release(made.batch);
    made.batch = NULL;
    return status;
}

static clutch_visit pass_entry(void *user, const clutch_cache_entry *entry)
{
    (void)user;
    (void)entry;
    return CLUTCH_VISIT_NEXT;
}

static void pass_total(void *user, const clutch_profile_total *total)
{
    (void)user;
    (void)total;
}

#define JOIN(a, b) a##b
#define CALL_AT(line) JOIN(call_at_, line)

#define CALL(...)                                \
    static clutch_status CALL_AT(__LINE__)(void) \
    {                                            \
        return __VA_ARGS__;                      \
    }
#include "interface/calls.inc"
#undef CALL

#define CALL(...) {#__VA_ARGS__, CALL_AT(__LINE__)},
const call calls[] = {
#include "interface/calls.inc"
    {0}};
