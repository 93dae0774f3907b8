/* A context's table of programs, which builds each once however many threads ask. */
#include "context/command.h"
#include "program/program.h"

#include <stdlib.h>

typedef struct named {
    clutch__node node;
    clutch_program *program;
} named;

static void free_named(void *node)
{
    if (node)
        clutch__program_drop(((named *)node)->program);
    free(node);
}

clutch_status clutch__programs_open(clutch_context *context)
{
    context->programs = calloc(1, sizeof *context->programs);
    if (!context->programs)
        return CLUTCH__NO_MEMORY();
    clutch__mutex_init(&context->programs->mutex);
    clutch__mutex_init(&context->programs->compiler);
    clutch__condition_init(&context->programs->built);
    return CLUTCH_OK;
}

void clutch__programs_close(clutch_context *context)
{
    if (!context->programs)
        return;
    clutch__table_clear(&context->programs->by_name, free_named);
    clutch__table_clear(&context->programs->by_key, clutch__program_drop);
    free(context->programs);
}

/* A failure is told to those who wait, and then forgotten, so that the next caller tries afresh. */
static clutch_status build_claimed(clutch_program *program, const clutch__recipe *recipe)
{
    clutch_context *context = program->context;
    clutch__programs *programs = context->programs;
    if (recipe->fell_back)
        clutch__log(&context->logger, CLUTCH_LOG_INFO, "\"%s\" is built in float, as %s lacks fp16",
                    program->info.label, context->device->info.name);
    uint64_t start = context->trace ? clutch__os_now() : 0;
    clutch_status status = clutch__program_build(program, recipe);
    clutch__trace_since(context->trace, start, "build",
                        program->info.origin == CLUTCH_PROGRAM_CACHED ? "cache hit" : "build",
                        program->info.label);
    clutch__trace_flush(context->trace);
    if (status) {
        clutch__error_prefix("program \"%s\"", program->info.label);
        status = clutch__note_loss(context, status);
        clutch__text_free(&program->log);
        clutch__text_add(&program->log, clutch_last_error());
    }
    program->info.build_log = clutch__text_string(&program->log);
    program->info.half = recipe->half;
    program->info.non_uniform = recipe->non_uniform;

    clutch__lock(&programs->mutex);
    program->building = false;
    program->failure = status;
    program->opencl_error = clutch_last_opencl_error();
    if (status) {
        clutch__table_remove(&programs->by_key, &program->node.key);
        atomic_fetch_sub(&program->references, 1);
    }
    clutch__condition_wake_all(&programs->built);
    clutch__unlock(&programs->mutex);
    return status;
}

/* Hold the lock. */
static clutch_program *enter(clutch_context *context, const clutch__recipe *recipe)
{
    clutch_program *program = clutch__program_allocate(context, recipe->label.data);
    if (program) {
        program->node.key = recipe->key;
        program->building = true;
        clutch__table_insert(&context->programs->by_key, &program->node);
    }
    return program;
}

bool clutch__program_known(clutch_context *context, const clutch__recipe *recipe)
{
    clutch__lock(&context->programs->mutex);
    const clutch_program *found =
        (clutch_program *)clutch__table_find(&context->programs->by_key, &recipe->key);
    bool built = found && !found->building;
    clutch__unlock(&context->programs->mutex);
    return built;
}

clutch_program *clutch__program_claim(clutch_context *context, const clutch__recipe *recipe)
{
    clutch__lock(&context->programs->mutex);
    clutch_program *program =
        clutch__table_find(&context->programs->by_key, &recipe->key) ? NULL : enter(context, recipe);
    clutch__unlock(&context->programs->mutex);
    return program;
}

void clutch__program_hand_over(clutch_program *program)
{
    clutch__programs *programs = program->context->programs;
    clutch__lock(&programs->mutex);
    program->handed_over = true;
    clutch__condition_wake_all(&programs->built);
    clutch__unlock(&programs->mutex);
}

clutch_status clutch__program_obtain(clutch_context *context, const clutch__recipe *recipe,
                                     clutch_program **program)
{
    clutch__programs *programs = context->programs;
    clutch__lock(&programs->mutex);
    clutch_program *found = (clutch_program *)clutch__table_find(&programs->by_key, &recipe->key);
    bool claimed = !found;
    if (claimed)
        found = enter(context, recipe);
    if (found)
        clutch__reference(&found->references);
    while (!claimed && found->building) {
        claimed = found->handed_over;
        found->handed_over = false;
        if (!claimed)
            clutch__condition_wait(&programs->built, &programs->mutex);
    }
    clutch__unlock(&programs->mutex);
    if (!found)
        return CLUTCH__NO_MEMORY();

    clutch_status status = claimed ? build_claimed(found, recipe) : found->failure;
    if (status && !claimed)
        clutch__error_set(found->opencl_error, "%s", found->log.size ? found->log.data : "the build failed");
    if (status)
        clutch__program_drop(found);
    else
        *program = found;
    return status;
}

clutch_status clutch_program_create_sized(clutch_context *context, const clutch_program_desc *desc,
                                          size_t desc_size, clutch_program **program)
{
    if (!CLUTCH__CLEAR(program) || !context)
        return CLUTCH__NULL("context and program");
    clutch_program_desc wanted;
    clutch__recipe recipe = {0};
    clutch_status status = clutch__struct_in(&wanted, sizeof wanted, desc, desc_size);
    if (!status)
        status = clutch__context_check(context);
    if (!status)
        status = clutch__prepare(&context->target, &wanted, &recipe);
    if (!status)
        status = clutch__program_obtain(context, &recipe, program);
    if (!status)
        clutch_context_retain(context);
    clutch__recipe_free(&recipe);
    return status;
}

static bool is_in_table(clutch__programs *programs, const clutch_program *program)
{
    return clutch__table_find(&programs->by_key, &program->node.key) == &program->node;
}

/* A wrapped or dropped program may stand under several names, and is listed for the first. */
static bool is_first_name(clutch__programs *programs, const named *name)
{
    const clutch__node *node = clutch__table_next(&programs->by_name, NULL);
    while (((const named *)node)->program != name->program)
        node = clutch__table_next(&programs->by_name, node);
    return node == &name->node;
}

static void list_one(clutch_program *program, clutch_program **list, size_t capacity, size_t *count)
{
    if (*count < capacity) {
        clutch_program_retain(program);
        list[*count] = program;
    }
    ++*count;
}

clutch_status clutch_context_list_programs(clutch_context *context, clutch_program **programs,
                                           size_t capacity, size_t *count)
{
    if (count)
        *count = 0;
    if (!context || !count || (capacity && !programs))
        return CLUTCH__NULL("context, programs and count");
    if (clutch__forked())
        return CLUTCH__FORK_ERROR();
    clutch__programs *table = context->programs;
    clutch__lock(&table->mutex);
    for (clutch__node *node = NULL; (node = clutch__table_next(&table->by_key, node)) != NULL;)
        if (!((clutch_program *)node)->building)
            list_one((clutch_program *)node, programs, capacity, count);
    for (clutch__node *node = NULL; (node = clutch__table_next(&table->by_name, node)) != NULL;)
        if (!is_in_table(table, ((named *)node)->program) && is_first_name(table, (named *)node))
            list_one(((named *)node)->program, programs, capacity, count);
    clutch__unlock(&table->mutex);
    return CLUTCH_OK;
}

clutch_status clutch_context_add_program(clutch_context *context, const char *name, clutch_program *program)
{
    if (!context || !name || !program)
        return CLUTCH__NULL("context, name and program");
    clutch_status status = clutch__forked() ? CLUTCH__FORK_ERROR()
                                            : clutch__same_context(context, program->context, "the program");
    if (status)
        return status;
    named *added = malloc(sizeof *added);
    if (!added)
        return CLUTCH__NO_MEMORY();
    *added = (named){.node.key = clutch__digest_of_string(name), .program = program};
    clutch__reference(&program->references);

    clutch__lock(&context->programs->mutex);
    clutch__node *old = clutch__table_remove(&context->programs->by_name, &added->node.key);
    clutch__table_insert(&context->programs->by_name, &added->node);
    clutch__unlock(&context->programs->mutex);
    free_named(old);
    return CLUTCH_OK;
}

clutch_status clutch_context_find_program(clutch_context *context, const char *name, clutch_program **program)
{
    if (!CLUTCH__CLEAR(program) || !context || !name)
        return CLUTCH__NULL("context, name and program");
    if (clutch__forked())
        return CLUTCH__FORK_ERROR();
    clutch__digest key = clutch__digest_of_string(name);
    clutch__lock(&context->programs->mutex);
    const named *found = (const named *)clutch__table_find(&context->programs->by_name, &key);
    *program = found ? found->program : NULL;
    clutch_program_retain(*program);
    clutch__unlock(&context->programs->mutex);
    return *program ? CLUTCH_OK
                    : CLUTCH__FAIL(CLUTCH_NOT_FOUND, "the context has no program named \"%s\"", name);
}

/* Takes one reference to the program, or to any built one, out of the tables. */
static clutch_program *take_out(clutch__programs *programs, clutch_program *wanted)
{
    for (clutch__node *node = NULL; (node = clutch__table_next(&programs->by_name, node)) != NULL;) {
        clutch_program *program = ((named *)node)->program;
        if (!wanted || program == wanted) {
            free(clutch__table_remove(&programs->by_name, &node->key));
            return program;
        }
    }
    for (clutch__node *node = NULL; (node = clutch__table_next(&programs->by_key, node)) != NULL;)
        if (wanted ? node == &wanted->node : !((clutch_program *)node)->building)
            return (clutch_program *)clutch__table_remove(&programs->by_key, &node->key);
    return NULL;
}

clutch_status clutch_context_drop_program(clutch_context *context, clutch_program *program)
{
    if (!context)
        return CLUTCH__NULL("context");
    if (clutch__forked())
        return CLUTCH__FORK_ERROR();
    if (program && clutch__same_context(context, program->context, "the program"))
        return CLUTCH_INVALID;
    for (bool more = true; more;) {
        clutch__lock(&context->programs->mutex);
        clutch_program *taken = take_out(context->programs, program);
        clutch__unlock(&context->programs->mutex);
        more = taken != NULL;
        clutch__program_drop(taken);
    }
    return CLUTCH_OK;
}
