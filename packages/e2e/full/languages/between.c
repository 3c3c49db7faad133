/* C frames for a throw and a walk of the roots to pass through, and threads to do both in. */
#include <stdint.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

/* It has values of its own in the registers that its caller counts on. */
int64_t through_c(int64_t (*callee)(int64_t), int64_t argument) {
  volatile int64_t seed = argument;
  int64_t a = seed + 1, b = seed + 2, c = seed + 3, d = seed + 4, e = seed + 5;
  double x = seed * 0.5, y = seed * 0.25;
  return callee(argument) + a * b + c * d + e + (int64_t)(x * y);
}

void in_threads(void *(*work)(void *)) {
#ifdef _WIN32
  HANDLE threads[4];
  for (int index = 0; index < 4; index++) threads[index] = CreateThread(0, 0, (LPTHREAD_START_ROUTINE)work, 0, 0, 0);
  for (int index = 0; index < 4; index++) WaitForSingleObject(threads[index], INFINITE);
#else
  pthread_t threads[4];
  for (int index = 0; index < 4; index++) pthread_create(&threads[index], 0, work, 0);
  for (int index = 0; index < 4; index++) pthread_join(threads[index], 0);
#endif
}
