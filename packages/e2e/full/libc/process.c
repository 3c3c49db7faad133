#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void before(void) { puts("constructor"); }
__attribute__((destructor)) static void after(void) { puts("destructor"); }
static void first(void) { puts("first"); }
static void second(void) { puts("second"); }

int main(int argc, char **argv) {
    atexit(first), atexit(second);
    for (char **arg = argv + 1; *arg; arg++) printf("%d\n", puts(*arg));
    printf("%d %d %zu\n", fputs("error\n", stderr), fputc(0x1e9, stderr), fwrite("abcdef", 2, 3, stderr));
    printf("%d\n", ungetc(getchar(), stdin));
    char line[6];
    printf("%zu\n", fread(line, 2, 2, stdin));
    while (fgets(line, sizeof line, stdin)) printf("[%s]", line);
    printf("%d %d %d\n", getc(stdin), feof(stdin), ferror(stdin));
    fflush(stdout);
    printf("still in the buffer");
    if (strcmp(argv[1], "exit") == 0) exit(259);
    if (strcmp(argv[1], "_Exit") == 0) _Exit(4);
    if (strcmp(argv[1], "abort") == 0) abort();
    assert(strcmp(argv[1], "assert") != 0);
    return argc;
}
