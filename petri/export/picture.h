/* A net as Graphviz's libraries write and draw it. */
#ifndef SPMD_PETRI_EXPORT_PICTURE_H
#define SPMD_PETRI_EXPORT_PICTURE_H

#include "petri/export/description.h"

/* `format` is "dot", or one that Graphviz renders. If `function` is not NULL, only the clusters of
 * that name are shown, with the nodes that they have arcs to. NULL on failure. */
GBytes *net_to_picture(const NetDescription *net, const char *format, const char *function,
                       GError **error);

#endif
