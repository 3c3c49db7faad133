#define EXPORT __declspec(dllexport)

static _Thread_local int calls = 10;
EXPORT int level = 1;
EXPORT int unmarked[2] = {5, 6};
EXPORT int next(void) { return level + ++calls; }
EXPORT int unmarkedFunction(void) { return 7; }
int secret(void) { return 0; }
