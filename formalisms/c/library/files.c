/* Streams, descriptors and sockets. What comes in is anything, and any call may fail. */

struct _IO_FILE {
  char is_open;
};

static FILE standard_input, standard_output, standard_error;
FILE *stdin = &standard_input, *stdout = &standard_output, *stderr = &standard_error;

/* A stream is an allocation, so that using or closing it again after `fclose` shows. */
void __hone_use_stream(FILE *stream) { __hone_readable(stream, 1); }

FILE *tmpfile(void) { return __hone_any_bool() ? (fail_with_errno(), NULL) : malloc(sizeof(FILE)); }
FILE *fdopen(int descriptor, const char *mode) { return strlen(mode), tmpfile(); }
FILE *fopen(const char *path, const char *mode) { return strlen(path), fdopen(0, mode); }

static int zero_or_failure(void) { return __hone_any_bool() ? fail_with_errno() : 0; }

int fclose(FILE *stream) {
  __hone_use_stream(stream);
  if (stream != &standard_input && stream != &standard_output && stream != &standard_error) free(stream);
  return zero_or_failure();
}

FILE *popen(const char *command, const char *mode) { return fopen(command, mode); }
int pclose(FILE *stream) { return fclose(stream), __hone_any_int(); }
void *opendir(const char *path) { return strlen(path), tmpfile(); }
void *fdopendir(int descriptor) { return tmpfile(); }
int closedir(void *folder) { return fclose(folder); }

int fflush(FILE *stream) {
  if (stream) __hone_use_stream(stream);
  return zero_or_failure();
}

/* Which streams have ended, and why, is not kept: only whether any may have. */
static _Bool some_stream_has_ended;

void __hone_note_end(void) { some_stream_has_ended = 1; }

int feof(FILE *stream) {
  __hone_use_stream(stream);
  _Bool has_ended = __hone_any_bool();
  if (has_ended != some_stream_has_ended) __hone_approximate("which stream has ended, and why");
  return has_ended ? any_positive() : 0;
}

int ferror(FILE *stream) {
  __hone_use_stream(stream);
  if (!__hone_any_bool()) return 0;
  if (errno == 0) __hone_approximate("which stream has ended, and why");
  return any_positive();
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
  if (buffer) __hone_refuse("a buffer of the program's own for a stream");
  return __hone_use_stream(stream), zero_or_failure();
}

int fseek(FILE *stream, long offset, int whence) { return __hone_use_stream(stream), zero_or_failure(); }
long ftell(FILE *stream) { return fseek(stream, 0, 0) ? -1 : (long)any_up_to(__LONG_MAX__); }

int putchar(int c) { return zero_or_failure() ? EOF : (unsigned char)c; }
int fputc(int c, FILE *stream) { return __hone_use_stream(stream), putchar(c); }
int putc(int c, FILE *stream) { return fputc(c, stream); }
int ungetc(int c, FILE *stream) {
  __hone_approximate("what is read after ungetc");
  return c == EOF ? EOF : fputc(c, stream);
}

int puts(const char *text) { return strlen(text), zero_or_failure() ? EOF : any_positive() - 1; }
int fputs(const char *text, FILE *stream) { return __hone_use_stream(stream), puts(text); }

void perror(const char *text) {
  if (text) strlen(text);
}

int pipe(int *ends) {
  if (__hone_has_threads()) __hone_approximate("what threads send each other through a pipe");
  __hone_writable(ends, 2 * sizeof *ends);
  if (zero_or_failure()) return -1;
  ends[0] = any_positive() - 1;
  ends[1] = any_positive();
  return 0;
}

/* What is sent makes no difference, but reading it can race. */
static void send_out(const void *buffer, size_t size) {
  __hone_readable(buffer, size);
  if (__hone_has_threads() && size > 0) (void)((const char *)buffer)[any_up_to(size - 1)];
}

ssize_t write(int descriptor, const void *buffer, size_t size) {
  send_out(buffer, size);
  return zero_or_failure() ? -1 : (ssize_t)any_up_to(size);
}

ssize_t read(int descriptor, void *buffer, size_t size) {
  __hone_writable(buffer, size);
  if (zero_or_failure()) return -1;
  size = any_up_to(size);
  __hone_fill(buffer, size);
  return size;
}

ssize_t pread(int descriptor, void *buffer, size_t size, long long offset) { return read(descriptor, buffer, size); }
ssize_t pwrite(int descriptor, const void *buffer, size_t size, long long offset) { return write(descriptor, buffer, size); }
ssize_t getrandom(void *buffer, size_t size, unsigned flags) { return read(0, buffer, size); }
ssize_t readlink(const char *path, char *buffer, size_t size) { return strlen(path), read(0, buffer, size); }
ssize_t send(int socket, const void *buffer, size_t size, int flags) { return write(socket, buffer, size); }

ssize_t recv(int socket, void *buffer, size_t size, int flags) {
  enum { GIVES_WHOLE_LENGTH = 0x20 }; /* MSG_TRUNC */
  ssize_t got = read(socket, buffer, size);
  return got == (ssize_t)size && flags & GIVES_WHOLE_LENGTH ? got + any_positive() - 1 : got;
}

ssize_t sendto(int socket, const void *buffer, size_t size, int flags, const void *address, unsigned length) {
  if (address) __hone_readable(address, length);
  return write(socket, buffer, size);
}

ssize_t recvfrom(int socket, void *buffer, size_t size, int flags, void *address, unsigned *length) {
  ssize_t got = recv(socket, buffer, size, flags);
  if (address && got >= 0) {
    enum { LONGEST_ADDRESS = 128 };
    unsigned real = any_up_to(LONGEST_ADDRESS);
    __hone_writable(address, *length);
    __hone_fill(address, real < *length ? real : *length);
    *length = real;
  }
  return got;
}

static size_t bytes_of(size_t size, size_t count) {
  size_t bytes;
  return __builtin_mul_overflow(size, count, &bytes) ? -1 : bytes;
}

size_t fwrite(const void *buffer, size_t size, size_t count, FILE *stream) {
  __hone_use_stream(stream);
  send_out(buffer, bytes_of(size, count));
  return size == 0 ? 0 : zero_or_failure() ? any_up_to(count) : count;
}

size_t fread(void *buffer, size_t size, size_t count, FILE *stream) {
  __hone_use_stream(stream);
  ssize_t got = read(0, buffer, bytes_of(size, count));
  if (got != bytes_of(size, count)) __hone_note_end();
  return got <= 0 ? 0 : got / size;
}

/* `length` characters of one line, and a zero. Those before the last are no delimiter, but may be zeros. */
static void read_line(char *line, size_t length, int delimiter) {
  for (size_t i = 0; i < length; i++) {
    char c = __hone_any_int();
    line[i] = c == (char)delimiter && i + 1 < length ? c ^ 1 : c;
  }
  line[length] = 0;
}

char *fgets(char *line, int size, FILE *stream) {
  __hone_use_stream(stream);
  if (size <= 0) return NULL;
  __hone_writable(line, size);
  if (__hone_any_bool()) return __hone_note_end(), zero_or_failure(), NULL;
  read_line(line, size == 1 ? 0 : 1 + any_up_to(size - 2), '\n');
  return line;
}

char *gets(char *line) {
  if (__hone_any_bool()) return NULL;
  size_t length = any_up_to(__INT_MAX__);
  __hone_writable(line, length + 1);
  read_line(line, length, '\n');
  return line;
}

char *getcwd(char *path, size_t size) {
  if (!path) __hone_refuse("getcwd without a buffer");
  __hone_writable(path, size);
  if (size < 2 || zero_or_failure()) return fail_with_errno(), NULL;
  size_t length = 1 + any_up_to(size - 2);
  for (size_t i = 0; i < length; i++) {
    char c = __hone_any_int();
    path[i] = i > 0 && c ? c : '/';
  }
  path[length] = 0;
  return path;
}

ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream) {
  __hone_use_stream(stream);
  size_t length = any_up_to(1 << 30);
  if (!*line || *size <= length) {
    /* The old contents do not matter. */
    size_t larger = length + 1 + any_up_to(1 << 20);
    char *moved = malloc(larger);
    if (!moved) return fail_with_errno();
    free(*line);
    *line = moved;
    *size = larger;
  }
  if (length == 0) return __hone_note_end(), zero_or_failure(), -1;
  read_line(*line, length, delimiter);
  return length;
}

ssize_t getline(char **line, size_t *size, FILE *stream) { return getdelim(line, size, '\n', stream); }

