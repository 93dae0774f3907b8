/* Finding a kernel's best work-group size, -D values and batch modifier. Results are kept in the cache, and
 * nothing uses them unasked: clutch_tune_lookup hands them to the caller. */
#ifndef CLUTCH_TUNE_H
#define CLUTCH_TUNE_H

#include <clutch/launch.h>
#include <clutch/program.h>
#include <clutch/recording.h>

#include <string.h>

CLUTCH_BEGIN_DECLARATIONS

enum { CLUTCH_TUNE_MAX_PARAMETERS = 16 };

/* A macro and the values to try, at most 64. The first is the default. It never grows. */
typedef struct clutch_tune_parameter {
    const char *name;
    const int64_t *values;
    size_t count;
} clutch_tune_parameter;

/* Given one value for each parameter, returns false if they break a constraint, and otherwise may change the
 * sizes, which start as the problem's. A group that it sets is not searched. It must give the same answer
 * every time. */
typedef bool (*clutch_tune_shape_fn)(void *user, const int64_t *values, clutch_range *global,
                                     clutch_range *local);

/* Given one value for each parameter, may change the scalars and the sizes of local memory in a copy of the
 * arguments. It must leave the rest, and give the same answer every time. */
typedef void (*clutch_tune_args_fn)(void *user, const int64_t *values, clutch_arg *args, size_t arg_count);

/* What is tuned. Results are kept by the names of the device, its vendor and its platform, the program with
 * its options, the kernel, the parameters' names, the global size, the tag, the three flags and a fixed
 * group. They outlive an update of the driver. */
typedef struct clutch_tune_problem {
    const clutch_program_desc *program; /* From source; without the parameters' macros. */
    const char *kernel_name;
    clutch_range global;
    clutch_range local; /* The default group, which stays unless it is beaten. Optional. */
    /* As in clutch_launch: only then are groups tried that do not divide the global size. */
    bool checks_bounds;
    bool fixed_group; /* The kernel depends on its group's size, so only `local`, or the shape's, is used. */
    const char *tag;  /* Whatever else the speed depends on, such as sizes among the arguments. Optional. */
    const clutch_tune_parameter *parameters;
    size_t parameter_count;
    clutch_tune_shape_fn shape; /* Optional. */
    void *shape_user;
    /* A kernel whose kept arguments clutch_tune takes when it is given no list. With no `program`, it also
     * stands for that and for `kernel_name`, and there can be no parameters. Results are then kept apart from
     * those of the same program by its description. The kernel itself is never launched or changed. */
    clutch_kernel *kernel;
    /* The kernel is right in a group of any size. Without this, the group stays as it is given if the kernel
     * uses local memory or asks about its group, or if Clutch does not have its source. */
    bool any_group;
    clutch_tune_args_fn adjust_args; /* Optional. It is given `shape_user`. */
} clutch_tune_problem;

typedef struct clutch_tune_settings {
    int64_t values[CLUTCH_TUNE_MAX_PARAMETERS]; /* In the parameters' order. */
    uint64_t time;                              /* Nanoseconds, as measured; 0 if it never was. */
    uint64_t default_time;                      /* The default's, in the same run. */
    uint64_t trials;                            /* Candidates tried so far, in all runs. */
    bool tuned;                                 /* These are not the default. */
    bool finished; /* The search ran to its end, so only more effort has anything to do. */
    /* The rest is as in clutch_launch. `global` is not yet rounded up to whole groups. */
    bool checks_bounds;
    int32_t batch_modifier;
    clutch_range global;
    clutch_range local;
    /* Why some candidates were not tried, as a sentence that lives as long as the library; else empty. */
    const char *caution;
    size_t effort; /* The most that has been asked for, so only more opens the search again; 0 after a quick
                      one. */
} clutch_tune_settings;

/* The launch that goes with the settings. */
static inline clutch_launch clutch_tune_launch(const clutch_tune_settings *settings)
{
    clutch_launch launch;
    memset(&launch, 0, sizeof launch);
    launch.global = settings->global;
    launch.local = settings->local;
    launch.checks_bounds = settings->checks_bounds;
    launch.batch_modifier = settings->batch_modifier;
    return launch;
}

typedef void (*clutch_tune_settings_fn)(void *user, const clutch_tune_settings *settings);

typedef enum clutch_trial_outcome {
    CLUTCH_TRIAL_TIMED,
    CLUTCH_TRIAL_NOT_BUILT,
    CLUTCH_TRIAL_NOT_RUN,         /* Its launch was refused, or gave no time that can be believed. */
    CLUTCH_TRIAL_WRONG,           /* Its output differs. */
    CLUTCH_TRIAL_CRASHED,         /* An earlier process ended while it was being tried. */
    CLUTCH_TRIAL_DROPPED_EARLIER, /* An earlier search dropped it, for one of those reasons. */
} clutch_trial_outcome;

/* `detail` is the error of a dropped candidate, or empty. It and `settings` live for the call. */
typedef void (*clutch_tune_trial_fn)(void *user, const clutch_tune_settings *settings,
                                     clutch_trial_outcome outcome, const char *detail);

typedef struct clutch_tune_desc {
    /* How far a float may differ from the default's output, as a share of its size or of the output's usual
     * size, whichever is more. Default: 1e-4, and 1e-2 for half. Other types, and typedefs, must be equal. */
    double tolerance;

    /* The percentage of candidates to try, chosen by a model of those so far; 100 tries all. More than before
     * opens a finished search again. Default: 22. */
    uint32_t effort;
    bool afresh; /* Forget what is stored. */
    /* Called after each trial and each turn of the final; `total` is an estimate. */
    clutch_progress_fn progress;
    void *progress_user;
    /* Called at the end for each finalist and the default, the fastest first. */
    clutch_tune_settings_fn leader;
    void *leader_user;
    const char *label; /* Shown in lists of results. Default: the kernel's name. */
    double budget;     /* Seconds, passed by one trial at most. Default: no limit. */
    /* Searches only the group and the batch modifier, in at most 24 launches, for a kernel whose source shows
     * that they cannot change its output. The problem must have no parameters. */
    bool quick;
    /* Called for each candidate, those of earlier searches first. With it, every candidate's output is
     * checked, and not only that of the leaders. */
    clutch_tune_trial_fn trial;
    void *trial_user;
    /* The right contents of each memory argument after one launch, or NULL for any that is not known.
     * Candidates are held to these, and a default that differs is CLUTCH_INVALID. Optional. */
    const void *const *expected;
} clutch_tune_desc;

/* Blocks while it searches, carrying on from what is stored, and gives the last final's winner or the
 * default, even when it is cancelled. Trials run on copies of the arguments, as they are once the queue's
 * work is done; give realistic data. A candidate that fails, gives another output, or hung or crashed an
 * earlier run is passed over. `settings` may be NULL.
 *
 * Unless `effort` or `afresh` is set, a result for a global size that is within a factor of two on each axis
 * takes the place of a search. It fails with CLUTCH_UNSUPPORTED if trials could change something that it
 * cannot copy: an object from GL, memory behind stored pointers, or a variable of the program's. */
CLUTCH_API clutch_status clutch_tune_sized(clutch_queue *queue, const clutch_tune_problem *problem,
                                           size_t problem_size, size_t program_size, const clutch_arg *args,
                                           size_t arg_count, const clutch_tune_desc *desc, size_t desc_size,
                                           clutch_tune_settings *settings, size_t settings_size);
static inline clutch_status clutch_tune(clutch_queue *queue, const clutch_tune_problem *problem,
                                        const clutch_arg *args, size_t arg_count,
                                        const clutch_tune_desc *desc, clutch_tune_settings *settings)
{
    return clutch_tune_sized(queue, problem, sizeof *problem, sizeof *problem->program, args, arg_count, desc,
                             sizeof *desc, settings, sizeof *settings);
}

/* Gives the stored settings, or the default, and launches nothing. Unless `kernel` is NULL it also makes the
 * kernel with those values, and falls back to the default if they are no longer legal. */
CLUTCH_API clutch_status clutch_tune_lookup_sized(clutch_context *context, const clutch_tune_problem *problem,
                                                  size_t problem_size, size_t program_size,
                                                  clutch_tune_settings *settings, size_t settings_size,
                                                  clutch_kernel **kernel);
static inline clutch_status clutch_tune_lookup(clutch_context *context, const clutch_tune_problem *problem,
                                               clutch_tune_settings *settings, clutch_kernel **kernel)
{
    return clutch_tune_lookup_sized(context, problem, sizeof *problem, sizeof *problem->program, settings,
                                    sizeof *settings, kernel);
}

/* Gives the recording's launches their best groups by the quick search, within one `budget` for them all. It
 * takes the slowest launches first, and stores each result, so a later call carries on or finds them. Of
 * `desc` it uses only that, `afresh` and `progress`. `changed`, if not NULL, receives the number of steps
 * that now have another group.
 *
 * It blocks, and plays the recording on the queue, so write real inputs first. It leaves all memory as it
 * found it, for which it holds a copy. No other thread may use that memory or the recording meanwhile. */
CLUTCH_API clutch_status clutch_tune_recording_sized(clutch_queue *queue, clutch_recording *recording,
                                                     const clutch_tune_desc *desc, size_t desc_size,
                                                     size_t *changed);
static inline clutch_status clutch_tune_recording(clutch_queue *queue, clutch_recording *recording,
                                                  const clutch_tune_desc *desc, size_t *changed)
{
    return clutch_tune_recording_sized(queue, recording, desc, sizeof *desc, changed);
}

CLUTCH_END_DECLARATIONS

#endif
