/* The common part of <ctype.h>, <errno.h>, <stdio.h>, <stdlib.h> and <string.h>, for a target whose own library is
   not installed. The models of the library use it too. */

#ifndef HONE_LIBC_H
#define HONE_LIBC_H

typedef __SIZE_TYPE__ size_t;
typedef struct _IO_FILE FILE;

#ifndef NULL
#define NULL ((void *)0)
#endif
#define EOF (-1)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define EIO 5
#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34

int *__errno_location(void);
#define errno (*__errno_location())

int isalnum(int), isalpha(int), isblank(int), iscntrl(int), isdigit(int), isgraph(int), islower(int), isprint(int);
int ispunct(int), isspace(int), isupper(int), isxdigit(int), tolower(int), toupper(int);

extern FILE *stdin, *stdout, *stderr;
int printf(const char *, ...), fprintf(FILE *, const char *, ...), sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...), vsnprintf(char *, size_t, const char *, __builtin_va_list);
int scanf(const char *, ...), sscanf(const char *, const char *, ...);
int puts(const char *), putchar(int), getchar(void);
char *fgets(char *, int, FILE *);

_Noreturn void abort(void), exit(int);
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
int abs(int), atoi(const char *), rand(void);
long labs(long), atol(const char *), strtol(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
double atof(const char *), strtod(const char *, char **);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t), *memset(void *, int, size_t);
void *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
size_t strlen(const char *), strnlen(const char *, size_t);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t), *strcat(char *, const char *);
char *strncat(char *, const char *, size_t), *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *), *strtok(char *, const char *);
char *strdup(const char *);

#endif
