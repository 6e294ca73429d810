# Rank 0 holds a counter in a window. Every rank adds 1 to it, with one-sided communication alone.
# Then rank 0 prints it.
version: 1
title: One-sided counter
points: 10
processes: 2-4

calls:
  required:
    - MPI_Accumulate or MPI_Get_accumulate or MPI_Fetch_and_op or MPI_Compare_and_swap
  forbidden:
    - collectives
    - MPI_*send*
    - MPI_Send*

communication:
  every-rank: yes

deductions:
  rma-race: 4
  epoch: 4
