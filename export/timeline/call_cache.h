/* Remembers how calls were encoded, since programs make the same calls again and again.
 *
 * A call is looked up by its registers and memory, which saves wording it, and then by its words,
 * which saves parsing them when only an address differs. */
#pragma once

#include "decode/call_text.h"

/* Appends an encoding that depends on no time and no thread. */
typedef void call_encoder(void *context, struct buffer *out, const struct event *event,
                          const struct call_words *words);

struct call_cache;

struct call_cache *call_cache_create(const struct decode_options *options, call_encoder *encode,
                                     void *context);
void call_cache_destroy(struct call_cache *cache);

/* Good until the next call. What was encoded under another `epoch` is not used. */
struct span call_cache_encode(struct call_cache *cache, const struct event *event, uint32_t epoch);

/* Whether `call.result` means anything. */
static inline bool call_has_result(const struct event *event)
{
    return (event->flags & EVENT_NO_RESULT) == 0 &&
           ((event->flags & EVENT_TEXTUAL) == 0 || event->call.result_text.data != NULL ||
            event->call.result != 0);
}
