/* Integers of 128 bits, as random number generators and hashes use them.
 * options: --spmd-np=2
 * fixed-verdict: verified
 */
#include "parts/agree.h"

#include <stdint.h>

static uint64_t product_modulo(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (unsigned __int128)a * b % modulus;
}

int main(int argc, char **argv)
{
    start(&argc, &argv);
    __int128 two = size, large = two << 99;
    AGREE((UINT64_MAX + two) >> 64, 1);
    AGREE((large - 1) >> 90, 1023);
    AGREE(-large >> 98 == -4 && -large < two && large > UINT64_MAX && large != two, 1);
    AGREE(-large / (large / 8) == -8 && -large % 7 == -2, 1);
    AGREE((double)-large == -0x1p100 && (__int128)(0x1p99 * size) == large, 1);
    AGREE(__builtin_bitreverse16(size), 1 << 14);
#ifndef FIXED
    AGREE(product_modulo(UINT64_MAX, UINT64_MAX - size, 1000), 1); // expect: deadlock
#else
    AGREE(product_modulo(UINT64_MAX, UINT64_MAX - size, 1000), 995);
#endif
    MPI_Finalize();
    return 0;
}
