/* Questions about a trace that its readers share. */
#include "trace/trace.h"

uint32_t trace_call_of(const Trace *trace, uint32_t event)
{
    while (event != TRACE_NONE && trace->events[event].kind != TRACE_CALL)
        event = trace->events[event].cause;
    return event;
}
