/* What the models of the library can use besides C. The files beside this one follow it as one text, in the order
   of their names. A function with external linkage models the one of its name; `__hone_builtin_x` models
   `__builtin_x`. Where C leaves a result open, a model gives any that it allows. */

#include <hone/libc.h>

typedef __PTRDIFF_TYPE__ ssize_t;
typedef __builtin_va_list va_list;
typedef unsigned long long u64;

int __hone_any_int(void);
size_t __hone_any_size(void);
u64 __hone_any_u64(void);
double __hone_any_double(void);
_Bool __hone_any_bool(void);
void __hone_assume(_Bool holds);
/* A precondition. */
void __hone_require(_Bool holds, const char *otherwise);
/* The answer is unknown if a run comes here. */
void __hone_refuse(const char *what);
/* What follows allows more than the real function does, so a failure after it is not reported as one. */
void __hone_approximate(const char *what);
void __hone_readable(const void *start, size_t bytes);
void __hone_writable(void *start, size_t bytes);
void __hone_apart(const void *one, size_t bytes, const void *other, size_t its_bytes);
/* With any bytes. */
void __hone_fill(void *start, size_t bytes);

/* These make no assumption, so that every choice leads on. */
static int any_positive(void) {
  int any = __hone_any_int();
  return any > 0 ? any : 1;
}

static size_t any_up_to(size_t most) {
  size_t any = __hone_any_size();
  return any < most ? any : most;
}

static int fail_with_errno(void) {
  errno = any_positive();
  return -1;
}

/* Each waits until the int allows it, and takes its step at once, with the order `acquire`. `lock` stores the value in place of
   0, and `spin` in place of 1. `shared` adds it to what is not negative, and `token` to what is positive. `change` waits for another
   value than this, and `clear` until none of these bits is set. A wait `in_time` is never part of a deadlock. */
void __hone_await_lock(int *, int), __hone_await_spin(int *, int), __hone_await_shared(int *, int), __hone_await_token(int *, int);
void __hone_await_change(int *, int), __hone_await_clear(int *, int), __hone_await_clear_in_time(int *, int);
_Bool __hone_has_exit_handlers(void);
/* These tell the analysis of races what a thread holds. */
void __hone_locked(void *lock, _Bool is_alone), __hone_unlocking(void *lock);
/* These are constants. */
_Bool __hone_is_competition(void), __hone_has_threads(void), __hone_checks_deadlock(void), __hone_has_kinds_of_mutexes(void), __hone_marks_destroyed_mutexes(void);
