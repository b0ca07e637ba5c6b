/* The scanf family, whose literal format is split before the run. A stream can hold anything, so each directive
   there fails or gives any value. A text is read as it is. */

struct source {
  const char *text;
  _Bool is_stream, has_stopped, has_ended;
  size_t at;
  int assigned;
  u64 integer;
  double real;
};

void __hone_start_scanning(struct source *source, const char *text, size_t is_in_memory) {
  if (is_in_memory) strlen(text);
  source->text = text;
  source->is_stream = !is_in_memory;
  source->has_stopped = source->has_ended = source->at = source->assigned = 0;
}

int __hone_end_scanning(struct source *source) { return source->has_ended && !source->assigned ? EOF : source->assigned; }
u64 __hone_scanned_integer(struct source *source) { return source->integer; }
double __hone_scanned_float(struct source *source) { return source->real; }

/* Whether there is something to read. */
static _Bool goes_on(struct source *source) {
  if (source->has_stopped) return 0;
  source->has_ended = source->is_stream ? __hone_any_bool() : !source->text[source->at];
  if (source->is_stream && source->has_ended) __hone_note_end(), zero_or_failure();
  source->has_stopped = source->has_ended || (source->is_stream && __hone_any_bool());
  return !source->has_stopped;
}

static _Bool took(struct source *source, size_t length, int assigns) {
  source->at += length;
  source->has_stopped = !length;
  source->assigned += length && assigns;
  return length;
}

void __hone_scan_space(struct source *source, int space) {
  if (!source->is_stream && !source->has_stopped) source->at += spaces(source->text + source->at);
}

void __hone_scan_literal(struct source *source, int c) {
  if (goes_on(source)) took(source, source->is_stream || (unsigned char)source->text[source->at] == c, 0);
}

_Bool __hone_scan_integer(struct source *source, int width, int assigns, int letter) {
  if (letter == 'n') {
    source->integer = source->at + (source->is_stream ? any_up_to(1 << 30) : 0);
    return !source->has_stopped;
  }
  __hone_scan_space(source, ' ');
  if (!goes_on(source)) return 0;
  int base = letter == 'i' ? 0 : letter == 'o' ? 8 : letter == 'x' || letter == 'X' ? 16 : 10;
  if (source->is_stream) {
    source->integer = __hone_any_u64();
    long long limit = 1;
    if (!base) base = 10; /* In so few characters, its prefix keeps a hexadecimal number smaller. */
    for (int i = 0; i < width && width < 12; i++) limit *= base;
    if (limit > 1) __hone_assume((long long)source->integer < limit && (long long)source->integer > -limit / base);
    return took(source, 1, assigns);
  }
  struct number number;
  const char *text = source->text + source->at;
  read_number(text, width ? width : -1, base, &number);
  if (base % 16 == 0 && number.length && !number.magnitude && (text[number.length] | ' ') == 'x') __hone_refuse("0x without digits in sscanf");
  _Bool is_signed = letter == 'd' || letter == 'i';
  source->integer = value_of(&number, is_signed ? __LONG_LONG_MAX__ : -1ull, is_signed);
  return took(source, number.length, assigns);
}

_Bool __hone_scan_float(struct source *source, int width, int assigns) {
  __hone_scan_space(source, ' ');
  if (!goes_on(source)) return 0;
  size_t length = 1;
  if (source->is_stream && width) __hone_approximate("the floats that fit a width");
  source->real = source->is_stream ? __hone_any_double() : read_decimal(source->text + source->at, width ? width : -1, 7, &length);
  return took(source, length, assigns);
}

/* The four words are the set of `%[`. */
void __hone_scan_characters(struct source *source, int width, int assigns, int letter, char *target, u64 first,
                            u64 second, u64 third, u64 fourth) {
  if (letter == 's') __hone_scan_space(source, ' ');
  if (!goes_on(source)) return;
  size_t most = width ? width : letter == 'c' ? 1 : __INT_MAX__, length = 0;
  if (source->is_stream) {
    most = 1 + any_up_to(most - 1);
    if (assigns) __hone_writable(target, most + (letter != 'c'));
  }
  for (; length < most; length++) {
    unsigned char c = source->is_stream ? __hone_any_int() : source->text[source->at + length];
    u64 word = c < 64 ? first : c < 128 ? second : c < 192 ? third : fourth;
    _Bool fits = letter == 'c' || (letter == 's' ? !IS_SPACE(c) : word >> c % 64 & 1);
    if (!fits || (!c && !source->is_stream)) break;
    if (assigns) target[length] = c;
  }
  if (took(source, length, assigns) && assigns && letter != 'c') target[length] = 0;
}

