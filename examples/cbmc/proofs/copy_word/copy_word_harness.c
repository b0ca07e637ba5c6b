#include <stdlib.h>

size_t copy_word(const char *text, size_t length, char *word, size_t room);

void harness(void) {
  size_t length, room;
  __CPROVER_assume(length <= 16 && room > 0);
  char *text = malloc(length), *word = malloc(room);
  __CPROVER_assume(text != NULL && word != NULL);

  size_t count = copy_word(text, length, word, room);

  __CPROVER_assert(__CPROVER_forall { size_t i; i < count ==> word[i] != ' ' }, "a word has no space");
}
