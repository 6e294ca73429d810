# Each rank sends its number to its right neighbour, and prints the one that it gets from the left.
# The last rank's right neighbour is rank 0. Use no collective but MPI_Barrier.
version: 1
title: Ring
points: 10
processes: 2-6

calls:
  forbidden: collectives

communication:
  reference: solutions/right-sendrecv.c

deductions:
  deadlock: 6
  unsafe-send: 3
