/* An ordered set of build options, from which a program's `options` text is made.
 *
 * Adding an option twice keeps one, in its first place; a second value for a macro or for -cl-std replaces
 * the first. A set remembers its first failure and clutch_options_text returns it, so a run of additions
 * needs only that one check. */
#ifndef CLUTCH_OPTIONS_H
#define CLUTCH_OPTIONS_H

#include <clutch/base.h>

CLUTCH_BEGIN_DECLARATIONS

CLUTCH_API clutch_status clutch_options_create(clutch_options **options);
CLUTCH_API void clutch_options_retain(clutch_options *options);
CLUTCH_API void clutch_options_release(clutch_options *options);

/* Adds the options in `text`, as in "-D N=4 -cl-mad-enable". Double quotes group words, and inside them a
 * backslash makes the next quote or backslash plain. NULL adds nothing. */
CLUTCH_API clutch_status clutch_options_add(clutch_options *options, const char *text);
CLUTCH_API clutch_status clutch_options_add_if(clutch_options *options, bool condition, const char *text);
CLUTCH_API clutch_status clutch_options_add_either(clutch_options *options, bool condition,
                                                   const char *if_true, const char *if_false);

/* Adds all of `other`, in its order. */
CLUTCH_API clutch_status clutch_options_merge(clutch_options *options, clutch_options *other);

/* Defines a macro as exactly `value`, one line that may hold spaces and quotes. NULL means 1. */
CLUTCH_API clutch_status clutch_options_define(clutch_options *options, const char *name, const char *value);
CLUTCH_API clutch_status clutch_options_define_int(clutch_options *options, const char *name, int64_t value);

/* The kernel sees the same bits, in any locale; a NaN becomes NAN. */
CLUTCH_API clutch_status clutch_options_define_float(clutch_options *options, const char *name, float value);

/* Adds a folder to search for headers; the path may hold spaces and quotes. */
CLUTCH_API clutch_status clutch_options_add_include_dir(clutch_options *options, const char *path);

/* The options as one line, which lives until the set is next changed, by any thread, or released. */
CLUTCH_API clutch_status clutch_options_text(clutch_options *options, const char **text);

CLUTCH_END_DECLARATIONS

#endif
