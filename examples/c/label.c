// Copies a name into a buffer of fixed size. A long name leaves no room for the final zero.
#include <assert.h>
#include <stddef.h>

size_t nondet_size(void);
char nondet_char(void);

enum { ROOM = 4 };
char label[ROOM];

void set_label(const char *name, size_t length) {
  if (length > ROOM) length = ROOM;
  for (size_t i = 0; i < length; i++) label[i] = name[i];
  label[length] = 0;
}

int main(void) {
  char name[8];
  for (size_t i = 0; i < sizeof name; i++) name[i] = nondet_char();
  size_t length = nondet_size();
  if (length > sizeof name) return 0;
  set_label(name, length);
  assert(length == 0 || label[0] == name[0]);
}
