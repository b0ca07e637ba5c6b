/* <string.h> and <strings.h>, but for memcpy, memmove and memset. */

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}

size_t strnlen(const char *text, size_t most) {
  size_t length = 0;
  while (length < most && text[length]) length++;
  return length;
}

char *stpcpy(char *target, const char *source) {
  size_t i = 0;
  while ((target[i] = source[i])) i++;
  __hone_apart(target, i + 1, source, i + 1);
  return target + i;
}

char *strcpy(char *target, const char *source) { return stpcpy(target, source), target; }
char *strcat(char *target, const char *source) { return stpcpy(target + strlen(target), source), target; }

char *stpncpy(char *target, const char *source, size_t size) {
  size_t length = strnlen(source, size);
  __hone_writable(target, size);
  __hone_apart(target, size, source, length < size ? length + 1 : size);
  memcpy(target, source, length);
  memset(target + length, 0, size - length);
  return target + length;
}

char *strncpy(char *target, const char *source, size_t size) { return stpncpy(target, source, size), target; }

static void copy_with_zero(char *target, const char *source, size_t length) {
  memcpy(target, source, length);
  target[length] = 0;
}

char *strncat(char *target, const char *source, size_t most) {
  size_t length = strnlen(source, most), used = strlen(target);
  __hone_apart(target, used + length + 1, source, length);
  copy_with_zero(target + used, source, length);
  return target;
}

size_t strlcpy(char *target, const char *source, size_t size) {
  size_t length = strlen(source);
  if (size) copy_with_zero(target, source, length < size ? length : size - 1);
  return length;
}

size_t strlcat(char *target, const char *source, size_t size) {
  size_t length = strnlen(target, size);
  return length + strlcpy(target + length, source, size - length);
}

size_t strxfrm(char *target, const char *source, size_t size) {
  size_t length = strlen(source);
  if (length < size) strcpy(target, source);
  if (length >= size) __hone_fill(target, size);
  return length;
}

char *strndup(const char *text, size_t most) {
  size_t length = strnlen(text, most);
  char *copy = malloc(length + 1);
  if (copy) copy_with_zero(copy, text, length);
  return copy;
}

char *strdup(const char *text) { return strndup(text, -1); }

/* Only the sign of a comparison is fixed. Where a program looks at more, the result goes through this. */
int __hone_any_of_sign(int sign) { return sign == 0 ? 0 : sign < 0 ? -any_positive() : any_positive(); }

static int order(int a, int b) { return (a > b) - (a < b); }

int memcmp(const void *one, const void *other, size_t size) {
  const unsigned char *a = one, *b = other;
  __hone_readable(a, size);
  __hone_readable(b, size);
  size_t i = 0;
  while (i < size && a[i] == b[i]) i++;
  return i == size ? 0 : order(a[i], b[i]);
}

int bcmp(const void *one, const void *other, size_t size) { return memcmp(one, other, size); }

int strcmp(const char *a, const char *b) {
  size_t i = 0;
  while (a[i] == b[i] && a[i]) i++;
  return order((unsigned char)a[i], (unsigned char)b[i]);
}

int strncmp(const char *a, const char *b, size_t most) {
  size_t i = 0;
  while (i < most && a[i] == b[i] && a[i]) i++;
  return i == most ? 0 : order((unsigned char)a[i], (unsigned char)b[i]);
}

int strcoll(const char *a, const char *b) { return strcmp(a, b); }

int strncasecmp(const char *a, const char *b, size_t most) {
  for (size_t i = 0; i < most; i++) {
    int x = (unsigned char)a[i], y = (unsigned char)b[i];
    if (LOWERED(x) != LOWERED(y) || !x) return order(LOWERED(x), LOWERED(y));
  }
  return 0;
}

int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, -1); }

void *memchr(const void *start, int c, size_t size) {
  for (size_t i = 0; i < size; i++) {
    if (((const unsigned char *)start)[i] == (unsigned char)c) return (char *)start + i;
  }
  return NULL;
}

void *memrchr(const void *start, int c, size_t size) {
  __hone_readable(start, size);
  while (size-- > 0) {
    if (((const unsigned char *)start)[size] == (unsigned char)c) return (char *)start + size;
  }
  return NULL;
}

char *strchrnul(const char *text, int c) {
  size_t i = 0;
  while (text[i] && text[i] != (char)c) i++;
  return (char *)text + i;
}

char *strchr(const char *text, int c) {
  char *found = strchrnul(text, c);
  return *found == (char)c ? found : NULL;
}

char *strrchr(const char *text, int c) { return memrchr(text, c, strlen(text) + 1); }
char *index(const char *text, int c) { return strchr(text, c); }
char *rindex(const char *text, int c) { return strrchr(text, c); }

static size_t span(const char *text, const char *set, _Bool is_within) {
  size_t i = 0;
  while (text[i] && (*strchrnul(set, text[i]) != 0) == is_within) i++;
  return i;
}

size_t strspn(const char *text, const char *set) { return span(text, set, 1); }
size_t strcspn(const char *text, const char *set) { return span(text, set, 0); }

char *strpbrk(const char *text, const char *set) {
  text += strcspn(text, set);
  return *text ? (char *)text : NULL;
}

void *memmem(const void *start, size_t size, const void *wanted, size_t length) {
  __hone_readable(start, size);
  for (size_t i = 0; length <= size && i <= size - length; i++) {
    if (!memcmp((const char *)start + i, wanted, length)) return (char *)start + i;
  }
  return NULL;
}

char *strstr(const char *text, const char *wanted) { return memmem(text, strlen(text), wanted, strlen(wanted)); }

char *strcasestr(const char *text, const char *wanted) {
  for (size_t length = strlen(wanted); strncasecmp(text, wanted, length); text++) {
    if (!*text) return NULL;
  }
  return (char *)text;
}

char *strsep(char **rest, const char *delimiters) {
  char *token = *rest;
  if (!token) return NULL;
  *rest = strpbrk(token, delimiters);
  if (*rest) *(*rest)++ = 0;
  return token;
}

char *strtok_r(char *text, const char *delimiters, char **rest) {
  if (!text) text = *rest;
  text += strspn(text, delimiters);
  char *end = text + strcspn(text, delimiters);
  *rest = *end ? end + 1 : end;
  if (*end) *end = 0;
  return end == text ? NULL : text;
}

char *strtok(char *text, const char *delimiters) {
  static char *strtok_position;
  return strtok_r(text, delimiters, &strtok_position);
}

void *mempcpy(void *target, const void *source, size_t size) { return (char *)memcpy(target, source, size) + size; }
void bcopy(const void *source, void *target, size_t size) { memmove(target, source, size); }

void *memccpy(void *target, const void *source, int c, size_t size) {
  const char *last = memchr(source, c, size);
  char *end = mempcpy(target, source, last ? last + 1 - (const char *)source : size);
  return last ? end : NULL;
}

char *strerror(int number) {
  static char message[64];
  __hone_approximate("the text of an error");
  __hone_fill(message, sizeof message - 1);
  return message;
}

