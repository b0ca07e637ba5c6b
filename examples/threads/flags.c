// A lock for two threads: each raises its flag, and enters only if the other's is down.
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

atomic_int wants[2];
int entries;

static void lock(int me) {
  for (;;) {
    atomic_store_explicit(&wants[me], 1, memory_order_release);
#ifdef FENCE
    atomic_thread_fence(memory_order_seq_cst);
#endif
    if (!atomic_load_explicit(&wants[1 - me], memory_order_acquire)) return;
    if (me == 1) atomic_store_explicit(&wants[me], 0, memory_order_release);
    while (atomic_load_explicit(&wants[1 - me], memory_order_acquire)) {
    }
    if (me == 0) return;
  }
}

static void unlock(int me) { atomic_store_explicit(&wants[me], 0, memory_order_release); }

static void *enter(void *side) {
  int me = side != 0;
  lock(me);
  entries++;
  unlock(me);
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, enter, &other);
  enter(0);
  pthread_join(other, 0);
  assert(entries == 2);
}
