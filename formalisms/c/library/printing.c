/* The printf family. A literal format is split before the run, into calls of the functions for single directives. */

enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATIVE = 8, ZEROS = 16 };

struct sink {
  char *buffer;
  size_t room; /* With the final zero. */
  size_t length;
};

void __hone_start_printing(struct sink *sink, char *buffer, size_t room) {
  if (room != (size_t)-1) __hone_writable(buffer, room);
  sink->buffer = buffer;
  sink->room = room;
  sink->length = 0;
}

void __hone_put(struct sink *sink, int c) {
  if (sink->length + 1 < sink->room) sink->buffer[sink->length] = c;
  sink->length++;
}

int __hone_end_printing(struct sink *sink) {
  if (sink->room) sink->buffer[sink->length < sink->room ? sink->length : sink->room - 1] = 0;
  return sink->length > __INT_MAX__ ? fail_with_errno() : (int)sink->length;
}

int __hone_end_output(struct sink *sink) { return zero_or_failure() ? -1 : __hone_end_printing(sink); }

static void put_many(struct sink *sink, int c, long long count) {
  for (; count > 0 && sink->length + 1 < sink->room; count--) __hone_put(sink, c);
  if (count > 0) sink->length += count;
}

/* A negative width is the flag LEFT. */
static void pad(struct sink *sink, int flags, long long width, long long length, _Bool is_after) {
  if ((flags & LEFT || width < 0) == is_after) put_many(sink, ' ', (width < 0 ? -width : width) - length);
}

static void put_number(struct sink *sink, int flags, int width, int precision, int letter, u64 magnitude, int sign) {
  unsigned base = letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  _Bool has_prefix = flags & ALTERNATIVE && base == 16 && magnitude;
  char digits[22];
  int count = 0;
  for (u64 rest = magnitude; rest; rest = base == 8 ? rest / 8 : base == 16 ? rest / 16 : rest / 10) {
    int digit = base == 8 ? rest % 8 : base == 16 ? rest % 16 : rest % 10;
    digits[count++] = digit < 10 ? '0' + digit : letter - ('x' - 'a') + digit - 10;
  }
  long long zeros = (precision < 0 ? 1 : precision) - count, length = count + (sign != 0) + 2 * has_prefix;
  if (zeros <= 0) zeros = flags & ALTERNATIVE && base == 8;
  if (flags & ZEROS && !(flags & LEFT) && precision < 0 && width > length + zeros) zeros = width - length;
  pad(sink, flags, width, length + zeros, 0);
  if (sign) __hone_put(sink, sign);
  if (has_prefix) __hone_put(sink, '0'), __hone_put(sink, letter);
  put_many(sink, '0', zeros);
  while (count > 0) __hone_put(sink, digits[--count]);
  pad(sink, flags, width, length + zeros, 1);
}

void __hone_put_signed(struct sink *sink, int flags, int width, int precision, int letter, long long value) {
  put_number(sink, flags, width, precision, letter, value < 0 ? -(u64)value : value,
             value < 0 ? '-' : flags & PLUS ? '+' : flags & SPACE ? ' ' : 0);
}

void __hone_put_unsigned(struct sink *sink, int flags, int width, int precision, int letter, u64 value) {
  put_number(sink, flags, width, precision, letter, value, 0);
}

void __hone_put_character(struct sink *sink, int flags, int width, int precision, int letter, int c) {
  pad(sink, flags, width, 1, 0);
  __hone_put(sink, c);
  pad(sink, flags, width, 1, 1);
}

size_t __hone_printed_length(const char *text, int precision) {
  size_t length = 0;
  while ((precision < 0 || length < precision) && text[length]) length++;
  return length;
}

void __hone_put_string(struct sink *sink, int flags, int width, int precision, int letter, const char *text) {
  size_t length = __hone_printed_length(text, precision);
  if (sink->room) __hone_apart(sink->buffer, sink->length + 1, text, length + (length != precision));
  pad(sink, flags, width, length, 0);
  for (size_t i = 0; i < length; i++) __hone_put(sink, text[i]);
  pad(sink, flags, width, length, 1);
}

static void put_unknown(struct sink *sink, int flags, int width, size_t most) {
  size_t length = 1 + any_up_to(most - 1);
  pad(sink, flags, width, length, 0);
  for (size_t i = 0; i < length; i++) __hone_put(sink, ' ' + any_up_to('~' - ' '));
  pad(sink, flags, width, length, 1);
}

void __hone_put_float(struct sink *sink, int flags, int width, int precision, int letter, int is_long) {
  __hone_approximate("the text of a float");
  size_t before_the_point = letter != 'f' && letter != 'F' ? 24 : is_long ? 4935 : 311;
  put_unknown(sink, flags, width, before_the_point + (precision < 0 ? 6 : precision));
}

void __hone_put_pointer(struct sink *sink, int flags, int width, int precision, int letter, const void *pointer) {
  __hone_approximate("the text of an address");
  put_unknown(sink, flags, width, 3 + 2 * sizeof pointer + (precision < 0 ? 0 : precision));
}

static int read_amount(const char **format) {
  int amount = 0;
  for (; IS_DIGIT(**format); ++*format) amount = 10 * amount + (**format - '0');
  return amount;
}

/* For a format that is not known before the run. */
static void print(struct sink *sink, const char *format, va_list arguments) {
  for (; *format; format++) {
    if (*format != '%' || *++format == '%') {
      __hone_put(sink, *format);
      continue;
    }
    int flags = 0, precision = -1, longs = 0, shorts = 0;
    for (;; format++) {
      int flag = *format == '-' ? LEFT : *format == '+' ? PLUS : *format == ' ' ? SPACE : *format == '#' ? ALTERNATIVE : *format == '0' ? ZEROS : 0;
      if (!flag) break;
      flags |= flag;
    }
    int width = *format == '*' ? format++, __builtin_va_arg(arguments, int) : read_amount(&format);
    if (*format == '.') precision = *++format == '*' ? format++, __builtin_va_arg(arguments, int) : read_amount(&format);
    for (; *format == 'h' || *format == 'l' || *format == 'z' || *format == 't' || *format == 'j'; format++) {
      shorts += *format == 'h';
      longs += *format == 'j' ? 2 : *format != 'h';
    }
    int letter = *format;
    if (letter == 'd' || letter == 'i' || letter == 'u' || letter == 'o' || letter == 'x' || letter == 'X') {
      _Bool is_wide = longs > 1 || (longs && sizeof(long) > sizeof(int));
      long long value = is_wide ? __builtin_va_arg(arguments, long long) : __builtin_va_arg(arguments, int);
      _Bool is_signed = letter == 'd' || letter == 'i';
      if (is_signed) value = shorts > 1 ? (signed char)value : shorts ? (short)value : value;
      if (!is_signed && !is_wide) value = shorts > 1 ? (unsigned char)value : shorts ? (unsigned short)value : (unsigned)value;
      (is_signed ? __hone_put_signed(sink, flags, width, precision, letter, value)
                 : __hone_put_unsigned(sink, flags, width, precision, letter, value));
    } else if (letter == 'c' && !longs) {
      __hone_put_character(sink, flags, width, precision, letter, __builtin_va_arg(arguments, int));
    } else if (letter == 's' && !longs) {
      __hone_put_string(sink, flags, width, precision, letter, __builtin_va_arg(arguments, const char *));
    } else if (letter == 'p') {
      __hone_put_pointer(sink, flags, width, precision, letter, __builtin_va_arg(arguments, const void *));
    } else if (LOWERED(letter) == 'a' || (LOWERED(letter) >= 'e' && LOWERED(letter) <= 'g')) {
      (void)__builtin_va_arg(arguments, double);
      __hone_put_float(sink, flags, width, precision, letter, 0);
    } else {
      __hone_refuse("this directive of a format that is no literal");
    }
  }
}

int vsnprintf(char *buffer, size_t room, const char *format, va_list arguments) {
  struct sink sink;
  __hone_start_printing(&sink, buffer, room);
  print(&sink, format, arguments);
  if (room) __hone_apart(buffer, sink.length < room ? sink.length + 1 : room, format, 1);
  return __hone_end_printing(&sink);
}

int vsprintf(char *buffer, const char *format, va_list arguments) { return vsnprintf(buffer, -1, format, arguments); }

int vprintf(const char *format, va_list arguments) {
  int length = vsnprintf(NULL, 0, format, arguments);
  return zero_or_failure() ? -1 : length;
}

int vdprintf(int descriptor, const char *format, va_list arguments) { return vprintf(format, arguments); }
int vfprintf(FILE *stream, const char *format, va_list arguments) { return __hone_use_stream(stream), vprintf(format, arguments); }

#define WITH_ARGUMENTS(call)                  \
  {                                           \
    va_list arguments;                        \
    __builtin_va_start(arguments, format);    \
    return call;                              \
  }

int snprintf(char *buffer, size_t room, const char *format, ...) WITH_ARGUMENTS(vsnprintf(buffer, room, format, arguments))
int sprintf(char *buffer, const char *format, ...) WITH_ARGUMENTS(vsprintf(buffer, format, arguments))
int printf(const char *format, ...) WITH_ARGUMENTS(vprintf(format, arguments))
int dprintf(int descriptor, const char *format, ...) WITH_ARGUMENTS(vprintf(format, arguments))
int fprintf(FILE *stream, const char *format, ...) WITH_ARGUMENTS(vfprintf(stream, format, arguments))

