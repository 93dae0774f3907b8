/* Saves compiled programs: at once, or on a thread where fetching a binary is slow. */
#ifndef CLUTCH_PROGRAM_SAVER_H
#define CLUTCH_PROGRAM_SAVER_H

#include "program/program.h"

clutch_status clutch__saver_open(clutch_context *context);

/* Saves what is left. */
void clutch__saver_close(clutch_context *context);

void clutch__saver_take(clutch_program *program);

/* Brackets a compile, which a fetch would hold up. */
void clutch__saver_pause(clutch_context *context, bool paused);

/* The program's record, which borrows from the program and from its fetched binary. */
clutch__record clutch__program_record(const clutch_program *program, const clutch__text *binary);

#endif
