/* Byte order, and the builtins that count bits. */

unsigned htonl(unsigned word) { return __builtin_bswap32(word); }
unsigned ntohl(unsigned word) { return __builtin_bswap32(word); }
unsigned short htons(unsigned short word) { return __builtin_bswap16(word); }
unsigned short ntohs(unsigned short word) { return __builtin_bswap16(word); }

#define FOUR_BITS(word, at) ((word >> at & 1) + (word >> (at + 1) & 1) + (word >> (at + 2) & 1) + (word >> (at + 3) & 1))

static int ones(unsigned word) {
  return FOUR_BITS(word, 0) + FOUR_BITS(word, 4) + FOUR_BITS(word, 8) + FOUR_BITS(word, 12) + FOUR_BITS(word, 16) +
         FOUR_BITS(word, 20) + FOUR_BITS(word, 24) + FOUR_BITS(word, 28);
}

static int bit_length(u64 word) {
  int length = 0;
  if (word >> 32) length += 32, word >>= 32;
  if (word >> 16) length += 16, word >>= 16;
  if (word >> 8) length += 8, word >>= 8;
  if (word >> 4) length += 4, word >>= 4;
  if (word >> 2) length += 2, word >>= 2;
  return length + (word > 1 ? 2 : (int)word);
}

#define BIT_FUNCTIONS(suffix, type)                                                        \
  int __hone_builtin_popcount##suffix(unsigned type word) {                                \
    return ones(word) + (sizeof word > 4 ? ones((u64)word >> 32) : 0);                     \
  }                                                                                        \
  int __hone_builtin_parity##suffix(unsigned type word) {                                  \
    return __hone_builtin_popcount##suffix(word) & 1;                                      \
  }                                                                                        \
  int __hone_builtin_clz##suffix(unsigned type word) {                                     \
    __hone_require(word, "0 has no highest bit");                                          \
    return (int)(8 * sizeof word) - bit_length(word);                                      \
  }                                                                                        \
  int __hone_builtin_ctz##suffix(unsigned type word) {                                     \
    __hone_require(word, "0 has no lowest bit");                                           \
    return bit_length(word & -word) - 1;                                                   \
  }                                                                                        \
  int __hone_builtin_clrsb##suffix(type word) {                                            \
    return (int)(8 * sizeof word) - 1 - bit_length(word < 0 ? ~word : word);               \
  }                                                                                        \
  int ffs##suffix(type word) { return bit_length((unsigned type)word & -(unsigned type)word); }

BIT_FUNCTIONS(, int)
BIT_FUNCTIONS(l, long)
BIT_FUNCTIONS(ll, long long)

#define ROTATIONS(bits, type)                                                              \
  type __hone_builtin_rotateleft##bits(type word, type by) {                               \
    return (u64)word << by % bits | (u64)word >> (bits - by % bits) % bits;                \
  }                                                                                        \
  type __hone_builtin_rotateright##bits(type word, type by) {                              \
    return __hone_builtin_rotateleft##bits(word, bits - by % bits);                        \
  }

ROTATIONS(8, unsigned char)
ROTATIONS(16, unsigned short)
ROTATIONS(32, unsigned)
ROTATIONS(64, u64)

