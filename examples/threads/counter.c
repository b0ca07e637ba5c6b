#include <assert.h>
#include <pthread.h>

int visits;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *visit(void *unused) {
#ifdef LOCKED
  pthread_mutex_lock(&lock);
#endif
  visits++;
#ifdef LOCKED
  pthread_mutex_unlock(&lock);
#endif
  return 0;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, 0, visit, 0);
  pthread_create(&second, 0, visit, 0);
  pthread_join(first, 0);
  pthread_join(second, 0);
  assert(visits == 2);
}
