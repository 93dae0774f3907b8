/* Mends what NVIDIA's compiler writes for a kernel with no arguments under -cl-kernel-arg-info.
 *
 * The PTX then has lists of argument information with a title and no item, which NVIDIA's assembler cannot
 * parse:
 *
 *     .metadata 6 {
 *         "cl_kernel_arg_addr_space"
 *     }
 */
#ifndef CLUTCH_PROGRAM_PTX_H
#define CLUTCH_PROGRAM_PTX_H

#include "base/text.h"

/* Whether a build's log says that the assembler could not parse the PTX. */
bool clutch__ptx_is_unparsed(const clutch__text *log);

/* Fills an empty text with the PTX less those lists and the one that refers to them. False if it has none, or
 * memory runs out. */
bool clutch__ptx_mend(const clutch__text *ptx, clutch__text *mended);

/* Cuts the assembler's lines from the end of a log. */
void clutch__ptx_drop_errors(clutch__text *log);

#endif
