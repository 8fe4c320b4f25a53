#include "decode/arguments.h"

#include "decode/copies.h"
#include "decode/objects.h"

/* How many registers the call takes, whatever its command. */
static uint32_t register_count(const struct member *member, enum abi abi, bool is_wide,
                               uint32_t next)
{
    uint32_t count = next;
    for (; member->kind != MEMBER_END; member++) {
        if (member->kind == MEMBER_CHOICE) {
            const uint32_t first = next;
            const struct branch *branch = member->choice->branches;
            do {
                const uint32_t end = register_count(branch->members, abi, is_wide, first);
                next = end > next ? end : next;
            } while (branch++->values != NULL);
        } else if (member->kind != MEMBER_RESULT && member->type->kind != KIND_RESTARTED) {
            member_register(member, abi, is_wide, &next);
        }
        count = next > count ? next : count;
    }
    return count;
}

static void print_registers(struct printer *printer)
{
    const struct call *call = &printer->event->call;
    const struct syscall_row *row = syscall_rows[call->abi][call_slot(call->number)];
    const uint64_t count = row != NULL
                               ? register_count(row->members, call->abi, printer->is_wide, 0)
                               : CALL_ARGUMENT_COUNT;
    for (size_t index = 0; index < smaller_of(count, CALL_ARGUMENT_COUNT); index++) {
        put_separator(printer, index);
        put_hex(printer, call->args[index]);
    }
}

/* Whether the argument, and so all that follow it, must wait for the call's exit. */
static bool awaits_exit(const struct call *call, const struct bound_member *bound)
{
    const struct type *type = bound->member->type;
    if (type->direction < DIRECTION_OUT) {
        return false;
    }
    if (type->count.source == COUNT_BEHIND) {
        return call->args[type->count.index] != 0;
    }
    return type->direction != DIRECTION_CHANGED || call->args[bound->index] != 0;
}

static void print_changes(struct printer *printer, const struct type *type, uint64_t address)
{
    printer->phase = MEMORY_AT_EXIT;
    const struct span bytes = copy_of(printer, address, size_of(printer, type->target));
    if (bytes.data != NULL && printer->event->call.error == 0 && !printer->is_terse) {
        const size_t start = printer->out->length;
        put(printer, " => ");
        if (print_structure(printer, type->target, bytes, bytes) == 0) {
            printer->out->length = start;
        }
    }
}

static void print_member(struct printer *printer, const struct bound_member *bound, size_t position)
{
    const struct member *member = bound->member;
    const struct type *type = member->type;
    const uint64_t *args = printer->event->call.args;
    const uint32_t size = size_of(printer, type);
    uint64_t value = low_bytes(args[bound->index], size);
    if (size > word_size(printer->abi) && bound->index + 1 < CALL_ARGUMENT_COUNT) {
        value = (uint32_t)value | args[bound->index + 1] << 32;
    }
    if (member->kind == MEMBER_CHANGES) {
        print_changes(printer, type, value);
        return;
    }
    put_separator(printer, position);
    if (member->kind == MEMBER_LABELLED) {
        put(printer, member->name);
        put(printer, "=");
    }
    if (type_is_number(type)) {
        print_number(printer, type, value, size);
    } else if (type_is_pointer(type)) {
        print_pointer(printer, type, value);
    } else {
        print_object(printer, type, (struct span){(const char *)&value, size});
    }
}

void print_arguments(struct buffer *out, const struct event *event,
                     const struct decode_options *options, enum call_half halves)
{
    struct signature signature;
    signature_of(&event->call, &signature);
    struct printer printer = call_printer_of(out, event, options, &signature);
    if (is_in_set(options->raw, &event->call)) {
        if ((halves & HALF_ENTRY) != 0) {
            print_registers(&printer);
        }
        return;
    }
    size_t first = 0;
    size_t end = signature.count;
    const bool never_returned = (event->flags & EVENT_NO_RESULT) != 0;
    if (halves != BOTH_HALVES || never_returned) {
        size_t split = 0;
        while (split < end && !awaits_exit(&event->call, &signature.members[split])) {
            split++;
        }
        first = halves == HALF_EXIT ? split : 0;
        end = halves == HALF_ENTRY || never_returned ? split : end;
    }
    for (size_t index = first; index < end; index++) {
        print_member(&printer, &signature.members[index], index);
    }
    if (end < signature.count && halves != HALF_ENTRY) {
        put(&printer, UNFINISHED_MARK);
    }
}
