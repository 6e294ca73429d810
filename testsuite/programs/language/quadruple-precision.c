/* A float that is wider than long double is not computed, rather than computed wrongly.
 * options: --spmd-np=2
 * verdict: bounded
 */
#include "parts/agree.h"

int main(int argc, char **argv)
{
    start(&argc, &argv);
    __float128 one = size > 0;
    AGREE(one + 0x1p-100 > one, 1);
    MPI_Finalize();
    return 0;
}
