/* The key under which a problem's results are stored. */
#include "source/option_list.h"
#include "tune/results.h"

enum { DEVICE = 1, CODE, CONSTANTS, FLAGS, OPTION, KERNEL, TAG, SIZE, GROUP, PARAMETER, FREEDOM };

/* The program as the caller gave it. What the library adds for a flag depends on its tables, and on the
 * driver's version. */
static clutch_status put_program(const clutch__problem *problem, clutch_precision precision,
                                 clutch__text *fields)
{
    clutch_program_desc plain = problem->program;
    plain.flags = 0;
    plain.precision = precision;
    clutch__prepared prepared;
    clutch__option_list options = {0};
    clutch_status status = clutch__prepare(&problem->context->target, &plain, &prepared);
    if (!status && problem->given.parameter_count && prepared.kind != CLUTCH__INPUT_SOURCE)
        status = CLUTCH__FAIL(CLUTCH_INVALID, "parameters are macros, so they need a program from source");
    if (!status)
        status = clutch__options_parse(&options, plain.options);
    clutch__digest code = clutch__code_digest(&prepared);
    clutch__put_field(fields, CODE, &code, sizeof code);
    clutch__put_field(fields, CONSTANTS, prepared.constants.data, prepared.constants.size);
    clutch__put_number_field(fields, FLAGS, problem->program.flags);
    for (size_t i = 0; i < options.count; i++) {
        if (options.items[i]->kind != CLUTCH__OPTION_FLAG)
            continue;
        clutch__put_string_field(fields, OPTION, options.items[i]->name);
        if (options.items[i]->value)
            clutch__put_string_field(fields, OPTION, options.items[i]->value);
    }
    clutch__options_free(&options);
    clutch__prepared_free(&prepared);
    return status;
}

/* Stored results are found by this digest: add to it only what is empty for everyone so far. It takes the
 * driver's own strings, since a later release may identify a device better. */
clutch_status clutch__problem_key(const clutch__problem *problem, clutch_precision precision,
                                  clutch__digest *key)
{
    const clutch_tune_problem *given = &problem->given;
    const clutch_device_info *device = &problem->context->device->info;
    /* An Adreno's name may lack its model, which then ends its version. */
    const char *model = strstr(device->version, "Adreno");
    const char *const strings[] = {device->name, device->vendor, device->platform_name, model ? model : ""};
    clutch__text fields = {0};
    for (size_t i = 0; i < CLUTCH__COUNT(strings); i++)
        clutch__put_string_field(&fields, DEVICE, strings[i]);
    clutch_status status = put_program(problem, precision, &fields);
    clutch__put_string_field(&fields, KERNEL, given->kernel_name);
    clutch__put_string_field(&fields, TAG, given->tag ? given->tag : "");
    for (size_t i = 0; i < given->global.dimensions; i++)
        clutch__put_number_field(&fields, SIZE, given->global.size[i]);
    for (size_t i = 0; given->fixed_group && i < clutch__min(given->local.dimensions, 3); i++)
        clutch__put_number_field(&fields, GROUP, given->local.size[i]);
    for (size_t i = 0; i < given->parameter_count; i++)
        clutch__put_string_field(&fields, PARAMETER, given->parameters[i].name);
    clutch__put_number_field(&fields, FREEDOM,
                             (given->checks_bounds ? 1U : 0U) + (given->fixed_group ? 2U : 0U));
    clutch_status finished = clutch__key_finish(&fields, key);
    return status ? status : finished;
}
