/* Files that several processes use at once. Each call returns 0 or an errno value. */
#ifndef CLUTCH_BASE_OS_SHARED_H
#define CLUTCH_BASE_OS_SHARED_H

#include "base/os.h"

/* Opens a private file to read and write, making it if need be. With `append`, each write goes to its end. */
int clutch__os_open_shared(const char *path, bool append, int *file);

/* Short of `size` is EIO. */
int clutch__os_read_at(int file, uint64_t offset, void *data, size_t size);
int clutch__os_write_at(int file, uint64_t offset, const void *data, size_t size);
int clutch__os_cut(int file, uint64_t size);

/* Marks the file as held until it is closed or the process dies. It fails if another holds it. */
int clutch__os_hold(int file);

/* The same, but it waits for its turn. */
int clutch__os_await_hold(int file);
void clutch__os_let_go(int file);

/* Sets the time of modification to now. */
int clutch__os_touch(const char *path);

/* Lets other users read the file. */
int clutch__os_publish(int file);

/* Nanoseconds since 1970, as in clutch__file_facts. */
uint64_t clutch__os_date(void);

#endif
