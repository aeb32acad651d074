/* A compiled policy as one block without pointers: this header, then the tables of PG_TABLES.
 * policyc writes it into the slot of a blank program, so building one needs no C compiler. */
#ifndef PG_IMAGE_H
#define PG_IMAGE_H

#include "tables/tables.h"

enum { PG_IMAGE_ALIGNMENT = 8 };

typedef struct {
    char format[24];               /* PG_IMAGE_FORMAT, from cmake/ImageFormat.cmake */
    uint32_t size;                 /* of the header and the tables; 0 in a blank */
    uint32_t offsets[TABLE_COUNT]; /* from the start of the header */
    PG_NUMBERS(PG_NUMBER_MEMBER)
} pg_image;

/* policyc finds a slot by its mark, which is nowhere else in the program. Pages that the image does
 * not fill are never read, so they cost disk space and no time. */
#define PG_SLOT_MARK "policy-guard: the image slot"
enum { PG_SLOT_SIZE = 32 << 20 };

typedef struct {
    char mark[32];
    union {
        pg_image image;
        char bytes[PG_SLOT_SIZE];
    } contents;
} pg_slot;

/* Points `view` at the image's tables. False if the image is blank or has another format. */
bool pg_open_image(const pg_image *image, pg_policy *view);

#endif
