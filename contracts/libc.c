/* The table of library functions. One that is missing here is taken to write through each
 * parameter that does not point to const, and to return an opaque value. */
#include "contracts/libc.h"

#include <string.h>

enum { P0 = 1 << 0, P1 = 1 << 1, P2 = 1 << 2, P4 = 1 << 4 };

static const LibcFunction functions[] = {
    /* Memory */
    {"malloc", LIBC_ALLOCATE, 0, 0, P0},
    {"valloc", LIBC_ALLOCATE, 0, 0, P0},
    {"_Znwm", LIBC_ALLOCATE, 0, 0, P0},
    {"_Znam", LIBC_ALLOCATE, 0, 0, P0},
    {"_ZnwmRKSt9nothrow_t", LIBC_ALLOCATE, 0, 0, P0},
    {"_ZnamRKSt9nothrow_t", LIBC_ALLOCATE, 0, 0, P0},
    {"_ZnwmSt11align_val_t", LIBC_ALLOCATE, 0, 0, P0},
    {"_ZnamSt11align_val_t", LIBC_ALLOCATE, 0, 0, P0},
    {"__cxa_allocate_exception", LIBC_ALLOCATE, 0, 0, P0},
    {"aligned_alloc", LIBC_ALLOCATE, 0, 0, P1},
    {"memalign", LIBC_ALLOCATE, 0, 0, P1},
    {"calloc", LIBC_ALLOCATE, LIBC_ZEROES, 0, P0 | P1},
    {"posix_memalign", LIBC_ALLOCATE, 0, P0, P2},
    {"realloc", LIBC_REALLOCATE, 0, 0, P1},
    {"reallocarray", LIBC_REALLOCATE, 0, 0, P1 | P2},
    {"strdup", LIBC_REALLOCATE, 0, 0, 0},
    {"strndup", LIBC_REALLOCATE, 0, 0, 0},
    {"free", LIBC_FREE, 0, 0, 0},
    {"_ZdlPv", LIBC_FREE, 0, 0, 0},
    {"_ZdaPv", LIBC_FREE, 0, 0, 0},
    {"_ZdlPvm", LIBC_FREE, 0, 0, 0},
    {"_ZdaPvm", LIBC_FREE, 0, 0, 0},
    {"_ZdlPvSt11align_val_t", LIBC_FREE, 0, 0, 0},
    {"_ZdaPvSt11align_val_t", LIBC_FREE, 0, 0, 0},
    {"_ZdlPvmSt11align_val_t", LIBC_FREE, 0, 0, 0},
    {"_ZdaPvmSt11align_val_t", LIBC_FREE, 0, 0, 0},
    {"__cxa_free_exception", LIBC_FREE, 0, 0, 0},
    {"memcpy", LIBC_COPY, LIBC_RETURNS_FIRST | LIBC_BYTEWISE, P0, P2},
    {"memmove", LIBC_COPY, LIBC_RETURNS_FIRST | LIBC_BYTEWISE, P0, P2},
    {"strncpy", LIBC_COPY, LIBC_RETURNS_FIRST, P0, P2},
    {"__memcpy_chk", LIBC_COPY, LIBC_RETURNS_FIRST | LIBC_BYTEWISE, P0, P2},
    {"__memmove_chk", LIBC_COPY, LIBC_RETURNS_FIRST | LIBC_BYTEWISE, P0, P2},
    {"__strncpy_chk", LIBC_COPY, LIBC_RETURNS_FIRST, P0, P2},
    {"strcpy", LIBC_COPY, LIBC_RETURNS_FIRST, P0, 0},
    {"stpcpy", LIBC_COPY, LIBC_RETURNS_FIRST, P0, 0},
    {"strcat", LIBC_COPY, LIBC_RETURNS_FIRST, P0, 0},
    {"strncat", LIBC_COPY, LIBC_RETURNS_FIRST, P0, 0},
    {"__strcpy_chk", LIBC_COPY, LIBC_RETURNS_FIRST, P0, 0},
    {"__strcat_chk", LIBC_COPY, LIBC_RETURNS_FIRST, P0, 0},
    {"memset", LIBC_FILL, LIBC_RETURNS_FIRST | LIBC_BYTEWISE, P0, P2},
    {"__memset_chk", LIBC_FILL, LIBC_RETURNS_FIRST | LIBC_BYTEWISE, P0, P2},
    {"bzero", LIBC_FILL, 0, P0, P1},
    /* Text and numbers */
    {"strlen", LIBC_PURE, 0, 0, 0},
    {"strnlen", LIBC_PURE, 0, 0, 0},
    {"strcmp", LIBC_PURE, 0, 0, 0},
    {"strncmp", LIBC_PURE, 0, 0, 0},
    {"strcasecmp", LIBC_PURE, 0, 0, 0},
    {"strncasecmp", LIBC_PURE, 0, 0, 0},
    {"memcmp", LIBC_PURE, 0, 0, 0},
    {"bcmp", LIBC_PURE, 0, 0, 0},
    {"strspn", LIBC_PURE, 0, 0, 0},
    {"strcspn", LIBC_PURE, 0, 0, 0},
    {"atoi", LIBC_PURE, 0, 0, 0},
    {"atol", LIBC_PURE, 0, 0, 0},
    {"atoll", LIBC_PURE, 0, 0, 0},
    {"atof", LIBC_PURE, 0, 0, 0},
    {"abs", LIBC_PURE, 0, 0, 0},
    {"labs", LIBC_PURE, 0, 0, 0},
    {"llabs", LIBC_PURE, 0, 0, 0},
    {"toupper", LIBC_PURE, 0, 0, 0},
    {"tolower", LIBC_PURE, 0, 0, 0},
    {"isalpha", LIBC_PURE, 0, 0, 0},
    {"isdigit", LIBC_PURE, 0, 0, 0},
    {"isalnum", LIBC_PURE, 0, 0, 0},
    {"isspace", LIBC_PURE, 0, 0, 0},
    {"strchr", LIBC_PURE, LIBC_RETURNS_FIRST, 0, 0},
    {"strrchr", LIBC_PURE, LIBC_RETURNS_FIRST, 0, 0},
    {"strstr", LIBC_PURE, LIBC_RETURNS_FIRST, 0, 0},
    {"strpbrk", LIBC_PURE, LIBC_RETURNS_FIRST, 0, 0},
    {"memchr", LIBC_PURE, LIBC_RETURNS_FIRST, 0, 0},
    {"__dynamic_cast", LIBC_PURE, LIBC_RETURNS_FIRST, 0, 0},
    {"strtok", LIBC_PURE, LIBC_RETURNS_FIRST, P0, 0},
    {"strtol", LIBC_PURE, 0, P1, 0},
    {"strtoll", LIBC_PURE, 0, P1, 0},
    {"strtoul", LIBC_PURE, 0, P1, 0},
    {"strtoull", LIBC_PURE, 0, P1, 0},
    {"strtod", LIBC_PURE, 0, P1, 0},
    {"strtof", LIBC_PURE, 0, P1, 0},
    {"strtold", LIBC_PURE, 0, P1, 0},
    {"__isoc23_strtol", LIBC_PURE, 0, P1, 0},
    {"__isoc23_strtoll", LIBC_PURE, 0, P1, 0},
    {"__isoc23_strtoul", LIBC_PURE, 0, P1, 0},
    {"__isoc23_strtoull", LIBC_PURE, 0, P1, 0},
    {"frexp", LIBC_PURE, 0, P1, 0},
    {"modf", LIBC_PURE, 0, P1, 0},
    {"sprintf", LIBC_PURE, 0, P0, 0},
    {"snprintf", LIBC_PURE, 0, P0, 0},
    {"vsprintf", LIBC_PURE, 0, P0, 0},
    {"vsnprintf", LIBC_PURE, 0, P0, 0},
    {"__sprintf_chk", LIBC_PURE, 0, P0, 0},
    {"__snprintf_chk", LIBC_PURE, 0, P0, 0},
    {"sscanf", LIBC_PURE, LIBC_WRITES_REST, P2, 0},
    {"__isoc99_sscanf", LIBC_PURE, LIBC_WRITES_REST, P2, 0},
    {"__isoc23_sscanf", LIBC_PURE, LIBC_WRITES_REST, P2, 0},
    /* Output */
    {"printf", LIBC_PRINT, 0, 0, 0},
    {"fprintf", LIBC_PRINT, 0, 0, 0},
    {"vprintf", LIBC_PRINT, 0, 0, 0},
    {"vfprintf", LIBC_PRINT, 0, 0, 0},
    {"__printf_chk", LIBC_PRINT, 0, 0, 0},
    {"__fprintf_chk", LIBC_PRINT, 0, 0, 0},
    {"puts", LIBC_PRINT, 0, 0, 0},
    {"fputs", LIBC_PRINT, 0, 0, 0},
    {"putchar", LIBC_PRINT, 0, 0, 0},
    {"putc", LIBC_PRINT, 0, 0, 0},
    {"fputc", LIBC_PRINT, 0, 0, 0},
    {"fwrite", LIBC_PRINT, 0, 0, 0},
    {"fflush", LIBC_PRINT, 0, 0, 0},
    {"fclose", LIBC_PRINT, 0, 0, 0},
    {"perror", LIBC_PRINT, 0, 0, 0},
    {"sleep", LIBC_PRINT, 0, 0, 0},
    {"usleep", LIBC_PRINT, 0, 0, 0},
    /* What comes from outside */
    {"clock", LIBC_CLOCK, 0, 0, 0},
    {"omp_get_wtime", LIBC_CLOCK, 0, 0, 0},
    {"_ZNSt6chrono3_V212steady_clock3nowEv", LIBC_CLOCK, 0, 0, 0},
    {"_ZNSt6chrono3_V212system_clock3nowEv", LIBC_CLOCK, 0, 0, 0},
    {"time", LIBC_CLOCK, 0, P0, 0},
    {"times", LIBC_CLOCK, 0, P0, 0},
    {"gettimeofday", LIBC_CLOCK, 0, P0, 0},
    {"timespec_get", LIBC_CLOCK, 0, P0, 0},
    {"clock_gettime", LIBC_CLOCK, 0, P1, 0},
    {"getenv", LIBC_INPUT, 0, 0, 0},
    {"getopt", LIBC_INPUT, 0, 0, 0},
    {"getopt_long", LIBC_INPUT, 0, P4, 0},
    {"getopt_long_only", LIBC_INPUT, 0, P4, 0},
    {"fopen", LIBC_OPAQUE, 0, 0, 0},
    {"feof", LIBC_OPAQUE, 0, 0, 0},
    {"ferror", LIBC_OPAQUE, 0, 0, 0},
    {"fgetc", LIBC_OPAQUE, 0, 0, 0},
    {"getc", LIBC_OPAQUE, 0, 0, 0},
    {"getchar", LIBC_OPAQUE, 0, 0, 0},
    {"fseek", LIBC_OPAQUE, 0, 0, 0},
    {"ftell", LIBC_OPAQUE, 0, 0, 0},
    {"rand", LIBC_OPAQUE, 0, 0, 0},
    {"srand", LIBC_OPAQUE, 0, 0, 0},
    {"random", LIBC_OPAQUE, 0, 0, 0},
    {"srandom", LIBC_OPAQUE, 0, 0, 0},
    {"drand48", LIBC_OPAQUE, 0, 0, 0},
    {"lrand48", LIBC_OPAQUE, 0, 0, 0},
    {"srand48", LIBC_OPAQUE, 0, 0, 0},
    {"getpid", LIBC_OPAQUE, 0, 0, 0},
    {"fgets", LIBC_OPAQUE, LIBC_RETURNS_FIRST, P0, 0},
    {"fread", LIBC_OPAQUE, 0, P0, P1 | P2},
    {"read", LIBC_OPAQUE, 0, P1, P2},
    {"gethostname", LIBC_OPAQUE, 0, P0, 0},
    {"rand_r", LIBC_OPAQUE, 0, P0, 0},
    {"scanf", LIBC_OPAQUE, LIBC_WRITES_REST, P1, 0},
    {"__isoc99_scanf", LIBC_OPAQUE, LIBC_WRITES_REST, P1, 0},
    {"__isoc23_scanf", LIBC_OPAQUE, LIBC_WRITES_REST, P1, 0},
    {"fscanf", LIBC_OPAQUE, LIBC_WRITES_REST, P2, 0},
    {"__isoc99_fscanf", LIBC_OPAQUE, LIBC_WRITES_REST, P2, 0},
    {"__isoc23_fscanf", LIBC_OPAQUE, LIBC_WRITES_REST, P2, 0},
    /* Control */
    {"atexit", LIBC_CALLBACK, LIBC_AT_EXIT, 0, 0},
    {"on_exit", LIBC_CALLBACK, LIBC_AT_EXIT, 0, 0},
    {"__cxa_atexit", LIBC_CALLBACK, LIBC_AT_EXIT, 0, 0},
    {"__cxa_thread_atexit", LIBC_CALLBACK, LIBC_AT_EXIT, 0, 0},
    {"signal", LIBC_CALLBACK, 0, 0, 0},
    {"pthread_once", LIBC_CALLBACK, 0, 0, 0},
    {"__kmpc_fork_call", LIBC_CALLBACK, 0, 0, 0},
    {"__kmpc_fork_teams", LIBC_CALLBACK, LIBC_IN_THREAD, 0, 0},
    {"qsort", LIBC_CALLBACK, 0, P0, 0},
    {"pthread_create", LIBC_CALLBACK, LIBC_IN_THREAD, P0, 0},
    {"thrd_create", LIBC_CALLBACK, LIBC_IN_THREAD, P0, 0},
    {"_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE",
     LIBC_CALLBACK, LIBC_KEEPS, 0, 0},
    {"bsearch", LIBC_CALLBACK, 0, 0, 0},
    {"exit", LIBC_EXIT, 0, 0, 0},
    {"_exit", LIBC_EXIT, 0, 0, 0},
    {"_Exit", LIBC_EXIT, 0, 0, 0},
    {"quick_exit", LIBC_EXIT, 0, 0, 0},
    {"err", LIBC_EXIT, 0, 0, 0},
    {"errx", LIBC_EXIT, 0, 0, 0},
    {"abort", LIBC_ABORT, 0, 0, 0},
    {"__assert_fail", LIBC_ABORT, 0, 0, 0},
    {"__assert_perror_fail", LIBC_ABORT, 0, 0, 0},
    {"__stack_chk_fail", LIBC_ABORT, 0, 0, 0},
    {"_ZSt9terminatev", LIBC_ABORT, 0, 0, 0},
    {"__cxa_pure_virtual", LIBC_ABORT, 0, 0, 0},
    {"__cxa_deleted_virtual", LIBC_ABORT, 0, 0, 0},
    {"__cxa_bad_cast", LIBC_ABORT, 0, 0, 0},
    {"__cxa_bad_typeid", LIBC_ABORT, 0, 0, 0},
    {"__cxa_call_unexpected", LIBC_ABORT, 0, 0, 0},
    {"__cxa_throw_bad_array_new_length", LIBC_ABORT, 0, 0, 0},
    {"_ZSt21__glibcxx_assert_failPKciS0_S0_", LIBC_ABORT, 0, 0, 0},
    {"__cxa_throw", LIBC_THROW, LIBC_KEEPS, 0, 0},
    {"__cxa_rethrow", LIBC_THROW, 0, 0, 0},
    {"_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE", LIBC_THROW, 0, 0, 0},
    {"__cxa_begin_catch", LIBC_CATCH, LIBC_RETURNS_FIRST, 0, 0},
    {"longjmp", LIBC_JUMP, 0, 0, 0},
    {"_longjmp", LIBC_JUMP, 0, 0, 0},
    {"siglongjmp", LIBC_JUMP, 0, 0, 0},
    {"__longjmp_chk", LIBC_JUMP, 0, 0, 0},
    {"pthread_exit", LIBC_JUMP, 0, 0, 0},
};

/* Each also has a form that ends in f and one that ends in l. */
static const char *const mathematics[] = {
    "sqrt",    "cbrt",   "pow",   "exp",       "exp2",     "expm1", "log",
    "log2",    "log10",  "log1p", "sin",       "cos",      "tan",   "asin",
    "acos",    "atan",   "atan2", "sinh",      "cosh",     "tanh",  "erf",
    "erfc",    "tgamma", "fabs",  "floor",     "ceil",     "round", "lround",
    "llround", "rint",   "lrint", "nearbyint", "trunc",    "fmod",  "remainder",
    "fmin",    "fmax",   "fma",   "hypot",     "copysign", "ldexp", "difftime",
};

static const LibcFunction any_mathematics = {"a function of libm", LIBC_PURE, 0, 0, 0};
static const LibcFunction any_library_throw = {"std::__throw_*", LIBC_ABORT, LIBC_CATCHABLE, 0, 0};

static bool is_mathematics(const char *name)
{
    for (size_t i = 0; i < sizeof mathematics / sizeof *mathematics; i++) {
        if (mathematics[i][0] != name[0])
            continue;
        size_t length = strlen(mathematics[i]);
        if (strncmp(name, mathematics[i], length) != 0)
            continue;
        const char *rest = name + length;
        if (!*rest || strcmp(rest, "f") == 0 || strcmp(rest, "l") == 0)
            return true;
    }
    return false;
}

static bool is_library_throw(const char *name)
{
    static const char in_std[] = "_ZSt";
    static const char helper[] = "__throw_";
    if (strncmp(name, in_std, strlen(in_std)) != 0)
        return false;
    name += strlen(in_std);
    return strncmp(name + strspn(name, "0123456789"), helper, strlen(helper)) == 0;
}

const LibcFunction *libc_find(const char *name)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (functions[i].name[0] == name[0] && strcmp(functions[i].name, name) == 0)
            return &functions[i];
    if (is_mathematics(name))
        return &any_mathematics;
    return is_library_throw(name) ? &any_library_throw : NULL;
}

bool libc_writes(const LibcFunction *function, uint32_t parameter)
{
    unsigned from_here = parameter < 8 ? function->writes >> parameter : 0;
    return (from_here & 1) || (from_here == 0 && (function->flags & LIBC_WRITES_REST));
}
