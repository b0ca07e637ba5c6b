// The sum of two indices can overflow. With -DMENDED, it is never computed.
#include <assert.h>

int middle(int low, int high) {
#ifdef MENDED
  return low + (high - low) / 2;
#else
  return (low + high) / 2;
#endif
}

int nondet_int(void);

int main(void) {
  int low = nondet_int(), high = nondet_int();
  if (low < 0 || high < low) return 0;
  int m = middle(low, high);
  assert(low <= m && m <= high);
}
