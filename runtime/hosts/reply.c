/* What the agent is told, in the shape that its host honours. */
#include "hosts/payload.h"

#include "hosts/reworded.h"

enum { MAX_MESSAGE = 4096 + MAX_REWORDED, MAX_QUOTED = 200 };

static void put_offending_words(writer *out, const request *r) {
    size_t offset = r->verdict.offset;
    if (!r->verdict.length || offset + r->verdict.length > r->input.length)
        return;
    pg_text words = text_slice(r->input, offset, offset + r->verdict.length);
    put(out, " at `");
    put_escaped(out, shortened(words, MAX_QUOTED), pg_escape_terminal);
    put(out, words.length > MAX_QUOTED ? "...`" : "`");
}

/* `phrases` has a | after each. */
static bool mentions_any(pg_text sentence, pg_text phrases) {
    for (size_t at = 0, end = 0; at < phrases.length; at = end + 1) {
        end = text_find(phrases, at, '|');
        pg_text phrase = text_slice(phrases, at, end);
        for (size_t length = phrase.length; phrase.length && length <= sentence.length; length++)
            if (text_ends(text_slice(sentence, 0, length), phrase))
                return true;
    }
    return false;
}

/* policy-launch names what cannot work in its sandbox, and a sentence about that is left out. So
 * is one about the shell, for a tool that is none. */
static void put_advice(writer *out, const request *r) {
    const char *advice = r->verdict.instead;
    pg_text unusable = r->world->variable("POLICY_LAUNCH_UNUSABLE");
    pg_text unfit = text_of(r->tool == PG_TOOL_SHELL ? "" : "After cd|");
    put(out, " Instead:");
    size_t before = out->length;
    while (*advice) {
        const char *stop = strstr(advice, ". ");
        pg_text sentence = {advice, stop ? (size_t)(stop + 1 - advice) : strlen(advice)};
        if (!mentions_any(sentence, unusable) && !mentions_any(sentence, unfit)) {
            put(out, " ");
            put_text(out, sentence);
        }
        advice += sentence.length + (stop != NULL);
    }
    if (out->length == before)
        put(out, " Leave this for the user, and go on with other work.");
}

/* On lines of its own, and only if it can be shown as it is. */
static bool put_reworded(writer *out, request *r) {
    pg_text command = without_secret_files(r);
    writer before = *out;
    put(out, " Instead, run it without the secret files:\n");
    size_t start = out->length;
    for (size_t at = 0, end = 0; at < command.length; at = end + 1) {
        end = text_find(command, at, '\n');
        put_escaped(out, text_slice(command, at, end), pg_escape_terminal);
        put(out, "\n");
    }
    if (command.length &&
        out->length - start == command.length + !text_ends(command, text_of("\n")))
        return true;
    *out = before;
    return false;
}

static void put_path_and_roots(writer *out, const pg_verdict *verdict) {
    if (!*verdict->path)
        return;
    put(out, " The path is ");
    put_escaped(out, text_of(verdict->path), pg_escape_terminal);
    put(out, *verdict->roots ? "; you may change " : "; this run has no worktree");
    put_escaped(out, text_of(verdict->roots), pg_escape_terminal);
    put(out, ".");
}

pg_text refusal_message(request *r, bool asking) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_MESSAGE), MAX_MESSAGE, 0, false};
    put(&out, asking ? "policy-guard asks about this call (rule "
                     : "policy-guard refused this call (rule ");
    put(&out, r->verdict.rule);
    put_offending_words(&out, r);
    put(&out, *r->verdict.origin ? ", in " : "");
    put_escaped(&out, text_of(r->verdict.origin), pg_escape_terminal);
    put(&out, "). ");
    put(&out, r->verdict.reason);
    put_path_and_roots(&out, &r->verdict);
    if (r->verdict.decision == PG_ASK && !asking)
        put(&out, " It needs a person's approval, and none can be asked.");
    if (!asking)
        put(&out, " Nothing in the call ran. Do not reach the same effect another way.");
    if (*r->verdict.instead && !put_reworded(&out, r))
        put_advice(&out, r);
    if (r->id.length && !asking) {
        put(&out, " For the user: policyc why ");
        put_text(&out, r->id);
    }
    return written(&out);
}

void put_reply(writer *out, request *r, const host_replies *replies, bool attended, pg_text note) {
    const char *shape = note.length && replies->note ? replies->note : replies->no_objection;
    pg_text message = note;
    if (r->verdict.decision != PG_ALLOW) {
        bool asking = r->verdict.decision == PG_ASK && attended && replies->ask;
        shape = asking ? replies->ask : replies->deny;
        message = refusal_message(r, asking);
    }
    for (const char *slot = NULL; (slot = strchr(shape, MESSAGE_SLOT)); shape = slot + 1) {
        put_text(out, (pg_text){shape, (size_t)(slot - shape)});
        put_escaped(out, message, pg_escape_json);
    }
    put(out, shape);
    put(out, "\n");
}
