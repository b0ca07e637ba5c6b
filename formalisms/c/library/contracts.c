/* What __CPROVER_is_fresh has been true of, in the clauses at hand. No two of those may be one object. */

#define MOST_FRESH 32

static size_t __hone_fresh[MOST_FRESH], __hone_fresh_count;

void __hone_forget_fresh(void) { __hone_fresh_count = 0; }

_Bool __hone_note_fresh(const void *pointer) {
  size_t object = __CPROVER_POINTER_OBJECT(pointer);
  for (size_t i = 0; i < __hone_fresh_count; i++) {
    if (__hone_fresh[i] == object) return 0;
  }
  if (__hone_fresh_count == MOST_FRESH) __hone_refuse("more than 32 uses of __CPROVER_is_fresh in one contract");
  __hone_fresh[__hone_fresh_count++] = object;
  return 1;
}
