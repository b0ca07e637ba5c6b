/* <ctype.h>, in the "C" locale. */

#define IS_UPPER(c) (c >= 'A' && c <= 'Z')
#define IS_LOWER(c) (c >= 'a' && c <= 'z')
#define IS_DIGIT(c) (c >= '0' && c <= '9')
#define IS_ALPHA(c) (IS_UPPER(c) || IS_LOWER(c))
#define IS_ALNUM(c) (IS_ALPHA(c) || IS_DIGIT(c))
#define IS_XDIGIT(c) (IS_DIGIT(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'))
#define IS_BLANK(c) (c == ' ' || c == '\t')
#define IS_SPACE(c) (c == ' ' || (c >= '\t' && c <= '\r'))
#define IS_PRINT(c) (c >= ' ' && c <= '~')
#define IS_GRAPH(c) (c > ' ' && c <= '~')
#define IS_PUNCT(c) (IS_GRAPH(c) && !IS_ALNUM(c))
#define IS_CNTRL(c) ((c >= 0 && c < ' ') || c == 127)
#define LOWERED(c) (IS_UPPER(c) ? c + ('a' - 'A') : c)

static void require_character(int c) { __hone_require(c >= EOF && c <= 255, "neither EOF nor an unsigned char"); }

#define CLASS(name, test)                \
  int name(int c) {                      \
    require_character(c);                \
    return test(c) ? any_positive() : 0; \
  }

CLASS(isupper, IS_UPPER)
CLASS(islower, IS_LOWER)
CLASS(isdigit, IS_DIGIT)
CLASS(isalpha, IS_ALPHA)
CLASS(isalnum, IS_ALNUM)
CLASS(isxdigit, IS_XDIGIT)
CLASS(isblank, IS_BLANK)
CLASS(isspace, IS_SPACE)
CLASS(isprint, IS_PRINT)
CLASS(isgraph, IS_GRAPH)
CLASS(ispunct, IS_PUNCT)
CLASS(iscntrl, IS_CNTRL)

int isascii(int c) { return c >= 0 && c <= 127; }
int toascii(int c) { return c & 127; }

int tolower(int c) {
  require_character(c);
  return LOWERED(c);
}

int toupper(int c) {
  require_character(c);
  return IS_LOWER(c) ? c - ('a' - 'A') : c;
}

/* An entry of glibc's table, which its macros in a preprocessed file index. */
unsigned short __hone_classes(int c) {
  require_character(c);
  return IS_BLANK(c) + 2 * IS_CNTRL(c) + 4 * IS_PUNCT(c) + 8 * IS_ALNUM(c) + 256 * IS_UPPER(c) + 512 * IS_LOWER(c) +
         1024 * IS_ALPHA(c) + 2048 * IS_DIGIT(c) + 4096 * IS_XDIGIT(c) + 8192 * IS_SPACE(c) + 16384 * IS_PRINT(c) +
         32768 * IS_GRAPH(c);
}

