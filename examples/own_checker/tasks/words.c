#include <assert.h>

int more(void);

int main(void) {
  unsigned size = 0;
  while (more()) size += 4;
  assert(size != 4002);
}
