/* Makes room for the thread-local storage of the libraries that a program starts with.
 *
 * With any auditor, glibc sizes each thread's static storage before it loads those libraries. One that needs
 * more than the spare kilobyte, as jemalloc and the sanitizers do, then stops the program from starting. A
 * fixed reserve is no cure, as it comes out of every thread's stack. */
#ifndef CLUTCH_DROPIN_AUDIT_STORAGE_H
#define CLUTCH_DROPIN_AUDIT_STORAGE_H

#include <link.h>

/* Call for each library as it is mapped. If the storage so far does not fit, this starts the process again
 * with just enough. None of the program's code has run by then. */
void clutch__note_static_storage(const struct link_map *map);

/* Call once the program's first libraries are all loaded. */
void clutch__stop_noting_static_storage(void);

#endif
