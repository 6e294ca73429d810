/* What the manual says of a warning group. The build renders docs/warnings/ into these strings. */
#ifndef SPMD_REPORT_EXPLANATION_H
#define SPMD_REPORT_EXPLANATION_H

#include "finding/finding.h"

/* The last three are the whole page, without its title and without links. */
typedef struct {
    const char *summary;     /* a few words, in lower case */
    const char *description; /* the first paragraph, on one line */
    const char *text;        /* for a terminal */
    const char *html;        /* a fragment, whose headings are <h4> */
    const char *markdown;
} Explanation;

const Explanation *explanation_of(Group group);

#endif
