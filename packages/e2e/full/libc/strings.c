#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int offset(const void *found, const char *text) { return found ? (const char *)found - text : -1; }
static int sign(int order) { return (order > 0) - (order < 0); }
static int by_tens(const void *a, const void *b) { return *(const int *)a / 10 - *(const int *)b / 10; }

int main(void) {
    static const char *const texts[] = {"", "a", "ab", "abcabd", "abd", "b\xff", "b\x01", ", a,,b "};
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) {
            const char *a = texts[i], *b = texts[j];
            printf("%zu %zu %d %d %d ", strlen(a), strnlen(a, j), sign(strcmp(a, b)), sign(strncmp(a, b, 2)), sign(memcmp(a, b, 1)));
            printf("%d %d %d ", offset(strchr(a, *b), a), offset(strrchr(a, *b), a), offset(memchr(a, *b, strlen(a)), a));
            printf("%d %d %zu %zu ", offset(strstr(a, b), a), offset(strpbrk(a, b), a), strspn(a, b), strcspn(a, b));
            char buffer[40];
            memset(buffer, '.', sizeof buffer);
            strncpy(buffer + 32, a, 4);
            printf("%d ", offset(stpcpy(buffer, b), buffer));
            strncat(strcat(strcpy(buffer, a), b), a, 2);
            memmove(buffer + 1, buffer, 20);
            fwrite(buffer, 1, sizeof buffer, stdout);
            char *copy = j % 2 ? strdup(a) : strndup(a, 5);
            for (char *token = strtok(copy, b); token; token = strtok(NULL, b)) printf("<%s>", token);
            free(copy);
            putchar('\n');
        }
    for (int c = -1; c < 256; c++) {
#define CLASS(f) printf("%d%d", !!f(c), !!(f)(c))
        CLASS(isupper), CLASS(islower), CLASS(isalpha), CLASS(isdigit), CLASS(isxdigit), CLASS(isspace);
        CLASS(isprint), CLASS(isgraph), CLASS(isblank), CLASS(iscntrl), CLASS(ispunct), CLASS(isalnum);
        printf(" %d %d\n", tolower(c), toupper(c));
    }

    int *numbers = calloc(2, sizeof *numbers), key = 42;
    numbers = realloc(numbers, 200 * sizeof *numbers);
    for (int i = 2; i < 200; i++) numbers[i] = i * 7919 % 101;
    qsort(numbers, 200, sizeof *numbers, by_tens);
    for (int i = 0; i < 200; i++) printf("%d ", numbers[i]);
    printf("%d\n", *(int *)bsearch(&key, numbers, 200, sizeof *numbers, by_tens));
    char words[][4] = {"cat", "ant", "bee"};
    qsort(words, 3, 4, (int (*)(const void *, const void *))strcmp);
    printf("%s %s %s\n", words[0], words[1], words[2]);
    printf("%p %p %p ", malloc(SIZE_MAX), calloc(SIZE_MAX / 2, 4), realloc(numbers, SIZE_MAX));
    printf("%d %d\n", errno == ENOMEM, (int)((uintptr_t)aligned_alloc(256, 512) % 256));
    printf("%p\n", realloc(numbers, 0));
    free(NULL);
}
