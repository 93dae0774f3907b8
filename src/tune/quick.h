/* The quick search: groups alone, with no output checked, for a kernel whose source shows that its group
 * cannot change its output. */
#ifndef CLUTCH_TUNE_QUICK_H
#define CLUTCH_TUNE_QUICK_H

#include "tune/search.h"

/* The default's kernel is made, and the arguments are checked. It opens the runner if there is a choice. */
clutch_status clutch__search_quickly(clutch__tuning *search, clutch_queue *callers, const clutch_arg *args);

#endif
