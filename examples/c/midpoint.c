/* The assertion holds, but `hone check` shows that the sum can overflow. */
#include <assert.h>
#include <stdlib.h>

extern int __VERIFIER_nondet_int(void);

static int midpoint(int low, int high) { return (low + high) / 2; }

int main(void) {
  int low = 0;
  int high = __VERIFIER_nondet_int();
  if (high <= 0) exit(0);
  while (low < high) {
    int middle = midpoint(low, high);
    assert(low <= middle && middle < high);
    if (__VERIFIER_nondet_int()) low = middle + 1;
    else high = middle;
  }
  return 0;
}
