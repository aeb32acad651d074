/* Turns the lines of a Claude Code, Codex or Pi transcript into the hook payloads that its tool
 * calls would have made. The host is told from each line's shape. */
#ifndef POLICYC_TRANSCRIPT_H
#define POLICYC_TRANSCRIPT_H

#include "base/memory.h"
#include "core/json.h"

/* Starts zeroed, for each file. */
typedef struct {
    buffer started_in, cwd; /* as JSON strings */
    strings given_folders;  /* likewise */
    VECTOR(pg_json_value) tokens;
    bool recognised; /* some line was a known host's */
    size_t damaged;  /* lines that are not JSON */
} transcript;

/* Appends a line to `payloads` for each call in `line`, and returns how many. */
size_t read_transcript_line(transcript *file, pg_text line, buffer *payloads);

void close_transcript(transcript *file);

/* Appends the .jsonl files at any depth below a folder, which need not exist. */
bool find_transcripts(const char *folder, strings *files);

#endif
