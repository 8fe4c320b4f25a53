/* What the printers of one call share. Only decode/ includes it.
 *
 * A value is printed by the kind of its type: numbers.c, objects.c and pointers.c each take one of
 * the three groups in model/table/type.h, and pass the longer kinds on to a file of their own. */
#pragma once

#include "decode/call_text.h"
#include "model/table/signature.h"

struct printer {
    struct buffer *out;
    const struct event *event;
    const struct decode_options *options;
    enum abi abi;
    enum abi layout; /* Of the structure that is being printed. */
    enum constant_style style;
    bool is_wide;
    bool is_unabbreviated;
    bool is_terse;
    /* These describe the pointer that is being followed. */
    bool is_new; /* The descriptors behind it were made by the call. */
    enum memory_phase phase;
    uint64_t bit_count;    /* Of a bit set. */
    struct span structure; /* The one that holds it. */
    struct span unread;    /* The call's memory, after the segment that was last found. */
};

static inline struct printer printer_of(struct buffer *out, const struct event *event,
                                        const struct decode_options *options)
{
    return (struct printer){
        .out = out, .event = event, .options = options, .style = options->constant_style};
}

static inline bool is_in_set(const struct call_set *set, const struct call *call)
{
    return set != NULL && call_set_has(set, call->abi, call->number);
}

static inline struct printer call_printer_of(struct buffer *out, const struct event *event,
                                             const struct decode_options *options,
                                             const struct signature *signature)
{
    struct printer printer = printer_of(out, event, options);
    printer.abi = printer.layout = event->call.abi;
    printer.is_wide = signature->is_wide;
    printer.is_unabbreviated = is_in_set(options->unabbreviated, &event->call);
    printer.is_terse = is_in_set(options->terse, &event->call);
    printer.unread = event->call.memory;
    return printer;
}

/* Always inlined, so that the length of a literal is a constant. */
static inline __attribute__((always_inline)) void put(struct printer *printer, const char *text)
{
    buffer_add_string(printer->out, text);
}

static inline void put_unsigned(struct printer *printer, uint64_t value)
{
    if (value < 10) {
        buffer_add_char(printer->out, (char)('0' + value));
    } else {
        buffer_add_unsigned(printer->out, value);
    }
}

static inline void put_signed(struct printer *printer, int64_t value)
{
    if (value < 0) {
        buffer_add_signed(printer->out, value);
    } else {
        put_unsigned(printer, (uint64_t)value);
    }
}

static inline void put_hex(struct printer *printer, uint64_t value)
{
    if (value == 0) {
        put(printer, "0");
    } else {
        put(printer, "0x");
        buffer_add_hex(printer->out, value);
    }
}

static inline void put_address(struct printer *printer, uint64_t address)
{
    if (address == 0) {
        put(printer, "NULL");
    } else {
        put_hex(printer, address);
    }
}

/* Before each item of a list. */
static inline void put_separator(struct printer *printer, uint64_t position)
{
    if (position > 0) {
        put(printer, ", ");
    }
}

static inline uint64_t low_bytes(uint64_t value, uint32_t size)
{
    return size < 8 ? value & ((UINT64_C(1) << 8 * size) - 1) : value;
}

static inline int64_t sign_extended(uint64_t value, uint32_t size)
{
    const uint32_t unused = 64 - 8 * size;
    return (int64_t)(value << unused) >> unused;
}

static inline uint32_t size_of(const struct printer *printer, const struct type *type)
{
    return type_size(type, printer->layout, printer->is_wide);
}

/* 0 where the bytes end too early. */
static inline uint64_t number_at(struct span bytes, size_t offset, uint32_t size)
{
    return offset + size <= bytes.length ? load_unsigned(bytes.data + offset, size) : 0;
}

/* How many items of an array print before "...". */
static inline uint64_t item_limit(const struct printer *printer)
{
    return printer->is_unabbreviated ? UINT64_MAX : printer->options->string_limit;
}

/* `value` has `size` bytes, and zeroes above them. */
void print_number(struct printer *printer, const struct type *type, uint64_t value, uint32_t size);
/* A value of any kind that lies in memory. `bytes` may be fewer than the type's size. */
void print_object(struct printer *printer, const struct type *type, struct span bytes);
/* Follows the pointer; prints the address if what it points to was not copied. */
void print_pointer(struct printer *printer, const struct type *type, uint64_t address);
