/* What the agent is told, in the shape that its host honours. */
#include "hosts/payload.h"

enum { MAX_MESSAGE = 4096, MAX_QUOTED = 200 };

static void put_offending_words(writer *out, const request *r) {
    size_t offset = r->verdict.offset;
    if (!r->verdict.length || offset + r->verdict.length > r->input.length)
        return;
    pg_text words = text_slice(r->input, offset, offset + r->verdict.length);
    put(out, " at `");
    put_escaped(out, shortened(words, MAX_QUOTED), pg_escape_terminal);
    put(out, words.length > MAX_QUOTED ? "...`" : "`");
}

pg_text refusal_message(request *r, bool asking) {
    writer out = {NO_DESCRIPTOR, take(r, MAX_MESSAGE), MAX_MESSAGE, 0, false};
    put(&out, asking ? "policy-guard asks about this call (rule "
                     : "policy-guard refused this call (rule ");
    put(&out, r->verdict.rule);
    put_offending_words(&out, r);
    put(&out, "). ");
    put(&out, r->verdict.reason);
    if (r->verdict.decision == PG_ASK && !asking)
        put(&out, " It needs a person's approval, and none can be asked.");
    if (*r->verdict.instead) {
        put(&out, " Instead: ");
        put(&out, r->verdict.instead);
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
