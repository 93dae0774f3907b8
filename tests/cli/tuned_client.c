/* Finds what `clutch tune --tag rows` stored, as docs/command.md describes, and prints it. */
#include <clutch/clutch.h>

#include <stdio.h>

static bool shape(void *user, const int64_t *values, clutch_range *global, clutch_range *local)
{
    (void)user;
    (void)local;
    *global = clutch_1d(64 / (size_t)values[0]);
    return true;
}

int main(void)
{
    clutch_tune_problem problem = {
        .program = &(clutch_program_desc){.file = "rows.cl", .options = "-D N=64"},
        .kernel_name = "rows",
        .global = clutch_1d(64),
        .local = clutch_1d(2),
        .fixed_group = true,
        .tag = "rows",
        .parameters = &(clutch_tune_parameter){"WPT", (const int64_t[]){1, 2, 4}, 3},
        .parameter_count = 1,
        .shape = shape,
    };
    clutch_context *context = NULL;
    clutch_kernel *kernel = NULL;
    clutch_tune_settings settings;
    bool failed =
        clutch_context_create(NULL, &context) || clutch_tune_lookup(context, &problem, &settings, &kernel);
    if (failed)
        fprintf(stderr, "%s\n", clutch_last_error());
    else
        printf("WPT=%d global=%zu tuned=%d\n", (int)settings.values[0], settings.global.size[0],
               settings.tuned);
    clutch_kernel_release(kernel);
    clutch_context_release(context);
    return failed;
}
