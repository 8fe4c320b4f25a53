/* Calls and signals as strace words them. Each function appends to `out`, and writes no control
 * byte other than colour codes, and the newlines of a dump. An EVENT_TEXTUAL event gives back its
 * own text. */
#pragma once

#include "decode/palette.h"
#include "model/event.h"

enum hex_style {
    HEX_NONE,
    HEX_NON_ASCII,       /* -x: the whole of a string that has an unprintable byte. */
    HEX_ALL,             /* -xx */
    HEX_NON_ASCII_CHARS, /* --strings-in-hex=non-ascii-chars: hex in place of octal. */
};

enum constant_style { CONSTANTS_NAMED, CONSTANTS_RAW, CONSTANTS_VERBOSE }; /* -X */

/* A number that is being printed, and can be annotated. */
struct annotated {
    const struct event *event;
    int32_t number; /* A descriptor that is at least 0, or AT_FDCWD; or a pid above 0. */
    bool is_new;    /* The call made it: the result, pipe's pair, or one from SCM_RIGHTS. */
};

struct decode_options;

/* Appends all that follows the number, "</etc/passwd>", or nothing. */
typedef void annotator(struct buffer *out, const struct annotated *subject,
                       const struct decode_options *options);

/* All zeroes, with a `string_limit` of 32, is strace's default. */
struct decode_options {
    uint32_t string_limit;
    enum hex_style hex_style;
    enum constant_style constant_style;
    /* NULL is the empty set. */
    const struct call_set *unabbreviated; /* -v; the calls that -e abbrev= leaves out. */
    const struct call_set *terse;         /* The calls that -e verbose= leaves out. */
    const struct call_set *raw;           /* -e raw= */
    const struct palette *palette;        /* NULL for no colour. */
    annotator *annotate_fd;               /* -y and -yy, or NULL. */
    annotator *annotate_pid;              /* -Y, or NULL. */
    void *context;                        /* For the annotators. */
};

/* What stands between the parentheses: the part known at entry, then the rest, which starts with
 * its own ", ". For a call that never returned, the rest is " <unfinished ...>" or nothing. */
void decode_entry_arguments(struct buffer *out, const struct event *event,
                            const struct decode_options *options);
void decode_exit_arguments(struct buffer *out, const struct event *event,
                           const struct decode_options *options);
/* Both parts, in one pass. */
void decode_arguments(struct buffer *out, const struct event *event,
                      const struct decode_options *options);
/* What follows " = ", with "(INJECTED)" and "(DELAYED)", and without the duration. */
void decode_result(struct buffer *out, const struct event *event,
                   const struct decode_options *options);
/* "name(arguments) = result", with no padding. */
void decode_call(struct buffer *out, const struct event *event,
                 const struct decode_options *options);
struct call_words {
    struct span text;      /* "name(arguments) = result"; none if the source had only the name. */
    struct span arguments; /* A part of `text`. */
};

/* The same, less any escaping of the name, with the place of the arguments. The spans are good
 * until `out` next changes. */
struct call_words decode_words(struct buffer *out, const struct event *event,
                               const struct decode_options *options);

/* Whether the words also depend on what a number stands for at the time, as with -y and -Y. */
static inline bool decoding_uses_state(const struct decode_options *options)
{
    return options->annotate_fd != NULL || options->annotate_pid != NULL;
}

/* What the arguments of a call that never returned end with, if any are missing. */
#define UNFINISHED_MARK " <unfinished ...>"

/* The arguments less that mark. */
struct span without_unfinished_mark(const struct event *event, struct span arguments);

/* "{si_signo=...}" for an EVENT_SIGNAL; nothing if it has no details. */
void decode_signal_info(struct buffer *out, const struct event *event,
                        const struct decode_options *options);

/* For annotators: escapes a path or a name as strace does between "<" and ">". */
void decode_annotation_text(struct buffer *out, struct span text,
                            const struct decode_options *options);

enum data_direction { DATA_NONE, DATA_READ, DATA_WRITTEN };

/* Whether -e read= or -e write= applies to the call. Its descriptor is `args[0]`. */
enum data_direction decode_data_direction(const struct call *call);
/* The lines of that dump, which follow the call's own; each ends with a newline. */
void decode_data_dump(struct buffer *out, const struct event *event);
