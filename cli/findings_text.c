/* Tells on standard error what a search dropped, which candidates led, and which won. */
#include "findings.h"

#include <inttypes.h>
#include <string.h>

/* A restriction may leave out millions. */
enum { MAX_LEFT_OUT_NAMED = 200 };

/* A build's error goes on with the compiler's log, of which the first error is enough here. */
static void print_detail(const char *detail)
{
    size_t length = strcspn(detail, "\n");
    fprintf(stderr, "%s%.*s", length ? ": " : "", (int)length, detail);
    const char *line = strstr(detail + length, "error");
    while (line && line[-1] != '\n')
        line--;
    if (line)
        fprintf(stderr, " %.*s", (int)strcspn(line, "\n"), line);
    fputc('\n', stderr);
}

/* What is dropped is not worded as options, so a script that searches for "NAME=VALUE" finds only settings
 * that work. */
static void print_dropped_values(const space *all, const int64_t *values)
{
    const parameter_list *parameters = &all->asked->parameters;
    for (size_t i = 0; i < parameters->count; i++)
        fprintf(stderr, "%s%s = %" PRId64, i ? ", " : "", parameters->names[i], values[i]);
}

static void print_dropped_trial(const space *all, const trial *tried)
{
    const clutch_tune_settings *settings = &tried->settings;
    fputs("dropped: ", stderr);
    print_dropped_values(all, settings->values);
    fprintf(stderr, "%s%s", all->asked->parameters.count ? ", " : "",
            settings->local.dimensions ? "group " : "the driver's group");
    print_sizes(&settings->local, stderr);
    if (settings->batch_modifier)
        fprintf(stderr, ", batch modifier %" PRId32, settings->batch_modifier);
    fprintf(stderr, ": it %s", endings[tried->ending].phrase);
    print_detail(tried->detail);
}

static void print_left_out(void *user, const int64_t *values, const refusal *why)
{
    fputs("left out: ", stderr);
    print_dropped_values(user, values);
    fprintf(stderr, ": %s\n", why->reason);
}

static void print_dropped(const findings *found)
{
    size_t left_out = found->all->restricted + found->all->misshapen;
    space_visit_refused(found->all, MAX_LEFT_OUT_NAMED, print_left_out, (void *)found->all);
    if (left_out > MAX_LEFT_OUT_NAMED)
        fprintf(stderr, "left out: %zu more, which --json names\n", left_out - MAX_LEFT_OUT_NAMED);
    for (size_t i = 0; i < found->trials.count; i++)
        if (found->trials.items[i].ending != CLUTCH_TRIAL_TIMED)
            print_dropped_trial(found->all, &found->trials.items[i]);
}

static void print_counts(const findings *found)
{
    if (!findings_dropped(found))
        return;
    fprintf(stderr, "candidates dropped: %zu", findings_dropped(found));
    const char *separator = " (";
    for (size_t ending = CLUTCH_TRIAL_TIMED + 1; ending < ENDING_COUNT; ending++) {
        if (!findings_count(found, ending))
            continue;
        fprintf(stderr, "%s%zu %s", separator, findings_count(found, ending), endings[ending].phrase);
        separator = ", ";
    }
    fputs(")\n", stderr);
}

void findings_print(const findings *found)
{
    const clutch_tune_settings *best = &found->best;
    print_dropped(found);
    for (size_t i = 0; i < found->leaders.count; i++) {
        const clutch_tune_settings *settings = &found->leaders.items[i].settings;
        fprintf(stderr, "%zu. %10.4f ms  ", i + 1, milliseconds(settings->time));
        print_settings(found->all, settings, stderr);
        fputs(settings->tuned ? "\n" : "  [default]\n", stderr);
    }
    fputs("best: ", stderr);
    print_settings(found->all, best, stderr);
    if (!best->tuned)
        fputs("\ngain: none, so the default stays", stderr);
    else if (best->time)
        fprintf(stderr, "\ngain: %.2fx over the default", findings_gain(found));
    else
        fputs("\ngain: not measured for this size", stderr);
    fprintf(stderr, "; candidates tried: %" PRIu64 "\n", best->trials);
    print_counts(found);
    if (*best->caution)
        fprintf(stderr, "caution: %s\n", best->caution);
    if (!best->finished)
        fputs("The budget ran out; the same command carries on from here.\n", stderr);
    else if (found->was_stored)
        fputs("This result was stored; --afresh searches again.\n", stderr);
}
