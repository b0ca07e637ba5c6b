#include <stddef.h>

void clear(char *bytes, size_t count)
  __CPROVER_requires(count > 0 && __CPROVER_is_fresh(bytes, count))
  __CPROVER_assigns(__CPROVER_object_upto(bytes, count))
  __CPROVER_ensures(bytes[0] == 0)
{
  for (size_t i = 0; i < count; i++)
    __CPROVER_assigns(i, __CPROVER_object_upto(bytes, count))
    __CPROVER_loop_invariant(i <= count && (i > 0 ==> bytes[0] == 0))
    __CPROVER_decreases(count - i)
  {
    bytes[i] = 0;
  }
}

void harness(void) {
  char *bytes;
  size_t count;
  clear(bytes, count);
}
