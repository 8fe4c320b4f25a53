#include "tracer/fast/passage.h"

#include "tracer/fast/hot_sites.h"
#include "tracer/fast/mappings.h"
#include "tracer/fast/patches.h"
#include "tracer/system/kernel_errno.h"
#include "tracer/system/tracee.h"

#include <sys/syscall.h>

enum {
    /* Setting up costs about as much as this many slow calls. */
    CALLS_BEFORE_AGENT = 6,
    CALLS_BEFORE_RING = 2,
};

static bool is_worth_a_ring(const struct session *session, struct thread *thread)
{
    struct space *space = thread->space;
    if (space->has_agent) {
        return space->free_rings.count > 0 || ++thread->calls_without_ring > CALLS_BEFORE_RING;
    }
    /* When mmap is selected, the dynamic loader alone makes enough calls. */
    return call_set_has(&session->calls, ABI_NATIVE, SYS_mmap) ||
           ++space->slow_calls > CALLS_BEFORE_AGENT;
}

static enum slow_reason ready_ring(struct session *session, struct thread *thread, uint64_t site)
{
    struct lane *lane = thread->lane;
    if (lane->ring.memory == NULL) {
        if (thread->set_up_refusal == SLOW_NONE && is_worth_a_ring(session, thread)) {
            thread->set_up_refusal = give_ring(session, thread, site);
            return thread->set_up_refusal;
        }
        return thread->set_up_refusal != SLOW_NONE ? thread->set_up_refusal : SLOW_WARMING_UP;
    }
    if (lane->ring_is_damaged || !ring_is_intact(&lane->ring)) {
        clear_agent_pointer(thread);
        take_ring(session, thread);
        thread->set_up_refusal = SLOW_RING_DAMAGED;
    }
    return thread->set_up_refusal;
}

static bool is_our_pointer(uint64_t address)
{
    return address >> 32 == AGENT_BASE >> 32;
}

static void send_through_agent(const struct thread *thread, registers *state,
                               enum slow_reason reason)
{
    const struct ring_reader *ring = &thread->lane->ring;
    ring->memory->thread.slow_reason = reason;
    set_agent_pointer(state, ring->program_address);
    move_into_agent(state);
    set_registers(thread->tid, state);
}

enum slow_reason enter_fast_path(struct session *session, struct thread *thread,
                                 uint64_t stack_pointer)
{
    struct space *space = thread->space;
    const uint64_t site = thread->call_site - SYSCALL_INSTRUCTION_SIZE;
    if (space->first_site == 0) {
        space->first_site = site;
        space->first_stack_pointer = stack_pointer;
    }
    if (thread->rewound_site == site) {
        thread->rewound_site = 0;
        return thread->rewound_reason;
    }
    registers state;
    if (!get_registers(thread->tid, &state) || steps_itself(&state)) {
        return SLOW_THREAD_STATE;
    }
    if (agent_pointer(&state) != 0 && !is_our_pointer(agent_pointer(&state))) {
        close_fast_path(session, thread, SLOW_THREAD_STATE);
        return SLOW_THREAD_STATE;
    }
    const bool had_ring = thread->lane->ring.memory != NULL;
    const enum slow_reason refusal = ready_ring(session, thread, site);
    if (refusal != SLOW_NONE) {
        return refusal;
    }
    const enum slow_reason reason = note_site_stop(session, thread, site);
    if (thread->has_queued_status) {
        return reason;
    }
    send_through_agent(thread, &state, had_ring ? reason : SLOW_WARMING_UP);
    return SLOW_NONE;
}

static void finish_recorded_call(struct session *session, struct thread *thread,
                                 const registers *state, struct note note)
{
    struct call call = thread->lane->call.call;
    call.result = call_result(state);
    thread_report_exit(session, thread, &call, note);
}

static bool restarts_unchanged(int64_t result)
{
    return result == -ERESTARTSYS || result == -ERESTARTNOINTR || result == -ERESTARTNOHAND;
}

static void rewind_to_slow_way(struct thread *thread, const registers *state,
                               enum slow_reason reason)
{
    thread->rewound_site = instruction_pointer(state);
    thread->rewound_reason = reason;
}

bool leave_fast_path(struct session *session, struct thread *thread, registers *state,
                     enum leave_cause cause)
{
    if (!thread->space->has_agent) {
        return false;
    }
    struct ring_memory *ring = thread->lane->ring.memory;
    const enum agent_position position = move_out_of_agent(state, ring);
    if (position == POSITION_OUTSIDE) {
        return move_out_of_trampoline(thread, state);
    }
    if (ring == NULL) {
        return true;
    }
    const uint64_t exit_ticks = session_ticks(session);
    /* A call that has already stopped once goes the slow way next, or a storm of signals could keep
     * it from ever starting. */
    if (position == POSITION_BEFORE_CALL &&
        (cause == LEAVE_FOR_FAULT || ring->thread.slow_reason != SLOW_NONE)) {
        rewind_to_slow_way(thread, state, cause == LEAVE_FOR_FAULT ? SLOW_FAULT : SLOW_PAST_PATCH);
    }
    ring->thread.slow_reason = SLOW_NONE;
    ring->thread.page_epoch += cause == LEAVE_FOR_FAULT;
    stream_catch_up(&session->stream, thread->lane);
    if (!thread->lane->has_open_call) {
        return true;
    }
    if (position == POSITION_BEFORE_CALL ||
        (cause == LEAVE_FOR_US && restarts_unchanged(call_result(state)))) {
        stream_note(&session->stream, thread->lane, &(struct note){.kind = NOTE_WITHDRAW},
                    (struct span){0});
    } else {
        finish_recorded_call(session, thread, state, (struct note){.exit_ticks = exit_ticks});
    }
    return true;
}

void leave_gate(struct thread *thread)
{
    struct ring_memory *ring = thread->lane->ring.memory;
    registers state;
    if (get_registers(thread->tid, &state)) {
        move_out_of_agent(&state, ring);
        set_registers(thread->tid, &state);
        thread->call_site = instruction_pointer(&state);
        ring->thread.slow_reason = SLOW_NONE;
    }
}

void answer_knock(struct session *session, struct thread *thread)
{
    struct ring_reader *ring = &thread->lane->ring;
    registers state;
    if (!get_registers(thread->tid, &state)) {
        return;
    }
    const enum agent_position position = move_out_of_agent(&state, ring->memory);
    ring->memory->thread.slow_reason = SLOW_NONE;
    stream_catch_up(&session->stream, thread->lane);
    if (position == POSITION_AFTER_CALL) {
        const uint64_t now_ticks = session_ticks(session);
        const uint64_t exit_ticks = ring->memory->thread.exit_ticks;
        finish_recorded_call(
            session, thread, &state,
            (struct note){.slow_reason = SLOW_RING_FULL,
                          .exit_ticks = exit_ticks < now_ticks ? exit_ticks : now_ticks});
    } else if (thread->knocked_position == ring->position || thread->space->is_evicting) {
        /* It did not fit in an empty ring either. */
        rewind_to_slow_way(thread, &state, SLOW_LARGE_ARGUMENTS);
    } else {
        thread->knocked_position = ring->position;
        begin_call(&state);
        send_through_agent(thread, &state, SLOW_RING_FULL);
        return;
    }
    set_registers(thread->tid, &state);
}

void clear_agent_pointer(const struct thread *thread)
{
    registers state;
    if (get_registers(thread->tid, &state) && is_our_pointer(agent_pointer(&state))) {
        set_agent_pointer(&state, 0);
        set_registers(thread->tid, &state);
    }
}

void close_fast_path(struct session *session, struct thread *thread, enum slow_reason reason)
{
    clear_agent_pointer(thread);
    take_ring(session, thread);
    thread->refusal = reason;
}
