/* spmd net --unfold: choosing the inputs to unfold a program for. */
#ifndef SPMD_DRIVER_NET_UNFOLDING_H
#define SPMD_DRIVER_NET_UNFOLDING_H

#include "driver/loading.h"
#include "petri/export/description.h"

/* For the one process count of the options. NULL, with the reason, if it is refused. */
NetDescription *unfold_program(Program *program, const Options *options, GError **error);

#endif
