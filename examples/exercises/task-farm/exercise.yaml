# Rank 0 hands the tasks 0 to TASKS - 1 to the other ranks, each to whichever is free, adds up their
# squares as they come back, and then tells everyone to stop. TASKS is a macro that the compiler is
# given. Use no collective but MPI_Barrier.
version: 1
title: Task farm
points: 20
processes: 2-4
flags: -DTASKS=4

calls:
  forbidden: collectives

communication:
  every-rank: yes
  messages: 3 * 4 + 2 * (P - 1) # request, task and result; for each worker a last request and a stop

deductions:
  deadlock: 10
