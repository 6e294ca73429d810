# Every key of version 1. The files that it names are those of examples/exercises/tree-broadcast/.
version: 1
title: Diffusion en arbre, première partie
points: 12.5
processes: 2-4, 8
arguments: --size 4
steps: 5000000
flags: -std=c11 -DCOUNT_MATTERS=1
sources: ["broadcast*.c"]

files:
  public: broadcast.h
  private: [driver.c]
  contracts:

calls:
  required:
    - MPI_Send or MPI_Isend
    - MPI_Recv
  forbidden: collectives, MPI_Bsend
  external: cblas_*

communication:
  every-rank: true
  messages: P - 1
  rounds: ceil(log2(P))
  reference: solutions/right-binomial.c
  pattern: partners

deductions:
  findings: 2
  deadlock: 50%
  rounds: 2.25
  pattern: 1

limits:
  seconds: 600
  megabytes: 4096
