/* Numbers from text. */

struct number {
  u64 magnitude;
  size_t length; /* Of the text that it takes up; 0 if there is no number. */
  _Bool is_negative, is_too_large;
};

/* It looks at no more than `width` characters. */
#define AT(i) ((i) < width ? text[i] : 0)

static int digit_value(int c) { return IS_DIGIT(c) ? c - '0' : IS_ALPHA(c) ? LOWERED(c) - 'a' + 10 : 99; }

static size_t spaces(const char *text) {
  size_t i = 0;
  while (IS_SPACE(text[i])) i++;
  return i;
}

static void read_number(const char *text, size_t width, int base, struct number *number) {
  size_t i = AT(0) == '-' || AT(0) == '+';
  number->magnitude = number->length = number->is_too_large = 0;
  number->is_negative = AT(0) == '-';
  if ((base == 0 || base == 16) && AT(i) == '0' && (AT(i + 1) == 'x' || AT(i + 1) == 'X') && IS_XDIGIT(AT(i + 2))) {
    i += 2;
    base = 16;
  }
  if (base == 0) base = AT(i) == '0' ? 8 : 10;
  for (int digit; (digit = digit_value(AT(i))) < base; number->length = ++i) {
    if (number->magnitude > (-1ull - digit) / base) {
      number->is_too_large = 1;
    } else {
      number->magnitude = number->magnitude * base + digit;
    }
  }
}

/* `most` is the greatest value of the type. */
static u64 value_of(const struct number *number, u64 most, _Bool is_signed) {
  if (is_signed && number->is_negative) most++;
  if (!number->is_too_large && number->magnitude <= most) return number->is_negative ? -number->magnitude : number->magnitude;
  errno = ERANGE;
  return is_signed && number->is_negative ? -most : most;
}

static u64 to_integer(const char *text, char **end, int base, u64 most, _Bool is_signed) {
  struct number number;
  __hone_require(base == 0 || (base >= 2 && base <= 36), "no such base");
  size_t start = spaces(text);
  read_number(text + start, -1, base, &number);
  if (end) *end = (char *)text + (number.length ? start + number.length : 0);
  return value_of(&number, most, is_signed);
}

long strtol(const char *text, char **end, int base) { return to_integer(text, end, base, __LONG_MAX__, 1); }
long long strtoll(const char *text, char **end, int base) { return to_integer(text, end, base, __LONG_LONG_MAX__, 1); }
unsigned long strtoul(const char *text, char **end, int base) { return to_integer(text, end, base, -1ul, 0); }
u64 strtoull(const char *text, char **end, int base) { return to_integer(text, end, base, -1ull, 0); }
long long strtoimax(const char *text, char **end, int base) { return strtoll(text, end, base); }
u64 strtoumax(const char *text, char **end, int base) { return strtoull(text, end, base); }
int atoi(const char *text) { return strtol(text, 0, 10); }
long atol(const char *text) { return strtol(text, 0, 10); }
long long atoll(const char *text) { return strtoll(text, 0, 10); }

/* Exact for plain decimals with so few digits that one division, of two exact numbers, rounds them rightly. */
static double read_decimal(const char *text, size_t width, int most_digits, size_t *length) {
  size_t i = AT(0) == '-' || AT(0) == '+';
  u64 whole = 0, scale = 1;
  int digits = 0, has_point = 0;
  for (; digits <= most_digits && (IS_DIGIT(AT(i)) || (AT(i) == '.' && !has_point)); i++) {
    if (AT(i) == '.') {
      has_point = 1;
    } else {
      whole = 10 * whole + (AT(i) - '0');
      scale *= has_point ? 10 : 1;
      digits++;
    }
  }
  int next = AT(i);
  next = LOWERED(next);
  if (digits > most_digits || (digits ? next == 'e' || (next == 'x' && !whole && !has_point) : next == 'i' || next == 'n')) {
    __hone_approximate("the value of this text as a float");
    *length = any_up_to(i + strnlen(text + i, width - i));
    if (__hone_any_bool()) errno = ERANGE;
    return __hone_any_double();
  }
  *length = digits ? i : 0;
  return (digits && AT(0) == '-' ? -(double)whole : (double)whole) / (double)scale;
}

static double to_float(const char *text, char **end, int most_digits) {
  size_t start = spaces(text), length;
  double value = read_decimal(text + start, -1, most_digits, &length);
  if (end) *end = (char *)text + (length ? start + length : 0);
  return value;
}

double strtod(const char *text, char **end) { return to_float(text, end, 15); }
/* A quotient of two floats that is rounded to a double first still rounds to the right float. */
float strtof(const char *text, char **end) { return to_float(text, end, 7); }
double atof(const char *text) { return strtod(text, 0); }

