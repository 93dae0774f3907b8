/* What callers do with a context's programs: name, find, list and drop them. */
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

void clutch__programs_forget_names(clutch__programs *programs)
{
    clutch__table_clear(&programs->by_name, free_named);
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
