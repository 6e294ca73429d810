/* The default rubric. */
#include "grade/faults.h"

#include "report/explanation.h"

enum { USUAL_PERCENT = 30 };

/* A group without a row costs the usual share. */
static const struct {
    unsigned percent;
    const char *name, *summary;
} faults[FAULT_COUNT] = {
    [GROUP_DEADLOCK] = {50, NULL, NULL},
    [GROUP_COLLECTIVE_MISMATCH] = {50, NULL, NULL},
    [GROUP_DIVERGENCE] = {50, NULL, NULL},
    [GROUP_UNSAFE_SEND] = {20, NULL, NULL},
    [GROUP_LEAK] = {10, NULL, NULL},
    [FAULT_COMPILE_ERROR] = {100, "compile-error", "it does not compile"},
    [FAULT_LINK_ERROR] = {100, "link-error", "it does not link"},
    [FAULT_NO_COMMUNICATION] = {100, "no-communication", "its ranks never communicate"},
    [FAULT_OWN_MPI] = {50, "own-mpi", "it replaces functions of the library"},
    [FAULT_UNCHECKED] = {60, "unchecked", "its communication could not be explored"},
    [FAULT_BOUNDED] = {0, "bounded", "only a part of its behaviour was explored"},
    [FAULT_PROCESSES] = {30, "processes", "it does not run with every process count"},
    [FAULT_REQUIRED] = {30, "required", "a required call is not made"},
    [FAULT_FORBIDDEN] = {50, "forbidden", "it uses a forbidden call"},
    [FAULT_EVERY_RANK] = {30, "every-rank", "a rank takes no part"},
    [FAULT_MESSAGES] = {20, "messages", "it sends too many messages"},
    [FAULT_ROUNDS] = {30, "rounds", "it takes too many rounds"},
    [FAULT_PATTERN] = {30, "pattern", "it communicates in another pattern than the reference"},
    [FAULT_UNCONFIRMED] = {10, "unconfirmed", "something could not be established"},
};

static bool is_group(Fault fault)
{
    return fault < FAULT_COMPILE_ERROR;
}

const char *fault_name(Fault fault)
{
    return is_group(fault) ? group_name((Group)fault) : faults[fault].name;
}

const char *fault_summary(Fault fault)
{
    return is_group(fault) ? explanation_of((Group)fault)->summary : faults[fault].summary;
}

unsigned fault_default_percent(Fault fault)
{
    bool is_usual = is_group(fault) && (Group)fault != GROUP_POSSIBLE && faults[fault].percent == 0;
    return is_usual ? USUAL_PERCENT : faults[fault].percent;
}
