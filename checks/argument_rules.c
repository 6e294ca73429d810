/* The rules for single arguments, with their messages. */
#include "checks/argument_rules.h"

#include "checks/repairs.h"

#include <inttypes.h>

const char *argument_name(const CallFacts *call, int parameter)
{
    const char *text = call->site->arguments[parameter].text;
    return text ? arena_printf(call->arena, "'%s'", text)
                : arena_printf(call->arena, "argument %d", parameter + 1);
}

static __attribute__((format(printf, 4, 5))) Finding *
fault(const CallFacts *call, Group group, const char *advice, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vprintf(call->arena, format, arguments);
    va_end(arguments);
    Finding *finding = finding_new(call->arena, group, call->location, "%s%s", call->witness, text);
    finding_note(call->arena, finding, call->location, "%s", advice);
    return finding;
}

/* A literal that happens to equal a special value in this library means nothing in another. */
static bool is_special(const CallFacts *call, int parameter, int64_t value, Word word)
{
    return (int64_t)call->vocabulary->words[word].bits == value &&
           call->site->arguments[parameter].spelling != SPELLED_LITERAL;
}

static bool allows_wildcards(const CallFacts *call)
{
    return !row_has(call->row, ROLE_PARTITIONS);
}

static Finding *rule_rank(const CallFacts *call, Role role, int parameter, int64_t value,
                          uint32_t group_size)
{
    if (value >= 0 && (group_size == 0 || value < group_size))
        return NULL;
    if (call->row->flags & ROW_SYMMETRIC)
        return fault(call, GROUP_INVALID_ARGUMENT,
                     "PEs run from 0 to the size of the team or active set minus 1",
                     "%s is given the PE %" PRId64 ", which does not exist", call->row->name,
                     value);
    if (role != ROLE_ROOT && is_special(call, parameter, value, WORD_NO_PROCESS))
        return NULL;
    if (role == ROLE_SOURCE && allows_wildcards(call) &&
        is_special(call, parameter, value, WORD_ANY_SOURCE))
        return NULL;
    /* Roots on an intercommunicator have special values of their own. */
    if (role == ROLE_ROOT && group_size == 0 &&
        call->site->arguments[parameter].spelling != SPELLED_LITERAL)
        return NULL;
    const char *noun = role == ROLE_ROOT     ? "root"
                       : role == ROLE_SOURCE ? "source"
                       : role == ROLE_TARGET ? "target"
                                             : "destination";
    const char *advice =
        role == ROLE_ROOT
            ? "the root is a rank of the communicator, from 0 to its size minus 1"
            : "ranks run from 0 to the communicator's size minus 1; where there is no partner, "
              "skip the call or pass MPI_PROC_NULL";
    if (call->site->arguments[parameter].spelling == SPELLED_NAMED_CONSTANT &&
        is_special(call, parameter, value, WORD_ANY_SOURCE))
        return fault(call, GROUP_INVALID_ARGUMENT,
                     "only a plain receive or a probe may leave the rank open",
                     "the %s of %s is %s, but it must be one particular rank", noun,
                     call->row->name, argument_name(call, parameter));
    const char *range =
        group_size == 0
            ? "a rank is never negative"
            : arena_printf(call->arena, "the communicator's ranks are 0 to %u", group_size - 1);
    return fault(call, GROUP_INVALID_ARGUMENT, advice, "the %s of %s is %" PRId64 ", but %s", noun,
                 call->row->name, value, range);
}

static Finding *rule_tag(const CallFacts *call, Role role, int parameter, int64_t value)
{
    if (value >= 0 && value <= call->vocabulary->tag_limit)
        return NULL;
    bool is_wildcard = is_special(call, parameter, value, WORD_ANY_TAG);
    if (is_wildcard && role == ROLE_RECEIVE_TAG && allows_wildcards(call))
        return NULL;
    if (is_wildcard && call->site->arguments[parameter].spelling == SPELLED_NAMED_CONSTANT)
        return fault(call, GROUP_INVALID_ARGUMENT,
                     "only a plain receive or a probe may use MPI_ANY_TAG",
                     "the tag of %s is %s, but a message needs one particular tag, 0 or more",
                     call->row->name, argument_name(call, parameter));
    return fault(
        call, GROUP_INVALID_ARGUMENT,
        "tags from 0 to 32767 are valid in every library; only a plain receive or a probe may "
        "use MPI_ANY_TAG",
        "the tag of %s is %" PRId64 ", but %s", call->row->name, value,
        value < 0 ? "a tag is never negative" : "the library's tags are smaller");
}

Finding *rule_number(const CallFacts *call, int parameter, int64_t value, uint32_t group_size)
{
    Role role = call->row->roles[parameter];
    switch (role) {
    case ROLE_DESTINATION:
    case ROLE_SOURCE:
    case ROLE_PEER:
    case ROLE_ROOT:
    case ROLE_TARGET:
        return rule_rank(call, role, parameter, value, group_size);
    case ROLE_SEND_TAG:
    case ROLE_RECEIVE_TAG:
    case ROLE_TAG:
        return rule_tag(call, role, parameter, value);
    case ROLE_PARTITIONS:
        return value > 0 ? NULL
                         : fault(call, GROUP_INVALID_ARGUMENT, "there is at least one partition",
                                 "%s is given %" PRId64 " partitions", call->row->name, value);
    case ROLE_FILE_OFFSET:
        return value >= 0
                   ? NULL
                   : fault(call, GROUP_INVALID_ARGUMENT,
                           "an offset counts from the start of the file's view",
                           "%s is given the negative offset %" PRId64, call->row->name, value);
    case ROLE_SEND_COUNT:
    case ROLE_SEND_COUNTS:
    case ROLE_RECEIVE_COUNT:
    case ROLE_RECEIVE_COUNTS:
    case ROLE_COUNT:
    case ROLE_TARGET_COUNT:
    case ROLE_LENGTH:
        if (value >= 0)
            return NULL;
        return fault(call, GROUP_INVALID_ARGUMENT, "a count is zero or more",
                     "%s is given the negative count %" PRId64 " in %s", call->row->name, value,
                     argument_name(call, parameter));
    default:
        return NULL;
    }
}

Finding *rule_null_handle(const CallFacts *call, int parameter)
{
    Role role = call->row->roles[parameter];
    HandleKind kind = role_handle_kind(call->row, role);
    /* A null datatype has a name, since MPI 4.1. */
    bool is_optional =
        role == ROLE_INFO
            ? row_parameter(call->row, role, 0) > 0 || call->row->primitive == DO_COLLECTIVE
            : call->row->primitive == DO_COMPLETE ||
                  (role == ROLE_INSPECTED_TYPE && row_has(call->row, ROLE_OUT_TEXT));
    is_optional |= (call->row->flags & ROW_SYMMETRIC) && call->row->primitive != DO_ACCESS &&
                   (call->row->primitive != DO_COLLECTIVE || row_has(call->row, ROLE_NEW_HANDLE));
    if (is_optional || kind == HANDLE_NONE || !call->vocabulary->null_handles[kind])
        return NULL;
    const char *advice =
        kind == HANDLE_COMMUNICATOR
            ? "a rank that is left out of a new communicator gets MPI_COMM_NULL, and so does a "
              "freed one; test for it first"
            : "create the handle first; freeing one sets it to null";
    return fault(call, GROUP_INVALID_ARGUMENT, advice, "the %s given to %s is %s",
                 call->vocabulary->handle_nouns[kind], call->row->name,
                 call->vocabulary->null_handles[kind]->name);
}

Finding *rule_null_pointer(const CallFacts *call, int parameter)
{
    Role role = call->row->roles[parameter];
    const char *advice = "pass the address of a variable, or of memory that has been allocated";
    if (role == ROLE_STATUS || role == ROLE_STATUSES) {
        if (call->vocabulary->words[WORD_IGNORE_STATUS].bits == 0)
            return NULL;
        advice = "to ignore the status, pass MPI_STATUS_IGNORE";
    } else if (role == ROLE_IGNORED || role == ROLE_ADDRESS ||
               (role == ROLE_FUNCTION && call->row->handle == HANDLE_KEY)) {
        return NULL;
    }
    Finding *finding =
        fault(call, GROUP_INVALID_ARGUMENT, advice, "%s of %s is a null pointer%s%s",
              arena_printf(call->arena, "argument %d", parameter + 1), call->row->name,
              call->site->arguments[parameter].text ? ": " : "",
              call->site->arguments[parameter].text ? argument_name(call, parameter) : "");
    const char *const *words = call->vocabulary->word_names;
    if (role == ROLE_STATUS || role == ROLE_STATUSES)
        repair_argument(call, finding, parameter,
                        words[role == ROLE_STATUS ? WORD_IGNORE_STATUS : WORD_IGNORE_STATUSES],
                        false);
    return finding;
}

Finding *rule_operator(const CallFacts *call, const BasicOperator *combiner, const BasicType *type)
{
    if (combiner->combination >= COMBINE_REPLACE && call->row->primitive == DO_ACCESS)
        return NULL;
    if (combiner->combination >= COMBINE_REPLACE)
        return fault(call, GROUP_INVALID_ARGUMENT, "use an operator such as MPI_SUM or MPI_MAX",
                     "%s is given %s, which is only for one-sided operations", call->row->name,
                     combiner->name);
    if (!type || (combiner->type_classes & type->type_class))
        return NULL;
    return fault(
        call, GROUP_INVALID_ARGUMENT,
        combiner->type_classes == CLASS_PAIR
            ? "this operator works on pairs of a value and an index, such as MPI_DOUBLE_INT"
            : "choose an operator that the datatype has, or define one with MPI_Op_create",
        "%s applies %s to %s, for which it is not defined", call->row->name, combiner->name,
        type->name);
}

static bool is_integer(CTypeKind kind)
{
    return kind == CTYPE_SIGNED || kind == CTYPE_UNSIGNED || kind == CTYPE_ENUM ||
           kind == CTYPE_CHAR || kind == CTYPE_BOOL;
}

static bool type_fits(const CType *leaf, const BasicType *type, int64_t bytes)
{
    /* Bytes are storage for anything. */
    if (leaf->kind == CTYPE_UNKNOWN || (leaf->size == 1 && leaf->kind != CTYPE_BOOL))
        return true;
    /* Sending whole objects as characters is a common way to say MPI_BYTE. */
    if (type->size == 1 && type->kind != CTYPE_BOOL)
        return leaf->size == 1 || bytes < 0 || bytes % (int64_t)leaf->size == 0;
    if (leaf->kind == CTYPE_COMPLEX && type->kind == CTYPE_FLOAT)
        return leaf->size == 2ULL * type->size;
    if (leaf->kind == CTYPE_FLOAT && type->kind == CTYPE_COMPLEX)
        return 2 * leaf->size == type->size;
    if (leaf->size != type->size)
        return false;
    if (leaf->kind == CTYPE_POINTER)
        return is_integer(type->kind);
    /* C's wchar_t is another name for some integer type, but which one differs between systems. */
    bool is_wide_text = type->type_class == CLASS_TEXT && type->size > 1;
    if (is_wide_text ? strcmp(leaf->name, "'int'") == 0 : g_str_has_prefix(leaf->name, "'wchar_t'"))
        return false;
    /* An enum's or a wide character's signedness is the compiler's choice. */
    bool has_any_sign = leaf->kind == CTYPE_ENUM || type->type_class == CLASS_TEXT ||
                        type->type_class == CLASS_LOGICAL;
    return leaf->kind == type->kind ||
           (has_any_sign && is_integer(leaf->kind) && is_integer(type->kind));
}

Finding *rule_buffer_type(const CallFacts *call, int parameter, const CType *declared,
                          const BasicType *type, int64_t bytes)
{
    if (!declared || type->kind == CTYPE_UNKNOWN || type->type_class == CLASS_PAIR || bytes == 0)
        return NULL;
    uint64_t rest = 0;
    const CType *leaf = ctype_leaf(declared, 0, &rest);
    if (!leaf || type_fits(leaf, type, bytes))
        return NULL;
    const char *advice =
        leaf->kind == CTYPE_POINTER
            ? "this is the address of a pointer, not of the data that it points to"
        : leaf->size == type->size
            ? "MPI does not convert values: the datatype must be the one for the buffer's C type, "
              "signed or unsigned as it is"
            : arena_printf(call->arena,
                           "MPI does not convert values: the datatype must be the one for the "
                           "buffer's C type (%s has %u bytes, the buffer's elements %" PRIu64 ")",
                           type->name, type->size, leaf->size);
    Finding *finding =
        fault(call, GROUP_BUFFER_TYPE, advice, "%s treats %s as %s, but it holds %s",
              call->row->name, argument_name(call, parameter), type->name, leaf->name);
    repair_datatype(call, finding, parameter, leaf, type);
    return finding;
}

Finding *rule_buffer_extent(const CallFacts *call, int parameter, const char *object, uint64_t size,
                            int64_t first, int64_t end, int64_t element_bytes)
{
    if (first >= end || (first >= 0 && (uint64_t)end <= size))
        return NULL;
    const char *verb = role_is_written(call->row->roles[parameter]) ? "may write" : "reads";
    if (call->row->roles[parameter] == ROLE_BUFFER ||
        call->row->roles[parameter] == ROLE_SYMMETRIC_ADDRESS)
        verb = "transfers";
    if (!object)
        object =
            arena_printf(call->arena, "the allocation behind %s", argument_name(call, parameter));
    if (first < 0)
        return fault(call, GROUP_BUFFER_OVERFLOW, "check the index or displacement of the buffer",
                     "%s %s %" PRId64 " bytes before the start of %s", call->row->name, verb,
                     -first, object);
    int64_t room = MAX((int64_t)size - first, 0);
    const char *advice = "make the buffer larger, or the count smaller";
    if (element_bytes > 1)
        advice = arena_printf(call->arena,
                              "there is room for %" PRId64 " elements of %" PRId64
                              " bytes; counts are in elements, not in bytes",
                              room / element_bytes, element_bytes);
    return fault(call, GROUP_BUFFER_OVERFLOW, advice,
                 "%s %s %" PRId64 " bytes, but %s has only %" PRId64 "%s", call->row->name, verb,
                 end - first, object, room, first > 0 ? " from there on" : "");
}
