/* The one way in which users' text enters generated C. */
#ifndef POLICYC_C_TEXT_H
#define POLICYC_C_TEXT_H

#include "base/memory.h"

/* Appends a quoted ASCII string literal that means exactly these bytes. It holds no trigraph,
 * line break or comment delimiter, so it may stand inside a comment too. */
void append_c_string(buffer *out, const char *bytes, size_t length);

#endif
