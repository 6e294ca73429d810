# Write the function of broadcast.h with sends and receives, so that it takes a number of rounds
# that grows with the logarithm of the number of processes.
version: 1
title: Tree broadcast
points: 20
processes: 2-5, 8, 16

files:
  public: broadcast.h
  private: driver.c

calls:
  forbidden: collectives

communication:
  every-rank: yes
  messages: P - 1
  rounds: 2 * log2(P) # enough for a binary tree; ceil(log2(P)) asks for a binomial one

deductions:
  rounds: 8
  findings: 10
  processes: 10 # the driver aborts if a value is wrong
  forbidden: 100%
