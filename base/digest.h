/* SHA-256 digests, in hex. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

const char *text_digest(const char *text);

/* A folder's is that of the `sha256sum` lines of files_below(). Quiet: for a file that cannot be
 * read, it is a phrase that equals no digest. */
const char *path_digest(const char *path);

#endif
