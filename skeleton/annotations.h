/* The texts of a program's contracts: annotations on its functions, and side files. */
#ifndef SPMD_SKELETON_ANNOTATIONS_H
#define SPMD_SKELETON_ANNOTATIONS_H

#include "skeleton/program.h"

typedef struct {
    const char *function;     /* as the source names it; NULL for a side file */
    SymbolId symbol;          /* NO_INDEX for a side file, and for a function that is never used */
    uint32_t parameter_count; /* as declared, with `this`; NO_INDEX if any number may be passed */
    const char *text;
    Location location; /* where the text starts */
} Annotation;

/* Each once, however many units saw it. */
const Annotation *const *program_annotations(Program *program, uint32_t *count);

/* Before linking: drops those of the units from `first_unit` on, whose word is not to be taken. */
void program_drop_annotations(Program *program, uint32_t first_unit);

/* Where the user wrote the byte at `offset` of the text. */
Location annotation_location(const Annotation *annotation, uint32_t offset);

/* The name of a function in the source, with its classes and namespaces. */
const char *program_source_name(Program *program, SymbolId function);

/* Where the call's argument `index`, counted as in the source with `this` first, stands among the
 * arguments of a CallSite; NO_INDEX if it has no single place there. */
uint32_t program_argument_position(const Program *program, SymbolId function, uint32_t index);

#endif
