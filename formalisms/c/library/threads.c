/* <pthread.h>, <semaphore.h> and <threads.h>, but for starting, joining and ending a thread. An object of theirs is taken as an
   array of int that starts with zeros, as in glibc. A lock is free while its first int is 0. */

#define EBUSY 16
#define EAGAIN 11
#define EPERM 1
#define EDEADLK 35
#define ETIMEDOUT 110
#define THRD_BUSY 1
#define THRD_ERROR 2
#define THRD_TIMEDOUT 4

static _Thread_local int __hone_self = 1;

void __hone_begin_thread(int number) { __hone_self = number; }
void *__hone_run_pthread(void *(*start)(void *), void *argument) { return start(argument); }
void *__hone_run_thrd(int (*start)(void *), void *argument) { return (void *)(ssize_t)start(argument); }

unsigned long pthread_self(void) { return __hone_self; }
unsigned long thrd_current(void) { return __hone_self; }
int pthread_equal(unsigned long one, unsigned long other) { return one == other; }
int thrd_equal(unsigned long one, unsigned long other) { return one == other; }

void __hone_leave_thread(_Bool has_destructors) {
  if (__hone_self == 1 && (has_destructors || __hone_has_exit_handlers())) __hone_refuse("exit handlers or destructors, after main has ended only its own thread");
}

/* A thread can be joined or detached once. */
void __hone_give_up_thread(size_t thread) {
  static _Bool is_given_up[65];
  if (thread >= sizeof is_given_up) return;
  __hone_require(!is_given_up[thread], "a thread that is already joined or detached");
  is_given_up[thread] = 1;
}

void __hone_apply_attributes(size_t thread, const int *attributes) {
  if (attributes && *attributes) __hone_give_up_thread(thread);
}

int pthread_detach(unsigned long thread) {
  __hone_give_up_thread(thread);
  return 0;
}

int thrd_detach(unsigned long thread) { return pthread_detach(thread); }
int sched_yield(void) { return 0; }
void thrd_yield(void) {}
int pthread_attr_init(int *attributes) { return *attributes = 0; }
int pthread_attr_destroy(void *attributes) { return 0; }
int pthread_attr_setdetachstate(int *attributes, int state) { return *attributes = state, 0; }
int pthread_attr_setstacksize(void *attributes, size_t bytes) { return 0; }

static _Bool try_to_lock(int *lock, int owner) {
  int free = 0;
  return __atomic_compare_exchange_n(lock, &free, owner, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

/* Mutexes. The first int is the owner, and the second how often it has locked again. */

#define KIND (sizeof(void *) == 8 ? 4 : 3)
#define RECURSIVE 1
#define ERROR_CHECK 2

int pthread_mutexattr_init(int *attributes) { return *attributes = 0; }
int pthread_mutexattr_destroy(void *attributes) { return 0; }

int pthread_mutexattr_settype(int *attributes, int kind) {
  *attributes = kind == RECURSIVE || kind == ERROR_CHECK ? kind : 0;
  return 0;
}

int pthread_mutex_init(int *mutex, const int *attributes) {
  mutex[0] = 0;
  if (__hone_has_kinds_of_mutexes()) {
    mutex[1] = 0;
    mutex[KIND] = attributes ? *attributes : 0;
  }
  return 0;
}

#define DESTROYED (-2147483647 - 1)

int pthread_mutex_destroy(int *mutex) {
  __hone_require(*mutex == 0, "destroying a lock that is held or destroyed");
  if (__hone_marks_destroyed_mutexes()) *mutex = DESTROYED;
  return 0;
}

/* -1 unless its kind lets the owner ask for it again, and that has just happened. */
static int lock_again(int *mutex) {
  if (!__hone_has_kinds_of_mutexes() || !mutex[KIND] || __atomic_load_n(mutex, __ATOMIC_RELAXED) != __hone_self) return -1;
  if (mutex[KIND] != RECURSIVE) return EDEADLK;
  __atomic_fetch_add(mutex + 1, 1, __ATOMIC_RELAXED);
  return 0;
}

int pthread_mutex_lock(int *mutex) {
  int result = __hone_has_kinds_of_mutexes() ? lock_again(mutex) : -1;
  if (!__hone_has_kinds_of_mutexes() || result < 0) __hone_await_lock(mutex, __hone_self);
  __hone_locked(mutex, 1);
  return __hone_has_kinds_of_mutexes() && result > 0 ? result : 0;
}

int pthread_mutex_trylock(int *mutex) {
  if (__hone_marks_destroyed_mutexes()) __hone_require(__atomic_load_n(mutex, __ATOMIC_RELAXED) != DESTROYED, "locking what is destroyed or not initialised");
  if (lock_again(mutex) != 0 && !try_to_lock(mutex, __hone_self)) return EBUSY;
  __hone_locked(mutex, 1);
  return 0;
}

static _Bool is_no_time(const long *time) { return !__hone_is_competition() && (time[1] < 0 || time[1] > 999999999); }

int pthread_mutex_timedlock(int *mutex, const void *time) {
  int again = lock_again(mutex);
  if (again > 0) return again;
  if (again == 0) return __hone_locked(mutex, 1), 0;
  if (pthread_mutex_trylock(mutex) == 0) return 0;
  return is_no_time(time) ? EINVAL : ETIMEDOUT;
}

static void release(int *lock) {
  int owner = __atomic_exchange_n(lock, 0, __ATOMIC_RELEASE);
  __hone_require(owner == __hone_self, "unlocking what the thread does not hold");
}

int pthread_mutex_unlock(int *mutex) {
  __hone_unlocking(mutex);
  if (__hone_has_kinds_of_mutexes() && mutex[KIND]) {
    if (__atomic_load_n(mutex, __ATOMIC_RELAXED) != __hone_self) return EPERM;
    if (__atomic_load_n(mutex + 1, __ATOMIC_RELAXED) > 0) return __atomic_fetch_sub(mutex + 1, 1, __ATOMIC_RELAXED), 0;
  }
  release(mutex);
  return 0;
}

int mtx_init(int *mutex, int kind) {
  int attributes = kind & 1 ? RECURSIVE : 0;
  return pthread_mutex_init(mutex, &attributes);
}

void mtx_destroy(int *mutex) { pthread_mutex_destroy(mutex); }
int mtx_lock(int *mutex) { return pthread_mutex_lock(mutex) ? THRD_ERROR : 0; }
int mtx_trylock(int *mutex) { return pthread_mutex_trylock(mutex) ? THRD_BUSY : 0; }
static int as_in_c11(int error) { return error == 0 ? 0 : error == ETIMEDOUT ? THRD_TIMEDOUT : THRD_ERROR; }
int mtx_timedlock(int *mutex, const void *time) { return as_in_c11(pthread_mutex_timedlock(mutex, time)); }
int mtx_unlock(int *mutex) { return pthread_mutex_unlock(mutex) ? THRD_ERROR : 0; }

/* Spin locks have no static initialiser, so 0 is no valid state. The int is 1, or minus the owner. */

int pthread_spin_init(int *lock, int is_shared) { return *lock = 1, 0; }

int pthread_spin_destroy(int *lock) {
  __hone_require(*lock == 1, "destroying a lock that is held or destroyed");
  return *lock = 0;
}

int pthread_spin_lock(int *lock) {
  __hone_await_spin(lock, -__hone_self);
  __hone_locked(lock, 1);
  return 0;
}

int pthread_spin_trylock(int *lock) {
  int state = 1;
  if (!__atomic_compare_exchange_n(lock, &state, -__hone_self, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {
    __hone_require(state != 0, "locking what is destroyed or not initialised");
    return EBUSY;
  }
  __hone_locked(lock, 1);
  return 0;
}

int pthread_spin_unlock(int *lock) {
  __hone_unlocking(lock);
  int owner = __atomic_exchange_n(lock, 1, __ATOMIC_RELEASE);
  __hone_require(owner == -__hone_self, "unlocking what the thread does not hold");
  return 0;
}

/* Read-write locks. The first int counts the readers, or is minus the writer. */

static _Thread_local unsigned __hone_read_locks;

int pthread_rwlock_init(int *lock, const void *attributes) { return *lock = 0; }
int pthread_rwlock_destroy(int *lock) { return pthread_mutex_destroy(lock); }

int pthread_rwlock_rdlock(int *lock) {
  __hone_await_shared(lock, 1);
  if (!__hone_is_competition()) __hone_read_locks++;
  __hone_locked(lock, 0);
  return 0;
}

int pthread_rwlock_wrlock(int *lock) {
  __hone_await_lock(lock, -__hone_self);
  __hone_locked(lock, 1);
  return 0;
}

int pthread_rwlock_tryrdlock(int *lock) {
  if (__atomic_load_n(lock, __ATOMIC_RELAXED) < 0) return EBUSY;
  for (int readers = 0; !__atomic_compare_exchange_n(lock, &readers, readers + 1, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);) {
    if (readers < 0) return EBUSY;
  }
  if (!__hone_is_competition()) __hone_read_locks++;
  __hone_locked(lock, 0);
  return 0;
}

int pthread_rwlock_trywrlock(int *lock) {
  if (!try_to_lock(lock, -__hone_self)) return EBUSY;
  __hone_locked(lock, 1);
  return 0;
}

int pthread_rwlock_unlock(int *lock) {
  __hone_unlocking(lock);
  int state = __atomic_load_n(lock, __ATOMIC_RELAXED);
  _Bool reads = state > 0 && (__hone_is_competition() || __hone_read_locks-- > 0);
  __hone_require(reads || state == -__hone_self, "unlocking what the thread does not hold");
  __atomic_fetch_sub(lock, state > 0 ? 1 : state, __ATOMIC_RELEASE);
  return 0;
}

/* Condition variables. A wait may end at any time, so that only a deadlock depends on signals. For that, the first int has a
   bit for each thread that waits. The second is 0 from the init to the destroy. */

/* A thread that has been woken may still look at its bit, which is no race. */
int pthread_cond_init(int *condition, const void *attributes) {
  __atomic_store_n(condition, 0, __ATOMIC_RELAXED);
  return __hone_is_competition() ? 0 : (condition[1] = 0);
}

static void use(int *object) {
  if (!__hone_is_competition()) __hone_require(object[1] == 0, "using what is destroyed or not initialised");
}

static int destroy(int *object) {
  use(object);
  if (!__hone_is_competition()) object[1] = 1;
  return 0;
}

int pthread_cond_destroy(int *condition) {
  if (__hone_checks_deadlock()) __hone_require(__atomic_load_n(condition, __ATOMIC_RELAXED) == 0, "destroying what a thread waits at");
  return destroy(condition);
}

int pthread_condattr_init(void *attributes) { return 0; }
int pthread_condattr_destroy(void *attributes) { return 0; }

static _Bool is_refused(int *mutex) {
  return __hone_has_kinds_of_mutexes() && mutex[KIND] && __atomic_load_n(mutex, __ATOMIC_RELAXED) != __hone_self;
}

/* The lowering knows it by its name. */
int __hone_pause(int *mutex) {
  pthread_mutex_unlock(mutex);
  return pthread_mutex_lock(mutex);
}

static int begin_waiting(int *condition) {
  if (__hone_self > 30) __hone_refuse("deadlocks at a condition variable, among any number of threads");
  __atomic_fetch_or(condition, 1 << __hone_self, __ATOMIC_RELAXED);
  return 1 << __hone_self;
}

int pthread_cond_wait(int *condition, int *mutex) {
  use(condition);
  if (is_refused(mutex)) return EPERM;
  if (__hone_checks_deadlock() && __hone_any_bool()) {
    int own = begin_waiting(condition);
    pthread_mutex_unlock(mutex);
    __hone_await_clear(condition, own);
    return pthread_mutex_lock(mutex);
  }
  return __hone_pause(mutex);
}

/* A wait that times out has taken no signal. One that is woken is no deadlock, since it could have timed out. */
int pthread_cond_timedwait(int *condition, int *mutex, const void *time) {
  use(condition);
  if (is_no_time(time)) return EINVAL;
  if (is_refused(mutex)) return EPERM;
  int own = __hone_checks_deadlock() && __hone_any_bool() ? begin_waiting(condition) : 0;
  pthread_mutex_unlock(mutex);
  if (__hone_checks_deadlock() && own) __hone_await_clear_in_time(condition, own);
  pthread_mutex_lock(mutex);
  return __hone_any_bool() ? ETIMEDOUT : 0;
}

int pthread_cond_signal(int *condition) {
  use(condition);
  if (!__hone_checks_deadlock()) return 0;
  unsigned woken, waiting;
  do {
    woken = 1u << (__hone_any_int() & 31);
    waiting = __atomic_fetch_and(condition, ~woken, __ATOMIC_RELAXED);
  } while (waiting != 0 && !(waiting & woken));
  return 0;
}

int pthread_cond_broadcast(int *condition) {
  use(condition);
  if (__hone_checks_deadlock()) __atomic_exchange_n(condition, 0, __ATOMIC_RELAXED);
  return 0;
}

int cnd_init(int *condition) { return pthread_cond_init(condition, 0); }
void cnd_destroy(int *condition) { pthread_cond_destroy(condition); }
int cnd_wait(int *condition, int *mutex) { return pthread_cond_wait(condition, mutex); }
int cnd_timedwait(int *condition, int *mutex, const void *time) { return as_in_c11(pthread_cond_timedwait(condition, mutex, time)); }
int cnd_signal(int *condition) { return pthread_cond_signal(condition); }
int cnd_broadcast(int *condition) { return pthread_cond_broadcast(condition); }

/* Barriers. The ints are how many have come in all, how many of those may go on, how many make a round, and which of
   those is told that it is the serial one. */

int pthread_barrier_init(int *barrier, const void *attributes, unsigned count) {
  if (count == 0) return EINVAL;
  barrier[0] = barrier[1] = 0;
  barrier[2] = count;
  barrier[3] = any_up_to(count - 1);
  return 0;
}

int pthread_barrier_destroy(int *barrier) {
  int arrived = __atomic_load_n(barrier, __ATOMIC_RELAXED);
  __hone_require(arrived == __atomic_load_n(barrier + 1, __ATOMIC_RELAXED), "destroying what a thread waits at");
  return 0;
}

int pthread_barrier_wait(int *barrier) {
  unsigned count = barrier[2];
  __hone_require(count != 0, "waiting at a barrier that is not initialised");
  unsigned round = __atomic_load_n(barrier + 1, __ATOMIC_RELAXED);
  unsigned turn = barrier[3];
  unsigned earlier = __atomic_fetch_add(barrier, 1, __ATOMIC_ACQ_REL);
  if (earlier - round >= count) __hone_refuse("more threads at a barrier than make a round");
  if (earlier - round + 1 == count) {
    __atomic_store_n(barrier + 1, earlier + 1, __ATOMIC_RELEASE);
  } else {
    __hone_await_change(barrier + 1, round);
  }
  return earlier - round == turn ? -1 : 0;
}

/* Semaphores. The second int is as for a condition variable. */

int sem_init(int *semaphore, int is_shared, unsigned value) {
  *semaphore = value;
  return __hone_is_competition() ? 0 : (semaphore[1] = 0);
}

int sem_destroy(int *semaphore) { return destroy(semaphore); }

int sem_wait(int *semaphore) {
  use(semaphore);
  __hone_await_token(semaphore, -1);
  return 0;
}

int sem_trywait(int *semaphore) {
  use(semaphore);
  for (int value = __atomic_load_n(semaphore, __ATOMIC_RELAXED); value > 0;) {
    if (__atomic_compare_exchange_n(semaphore, &value, value - 1, 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) return 0;
  }
  errno = EAGAIN;
  return -1;
}

int sem_post(int *semaphore) {
  use(semaphore);
  __atomic_fetch_add(semaphore, 1, __ATOMIC_RELEASE);
  return 0;
}

int sem_getvalue(int *semaphore, int *value) {
  *value = __atomic_load_n(semaphore, __ATOMIC_RELAXED);
  return 0;
}

/* Once. The int is 1 while the function runs, and 2 after that. */

int pthread_once(int *once, void (*function)(void)) {
  if (try_to_lock(once, 1)) {
    function();
    __atomic_store_n(once, 2, __ATOMIC_RELEASE);
  } else {
    __hone_await_clear(once, 1);
  }
  return 0;
}

void call_once(int *once, void (*function)(void)) { pthread_once(once, function); }

/* Clocks, whose fractions a timed wait needs to be in range. */

static int tell_time(long *time, long fractions) {
  time[0] = any_up_to(2000000000);
  time[1] = any_up_to(fractions - 1);
  return 0;
}

static long long __hone_last_times[8];

int clock_gettime(int clock, long *time) {
  tell_time(time, 1000000000);
  /* On Linux, these are the monotonic clocks and the time of the process. */
  if (clock == 1 || clock == 2 || clock == 4 || clock == 6 || clock == 7) {
    long long now = time[0] * 1000000000LL + time[1];
    __hone_assume(__atomic_exchange_n(&__hone_last_times[clock], now, __ATOMIC_RELAXED) <= now);
  }
  return 0;
}

int timespec_get(void *time, int base) { return tell_time(time, 1000000000), base; }
int gettimeofday(void *time, void *zone) { return time ? tell_time(time, 1000000) : 0; }

/* Keys. */

#define MOST_KEYS 8

static unsigned __hone_keys;
static _Thread_local void *__hone_specific[MOST_KEYS];

int pthread_key_create(unsigned *key, void (*destructor)(void *)) {
  if (destructor) __hone_refuse("the destructor of a thread-specific value");
  *key = __atomic_fetch_add(&__hone_keys, 1, __ATOMIC_RELAXED);
  if (*key >= MOST_KEYS) __hone_refuse("more than 8 keys for thread-specific values");
  return 0;
}

int pthread_key_delete(unsigned key) { return 0; }
void *pthread_getspecific(unsigned key) { return __hone_specific[key]; }

int pthread_setspecific(unsigned key, const void *value) {
  __hone_specific[key] = (void *)value;
  return 0;
}

int tss_create(unsigned *key, void (*destructor)(void *)) { return pthread_key_create(key, destructor); }
void tss_delete(unsigned key) {}
void *tss_get(unsigned key) { return pthread_getspecific(key); }
int tss_set(unsigned key, void *value) { return pthread_setspecific(key, value); }
