/* Puts one saved item on the disk. It follows no link on the way there, and deletes nothing: what
 * it replaces has been saved, and a folder is moved aside. A failure leaves its cause in errno. */
#ifndef PG_SAVED_PLACE_H
#define PG_SAVED_PLACE_H

#include "store/saved/contents.h"
#include "store/saved/manifest.h"

/* Ends the name of a folder that stood where a file belongs. A number may follow. */
#define DISPLACED_ENDING ".displaced"

typedef enum {
    PLACE_EMPTY,
    PLACE_SAME,    /* it holds the item already */
    PLACE_TAKEN,   /* by a file, link or FIFO */
    PLACE_FOLDER,  /* and the item is none */
    PLACE_BLOCKED, /* a folder on the way is now a link or a file */
    PLACE_UNKNOWN
} place_state;

/* `id` is of the item's entry, and `buffer` has COPY_BUFFER bytes. */
place_state look_at_place(const world_access *world, const saved_item *item, entry_id id,
                          char *buffer);

/* `contents` is for a file. The cause is EBADMSG if they do not match the item's hash. A folder is
 * left private, until finish_folder. */
bool place_item(const world_access *world, const saved_item *item, file_part contents,
                char *buffer);
bool finish_folder(const saved_item *item);

#endif
