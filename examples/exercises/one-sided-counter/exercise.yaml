# Rank 0 holds a counter in a window. Every rank adds 1 to it, with an atomic one-sided operation
# and no other communication than MPI_Barrier. Then rank 0 prints it.
version: 1
title: One-sided counter
points: 10
processes: 2-4

calls:
  required:
    - MPI_*ccumulate or MPI_Fetch_and_op or MPI_Compare_and_swap
  forbidden:
    - collectives
    - MPI_*send*
    - MPI_Send*

communication:
  every-rank: yes

deductions:
  rma-race: 4
  epoch: 4
