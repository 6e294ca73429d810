/* The list of observers. */
#include "checks/observers.h"

#define LIST_OBSERVER(name) observe_##name,
Observer *const all_observers[] = {EACH_OBSERVER(LIST_OBSERVER) NULL};
