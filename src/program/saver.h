/* Saves compiled programs: at once, or on a thread where fetching a binary is slow. */
#ifndef CLUTCH_PROGRAM_SAVER_H
#define CLUTCH_PROGRAM_SAVER_H

#include "program/program.h"

clutch_status clutch__saver_open(clutch_context *context);

/* Saves what is left. */
void clutch__saver_close(clutch_context *context);

void clutch__saver_take(clutch_program *program, const clutch__recipe *recipe);

/* Brackets a compile, which a fetch would hold up. */
void clutch__saver_pause(clutch_context *context, bool paused);

/* The program's record, with the binary fetched into `binary`. */
clutch_status clutch__program_record(const clutch_program *program, clutch__text *binary,
                                     clutch__record *record);

#endif
