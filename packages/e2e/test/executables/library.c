// A shared library for programs to import from. Built with the versions of library.map.
#include <pthread.h>
#include <stdio.h>

int counter = 5;
extern int same_counter __attribute__((alias("counter")));
__thread int per_thread = 7;
__attribute__((visibility("protected"))) int guarded = 1;

__attribute__((symver("answer@OLD"))) int old_answer(void) { return 1; }
__attribute__((symver("answer@@NEW"))) int new_answer(void) { return 42; }
__attribute__((symver("retired@OLD"))) int old_retired(void) { return 1; }

int bump(void) { return ++same_counter + ++per_thread; }
int is_bump(int (*function)(void)) { return function == bump; }

__attribute__((weak)) int from_program(void);
int call_program(void) { return from_program(); }

void in_thread(void *(*function)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, function, NULL);
  pthread_join(thread, NULL);
}
