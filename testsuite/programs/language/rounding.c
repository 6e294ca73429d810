/* Floats are rounded as in a real run: once, and in their own precision.
 * options: --spmd-np=2
 * fixed-verdict: verified
 */
#include "parts/agree.h"

#include <math.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    start(&argc, &argv);
    double one = size > 0, not_a_number = NAN * one;
    AGREE(!signbit(-not_a_number) != !signbit(not_a_number), 1);
    AGREE(strtof("1.00000005960464477539062500001", NULL) > 1, 1);
    double base = 1.1 * one, square = base * base, fourth = square * square;
    AGREE(__builtin_powi(base, 4 * size) == fourth * fourth, 1);

    /* Just above the middle between two floats; as a double it is in the middle. */
    long long number = (1LL << 62) + (1LL << 38) + size;
    AGREE((float)(unsigned long long)number > 0x1p62f, 1);
#ifndef FIXED
    AGREE((float)number > 0x1p62f, 0); // expect: deadlock
#else
    AGREE((float)number > 0x1p62f, 1);
#endif
    MPI_Finalize();
    return 0;
}
