/* The sorts, variables, operators and terms of a high-level net, in the shape that PNML gives them.
 *
 * Terms are spelled as lists: "(equality (mod rank 2) $)". A word is a declared name, a number (a
 * natural one if it ends in n), or else one of PNML's own sorts and operators. `$` stands for the
 * next argument, and (one X) for the multiset that holds X once. */
#ifndef SPMD_PETRI_EXPORT_SIGNATURE_H
#define SPMD_PETRI_EXPORT_SIGNATURE_H

#include "support/arena.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct NetTerm NetTerm;

/* A sort or a term. */
struct NetTerm {
    const char *element;
    const char *attribute, *value; /* or NULL */
    const char *name;              /* for people */
    bool is_sort;
    uint32_t part_count;
    const NetTerm *const *parts;
};

typedef enum {
    DECLARE_SORT,     /* `body` defines it; without one it is arbitrary */
    DECLARE_VARIABLE, /* `body` is its sort */
    DECLARE_CONSTANT, /* `body` is its value */
    DECLARE_OPERATOR, /* `body` is a product of its inputs, and lastly its output */
} DeclarationKind;

typedef struct {
    DeclarationKind kind;
    const NetTerm *use; /* that refers to it, and has its id and name */
    const NetTerm *body;
} Declaration;

typedef struct {
    Arena *arena;
    GPtrArray *declarations;
    GHashTable *uses; /* by id */
} Signature;

Signature *signature_new(Arena *arena);
void signature_free(Signature *signature);

/* Returns what refers to the declaration. Without an id, it gets a new one. */
const NetTerm *signature_declare(Signature *signature, DeclarationKind kind, const char *id,
                                 const char *name, const NetTerm *body);

/* An operator that only the machine defines. `sorts` spells its inputs and lastly its output. */
const NetTerm *signature_operator(Signature *signature, const char *id, const char *name,
                                  const char *sorts);

const NetTerm *spell(Signature *signature, const char *spelling, ...);
const NetTerm *spell_number(Signature *signature, int64_t number);

/* In the usual notation. */
void append_term(GString *out, const NetTerm *term);

#endif
