/* What `install` tells of a policy before it is in force. */
#ifndef POLICYC_LOOSENED_H
#define POLICYC_LOOSENED_H

/* Prints each way in which the policy is laxer than the shipped one, or than one that it extends.
 * It says nothing of a policy that has errors. */
void print_loosened(const char *path);

#endif
