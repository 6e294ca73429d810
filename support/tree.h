/* Folders with all that they hold. */
#ifndef SPMD_SUPPORT_TREE_H
#define SPMD_SUPPORT_TREE_H

/* Follows no link. What cannot be removed stays. */
void remove_tree(const char *path);

#endif
