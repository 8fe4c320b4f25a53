/* The grammar of one line of a strace log, with no memory of the lines before it. */
#pragma once

#include "model/event.h"

enum line_kind {
    LINE_UNKNOWN,
    LINE_CALL,        /* name(arguments) = result */
    LINE_UNFINISHED,  /* name(arguments <unfinished ...> */
    LINE_DETACHED,    /* name(arguments <detached ...> */
    LINE_INTERRUPTED, /* name(arguments, and then the line ends or other output runs in. */
    LINE_SIGNAL,      /* `name`, and the siginfo in `arguments`. */
    LINE_STOPPED,     /* By the signal `name`. */
    LINE_EXIT,
    LINE_SUPERSEDED, /* By the execve of `other_tid`. */
    LINE_ATTACHED,   /* strace's notice about `other_tid`. */
    LINE_NOTICE,     /* Anything else that strace says about itself, and its dumps of data. */
};

enum line_clock { LINE_CLOCK_NONE, LINE_CLOCK_OF_DAY, LINE_CLOCK_UNIX, LINE_CLOCK_RELATIVE };

/* What a call does to threads. */
enum call_effect { CALL_PLAIN, CALL_CLONES, CALL_EXECS, CALL_EXITS, CALL_MAY_RENAME };

/* No time or duration is above this, so that two can be added. */
#define LINE_TIME_LIMIT_NS (INT64_MAX / 2)

struct log_line {
    enum line_kind kind;
    enum line_clock clock;
    enum call_effect effect;
    bool is_resumed; /* A call that starts with "<... name resumed>". */
    int32_t tid;     /* 0 if the line has none. */
    int32_t pid;     /* This and `file` are known only to JSON Lines. */
    struct span file;
    int32_t other_tid;
    struct exit_event exit;
    int64_t time_ns;
    int64_t duration_ns; /* Negative if the line has none. */
    uint64_t instruction_pointer;
    struct span comm; /* Of -Y; still escaped. */
    struct span name;
    struct span arguments;
    struct span result;
    const struct stack *stack;
};

enum call_effect effect_of(struct span name);

void parse_log_line(struct span text, struct log_line *line);
/* Reads what follows a call's "(" or "resumed>" into `kind`, `arguments`, `result` and duration. */
void parse_call_tail(struct span text, struct log_line *line);
/* For a line that starts with other output: finds where strace's own starts. */
bool parse_embedded_line(struct span text, struct log_line *line);

/* Where a notice such as "strace: Process 12 attached" starts inside a line, or NULL. */
const char *find_notice(struct span text);
/* `text` less its colour codes; in `storage` if it had any. */
struct span without_colour(struct span text, struct buffer *storage);

static inline bool line_is_call(const struct log_line *line)
{
    return line->kind >= LINE_CALL && line->kind <= LINE_INTERRUPTED;
}

static inline bool line_has_prefix(const struct log_line *line)
{
    return line->tid != 0 || line->clock != LINE_CLOCK_NONE;
}

/* Whether only its name can tell a call from the program's own output, such as "f(x) = 1". */
static inline bool line_may_be_output(const struct log_line *line)
{
    return !line->is_resumed &&
           (line->kind == LINE_INTERRUPTED || (!line_has_prefix(line) && line->duration_ns < 0));
}
