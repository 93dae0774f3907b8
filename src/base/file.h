/* Whole files: reading with a limit, and writing in one step. */
#ifndef CLUTCH_BASE_FILE_H
#define CLUTCH_BASE_FILE_H

#include "base/os.h"
#include "base/text.h"

/* Sets the error text for an errno value, as in `cannot read "path": reason`, and gives its status. */
clutch_status clutch__file_error(int error, const char *action, const char *path);

/* Joins with one separator. A path that is too long is an error. */
clutch_status clutch__path_join(char path[CLUTCH__PATH_SIZE], const char *folder, const char *name);

/* Appends a regular file to `contents`. CLUTCH_NOT_FOUND for none; CLUTCH_INVALID past `limit` bytes. */
clutch_status clutch__file_read(const char *path, size_t limit, clutch__text *contents);

/* The same for a file that holds code, which is CLUTCH_DAMAGED if another user can have written it. */
clutch_status clutch__file_read_own(const char *path, size_t limit, clutch__text *contents,
                                    clutch__file_facts *facts);

/* Opens a regular file to read. */
clutch_status clutch__file_open(const char *path, int *file, clutch__file_facts *facts);

/* Writes a private temporary file beside `path` and renames it: a reader sees the old contents or all the
 * new. */
clutch_status clutch__file_replace(const char *path, const void *data, size_t size);

/* The same for a path that the user chose. A new file obeys the umask, and an old one keeps its permissions.
 * A link is followed, and a pipe or a device is written to. */
clutch_status clutch__file_deliver(const char *path, const void *data, size_t size);

/* `stem`, with an ending that no other thread or process will choose. */
enum { CLUTCH__UNIQUE_PATH_SIZE = CLUTCH__PATH_SIZE + 64 };
void clutch__unique_path(const char *stem, char path[CLUTCH__UNIQUE_PATH_SIZE]);

/* Makes the folder that holds `path`, and those above it. */
clutch_status clutch__make_parents(const char *path);

#endif
