/* The two forms of the compiler's output: C text, and the bytes for a blank program's slot. */
#ifndef POLICYC_EMIT_H
#define POLICYC_EMIT_H

#include "compiler/check/launch/launch.h"
#include "compiler/lower/image.h"

/* The text of policy_tables.c, and of launch_tables.c. */
buffer emit_tables(const image *tables);
buffer emit_launch_tables(const launch_files *files);

/* A pg_image, as tables/image.h describes it. Equal policies give equal bytes. */
buffer emit_image(const image *tables);

/* Appends what launcher/own/slot.c reads after an image. */
void append_launch_files(buffer *out, const launch_files *files);

#endif
