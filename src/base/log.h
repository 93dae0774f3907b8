/* Messages for the caller's callback, or for standard error when they are asked for. */
#ifndef CLUTCH_BASE_LOG_H
#define CLUTCH_BASE_LOG_H

#include "base/error.h"

typedef struct clutch__logger {
    clutch_log_level level;
    clutch_log_fn callback;
    void *user;
} clutch__logger;

/* Settles the default level from $CLUTCH_LOG. */
clutch_status clutch__logger_open(clutch__logger *logger, clutch_log_level level, clutch_log_fn callback,
                                  void *user);

/* Calls the caller's code: hold no lock. */
void clutch__log(const clutch__logger *logger, clutch_log_level level, const char *format, ...)
    CLUTCH__PRINTF(3);

#endif
