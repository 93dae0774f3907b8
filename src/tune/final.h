/* The final, in which the leaders and the default are timed side by side. Only it picks a full search's
 * winner. */
#ifndef CLUTCH_TUNE_FINAL_H
#define CLUTCH_TUNE_FINAL_H

#include "tune/search.h"

clutch_status clutch__hold_final(clutch__tuning *search);

#endif
