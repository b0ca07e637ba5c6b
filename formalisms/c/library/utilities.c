/* The rest of <stdlib.h>. */

typedef int (*comparison)(const void *, const void *);

/* By insertion. Elements that compare equal end up in any order. */
void qsort(void *start, size_t count, size_t size, comparison compare) {
  char *elements = start;
  __hone_writable(elements, bytes_of(size, count));
  /* Another way to sort compares other pairs, which must not fail either. */
  if (count > 2 && __hone_any_bool()) {
    size_t first = any_up_to(count - 1), second = any_up_to(count - 1);
    if (first != second) compare(elements + first * size, elements + second * size);
    __hone_assume(0);
  }
  for (size_t sorted = 1; sorted < count; sorted++) {
    for (size_t i = sorted; i > 0; i--) {
      char *before = elements + (i - 1) * size, *after = before + size;
      int sign = compare(before, after);
      if (sign < 0 || (sign == 0 && !__hone_any_bool())) break;
      for (size_t byte = 0; byte < size; byte++) {
        char kept;
        memcpy(&kept, before + byte, 1);
        memcpy(before + byte, after + byte, 1);
        memcpy(after + byte, &kept, 1);
      }
    }
  }
}

/* Of several elements that match, it finds any. */
void *bsearch(const void *key, const void *start, size_t count, size_t size, comparison compare) {
  const char *found = NULL;
  __hone_readable(start, bytes_of(size, count));
  for (size_t low = 0, high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    int sign = compare(key, (const char *)start + middle * size);
    if (sign == 0) {
      found = (const char *)start + middle * size;
      if (!__hone_any_bool()) break;
      sign = __hone_any_bool() ? -1 : 1;
    }
    if (sign < 0) high = middle;
    if (sign > 0) low = middle + 1;
  }
  return (void *)found;
}

void *reallocarray(void *old, size_t count, size_t size) { return realloc(old, bytes_of(size, count)); }

#define DIVISION(name, type)  \
  struct name##_result {      \
    type quot, rem;           \
  } name(type a, type b) {    \
    return (struct name##_result){a / b, a % b}; \
  }

DIVISION(div, int)
DIVISION(ldiv, long)
DIVISION(lldiv, long long)

/* `rand` gives anything, though the same seed repeats its numbers, and the first seed is 1. */
void srand(unsigned seed) {
  static _Bool is_seeded;
  if (is_seeded || seed == 1) __hone_approximate("what rand gives after a seed that it may have had before");
  is_seeded = 1;
}

static void (*exit_handlers[32])(void);
static int exit_handler_count;

_Bool __hone_has_exit_handlers(void) { return exit_handler_count != 0; }

int atexit(void (*handler)(void)) {
  int place = __hone_has_threads() ? __atomic_fetch_add(&exit_handler_count, 1, __ATOMIC_RELAXED) : exit_handler_count++;
  if (place >= 32) __hone_refuse("more than 32 calls of atexit");
  exit_handlers[place] = handler;
  return 0;
}

void __hone_run_exit_handlers(void) {
  while (exit_handler_count > 0) {
    void (*handler)(void) = exit_handlers[--exit_handler_count];
    /* Another thread may be about to store it. */
    if (handler || !__hone_has_threads()) handler();
  }
}


int posix_memalign(void **result, size_t alignment, size_t size) {
  if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0) return EINVAL;
  void *memory = malloc(size);
  if (!memory) return ENOMEM;
  __hone_assume(((size_t)memory & (alignment - 1)) == 0);
  *result = memory;
  return 0;
}
