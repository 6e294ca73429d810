"""Reads the SARIF logs and HTML pages that the programs write, and makes faults to put in them."""

import json
import re

from harness import DriverTest

MISTYPED_CALL = "MPI_Bcast(&share, 1, MPI_INT, 0, MPI_COMM_WORLD);"

# A compile sees a divergence here, and the link a run that shows it.
UNEVEN = """#include "exchange.h"
int exchange(int value, int from, int to)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    return value + from + to;
}
"""


def mistyped_function(name, call=MISTYPED_CALL):
    return f"void {name}(void)\n{{\n    float share = 1;\n    {call}\n}}\n"


def uri(location):
    return location["physicalLocation"]["artifactLocation"]["uri"]


def region(location):
    return location["physicalLocation"]["region"]


def fingerprint(result):
    return result["partialFingerprints"]["primaryLocationLineHash"]


class FindingFilesTest(DriverTest):
    def log(self, name="out.sarif"):
        [run] = json.loads(self.read(name).decode("utf-8"))["runs"]
        return run

    def results(self, name="out.sarif"):
        return self.log(name)["results"]

    def listed(self, name="out.sarif"):
        return [(result["ruleId"], uri(result["locations"][0]),
                 region(result["locations"][0])["startLine"]) for result in self.results(name)]

    def page_entries(self, name="out.html"):
        data = re.search(r'id="spmd-data">(.*?)</script>', self.read(name).decode("utf-8"))
        return json.loads(data[1])["entries"]

    def write_unit(self, name, *functions):
        self.write(name, "#include <mpi.h>\n" + "".join(functions))
