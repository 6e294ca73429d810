/* A long double has its own precision and range, in arithmetic, libm, text and messages.
 * options: --spmd-np=2
 * fixed-verdict: verified
 */
#include "parts/agree.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    start(&argc, &argv);
    long double one = size > 0, tenth = one / 10;
    int digits = 0;
    for (long double step = 1; one + step > one; step /= 2)
        digits++;
    AGREE(digits, LDBL_MANT_DIG);
    long long large = (1LL << 60) + size;
    AGREE((long long)(large * one) - (1LL << 60), size);
    AGREE(tenth == 0.1L && tenth != 0.1 && -tenth < 0, 1);
    AGREE(isfinite(LDBL_MAX * one) && isnormal(LDBL_MIN * one) && LDBL_TRUE_MIN * one > 0, 1);
    AGREE(sqrtl(2 * one) == 1.41421356237309504880L, 1);

    char text[32];
    long double scanned;
    snprintf(text, sizeof text, "%.19Lf", tenth);
    sscanf("0.1", "%Lf", &scanned);
    AGREE(strcmp(text, "0.1000000000000000000") == 0, 1);
    AGREE(strtold(text, NULL) == tenth && scanned == tenth, 1);

    long double share = rank == 0 ? 1 : LDBL_EPSILON, sum;
    MPI_Allreduce(&share, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#ifndef FIXED
    AGREE(sum > 1, 0); // expect: deadlock
#else
    AGREE(sum > 1, 1);
#endif
    MPI_Finalize();
    return 0;
}
