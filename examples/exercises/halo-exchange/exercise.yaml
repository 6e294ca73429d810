# Each rank holds CELLS cells of a rod, with a ghost cell at either end. In each of STEPS time steps
# it exchanges the cells at its edges with its neighbours, without blocking, and then smooths its
# piece. CELLS and STEPS are macros that the compiler is given. Use no collective but MPI_Barrier.
version: 1
title: Halo exchange
points: 20
processes: 2-5
flags: -DCELLS=8 -DSTEPS=3

calls:
  required:
    - MPI_Irecv or MPI_Recv_init
  forbidden: collectives

communication:
  every-rank: yes
  reference: solutions/right-waitall.c
  pattern: partners

deductions:
  findings: 8
  deadlock: 12
