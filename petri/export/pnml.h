/* A net in the Petri Net Markup Language of ISO/IEC 15909-2. */
#ifndef SPMD_PETRI_EXPORT_PNML_H
#define SPMD_PETRI_EXPORT_PNML_H

#include "petri/export/description.h"

/* A high-level net, or a place/transition net if it is unfolded. */
GBytes *net_to_pnml(const NetDescription *net);

#endif
