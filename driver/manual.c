/* The text of --help and of the man pages. */
#include "driver/manual.h"

#include <glib.h>
#include <string.h>

#define ITEMS(...) ((const ManualItem[]){__VA_ARGS__, {0}})

static const ManualItem checking_items[] = {
    {"--spmd-np=2,4,6-8", "check exactly these process counts; by default 2 to 5, those that the "
                          "program asks for, and a proof for all"},
    {"--spmd-args='...'", "the program's command line, without its name"},
    {"--spmd-steps=N", "the checker's budget"},
    {"--spmd-contracts=FILE", "also check the contracts in FILE; may be repeated"},
    {"--spmd-shmem[=OSHCC]", "stand in for oshcc, to build OpenSHMEM programs"},
    {0},
};
#define CHECKING_OPTIONS {"Checking, also read from SPMDCLANG_FLAGS", checking_items}

static const ManualItem warning_items[] = {
    {"-Wspmd[-GROUP]", "turn a group on; only 'possible' is off by default"},
    {"-Wno-spmd[-GROUP]", "turn all groups, or one, off"},
    {"-w", "show no warning"},
    {"-Werror=spmd[-GROUP]", "make findings errors: a build's step fails, and leaves no output"},
    {"-Wno-error=spmd[-GROUP]", "make them warnings again"},
    {"--spmd-baseline=FILE", "hide the findings that this SARIF file lists"},
    {0},
};
#define WARNING_OPTIONS {"Warnings, also read from SPMDCLANG_FLAGS", warning_items}

static const ManualItem output_items[] = {
    {"--spmd-sarif=FILE", "write the findings to FILE as well, as SARIF 2.1.0"},
    {"--spmd-html=FILE", "write them as a page that draws each one's timeline"},
    {"--spmd-source-root=DIR", "the folder that paths in SARIF start from; by default the Git "
                               "work tree"},
    {"-fdiagnostics-color=auto|always|never", "when to use colour"},
    {"-fno-caret-diagnostics", "leave the source lines out"},
    {0},
};
#define OUTPUT_OPTIONS {"Output, also read from SPMDCLANG_FLAGS", output_items}

#define DATABASE_ITEM {"-p DIR", "take the sources and their flags from DIR/compile_commands.json"}

static const ManualCommand check = {
    .name = "check",
    .usage = "[OPTION...] [-p DIR] FILE... [-- COMPILER FLAG...]",
    .summary = "checks sources, objects or a linked program",
    .details = "It has a larger budget than a build has. Findings go to standard error. The last "
               "line on standard output is the verdict: errors, verified, bounded or unchecked.",
    .operand = OPERAND_FILE,
    .options = {{"Options",
                 ITEMS(DATABASE_ITEM,
                       {"--write-baseline=FILE",
                        "list all findings in FILE, for --spmd-baseline, and exit with 0"})},
                CHECKING_OPTIONS,
                WARNING_OPTIONS,
                OUTPUT_OPTIONS},
    .exit_status = "1 if there are findings, 2 if it could not do its job, else 0",
    .page = "usage.md",
};

static const ManualCommand explain = {
    .name = "explain",
    .usage = "[GROUP]",
    .summary = "explains a warning group, or lists them all",
    .details = "It says what the error is, shows a wrong and a right example, and gives the rule "
               "of the standard. GROUP may be spelled as in a warning: -Wspmd-deadlock.",
    .operand = OPERAND_GROUP,
    .exit_status = "2 if there is no such group, else 0",
    .page = "warnings/README.md",
};

static const ManualCommand net = {
    .name = "net",
    .usage = "[OPTION...] [-p DIR] FILE... -o OUT [-- COMPILER FLAG...]",
    .summary = "writes the program's Petri net",
    .details =
        "PNML is the coloured net for any process count, or with --unfold a place/transition "
        "net for one. A picture highlights the marking at which a finding shows.",
    .operand = OPERAND_FILE,
    .options = {{"Options",
                 ITEMS({"-o OUT", "where to write it: OUT.dot, .pnml, .svg, .pdf or .png"},
                       {"--unfold", "write a place/transition net, for the one count of --spmd-np"},
                       {"--function=NAME", "draw only that function"},
                       {"--finding=N", "highlight that finding, by its number or its group, or "
                                       "'none'; by default the first"},
                       DATABASE_ITEM)},
                CHECKING_OPTIONS},
    .exit_status = "2 if it could not do its job, else 0",
    .page = "net.md",
};

static const ManualCommand run = {
    .name = "run",
    .usage = "-n N [--replay] [OPTION...] PROGRAM [ARG...]",
    .summary = "runs a program on the real MPI, and draws what happened",
    .details = "The program needs no rebuild. A job that hangs is ended, and the account says who "
               "waits for whom.",
    .operand = OPERAND_PROGRAM,
    .options = {{"Options",
                 ITEMS({"-n N", "the number of processes; a replay can take it from the witness"},
                       {"--replay", "make the MPI follow the witness of a finding"},
                       {"--finding=N", "replay that finding, by its number or its group"},
                       {"--spmd-html=FILE", "the page; by default PROGRAM.run.html"},
                       {"--timeout=SECONDS", "end the job after that long"},
                       {"--keep=DIR", "keep the trace there"},
                       {"--open=DIR", "draw a kept trace, and run nothing"},
                       {"--trace-limit=MB", "the most that a rank's trace takes; by default 32"},
                       {"--mpiexec-flags='...'", "more options for mpiexec"},
                       {"--mpiexec='...'", "another launcher, with its options"})},
                CHECKING_OPTIONS},
    .exit_status = "1 if the job hangs or fails or a fault is reproduced, 2 if it could not do its "
                   "job, else 0",
    .page = "running.md",
};

static const ManualCommand grade = {
    .name = "grade",
    .usage = "[OPTION...] DIR [-- COMPILER FLAG...]",
    .summary = "grades each file or folder in DIR",
    .details = "A submission is a source, a folder or an archive. None is ever run. Without an "
               "exercise, it grades by findings, out of 100 points. The options of checking "
               "replace the exercise's; SPMDCLANG_FLAGS is not read.",
    .operand = OPERAND_FOLDER,
    .options = {{"Options", ITEMS({"--exercise FILE", "the exercise and its rubric"},
                                  {"--format=csv|gradescope|junit|html", "how to write grades"},
                                  {"-o OUT", "write them to this file; html to this folder, with "
                                             "a page for each student"},
                                  {"--single", "DIR is one submission, not a class"},
                                  {"-j N", "grade N at once; by default, one for each core"})},
                {"Checking", checking_items}},
    .exit_status = "2 if it could not do its job, else 0, whatever the grades are",
    .page = "grading.md",
};

static const ManualCommand lsp = {
    .name = "lsp",
    .usage = "[OPTION...] [-p DIR] [-- COMPILER FLAG...]",
    .summary = "serves an editor, on standard input and output",
    .details = "It speaks the Language Server Protocol: warnings as you type, each call's partners "
               "on hover, and quick fixes. Without -p, it looks for compile_commands.json in each "
               "folder above a file, and in build/ there.",
    .options = {{"Options", ITEMS(DATABASE_ITEM)}, CHECKING_OPTIONS, WARNING_OPTIONS},
    .exit_status = "0 if the editor shut it down, 2 for wrong usage, else 1",
    .page = "editors.md",
};

static const ManualCommand *const commands[] = {&check, &explain, &net, &run, &grade, &lsp};

const ManualCommand manual_wrapper = {
    .usage = "[OPTION...] FILE...",
    .summary = "compiles and links MPI programs, and warns about their MPI bugs",
    .details = "It takes everything that the MPI's own wrapper and Clang take. Compiling a file "
               "reports what is certain from that file alone, and linking reports the rest.",
    .operand = OPERAND_FILE,
    .options = {CHECKING_OPTIONS,
                WARNING_OPTIONS,
                OUTPUT_OPTIONS,
                {"Building, also read from SPMDCLANG_FLAGS",
                 ITEMS({"--spmd-verdict", "print the verdict when linking"},
                       {"-fno-spmd", "behave as a plain MPI wrapper"}, {"-fspmd", "check again"})},
                {"Options of MPI wrappers",
                 ITEMS({"-show, -showme, -compile-info, -link-info", "print the command"},
                       {"-show-compile-info, -show-link-info", "print only the flags"},
                       {"-showme:command|compile|link|incdirs|libdirs|libs|version",
                        "print one part"},
                       {"-cc=COMPILER", "use another compiler, which turns checking off"})}},
    .exit_status = "1 if a finding is an error or a file that an option names is unusable, else "
                   "Clang's",
    .page = "usage.md",
};

const ManualItem manual_environment[] = {
    {"SPMDCLANG_FLAGS", "options for every command, before those of its command line"},
    {"SPMDCLANG_MPICC, SPMDCLANG_MPICXX", "the wrappers of another MPI to build on"},
    {"SPMDCLANG_STATISTICS", "a file to which each check in a build appends a line of JSON"},
    {"NO_COLOR", "no colour, unless an option asks for it"},
    {0},
};

const ManualCommand *manual_command(size_t index)
{
    return index < G_N_ELEMENTS(commands) ? commands[index] : NULL;
}

const ManualCommand *manual_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}
