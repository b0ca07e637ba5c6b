#include <stddef.h>

/* Room for the final zero. */
#ifndef SPARE
#define SPARE 1
#endif

/* Copies the first word of `text` to `word`, which has room for `room` bytes, and returns its length. */
size_t copy_word(const char *text, size_t length, char *word, size_t room) {
  size_t count = 0;
  while (count < length && count < room - SPARE && text[count] != ' ') {
    word[count] = text[count];
    count++;
  }
  word[count] = 0;
  return count;
}
