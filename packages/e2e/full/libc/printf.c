#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static unsigned long long state = 1;
static unsigned long long draw(void) {
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static void each_v_form(const char *format, ...) {
    char buffer[200];
    va_list list;
#define WITH_LIST(call) va_start(list, format), printf(" %d\n", call), va_end(list)
    WITH_LIST(vprintf(format, list));
    WITH_LIST(vfprintf(stderr, format, list));
    WITH_LIST(vsprintf(buffer, format, list));
    puts(buffer);
    WITH_LIST(vsnprintf(buffer, 9, format, list));
    puts(buffer);
}

int main(void) {
    static const double edges[] = {0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.995, 9.5, 99999.96, 1e-4, 1e-5, 1e5, 1e6, 1e23,
        0x1.fp0, 0x1.08p0, DBL_MAX, DBL_MIN, 5e-324, INFINITY, -INFINITY, NAN, -NAN};
    static const long long integers[] = {0, 1, -1, 8, 255, -128, 65536, INT_MIN, LLONG_MIN, LLONG_MAX};
    static const char *const lengths[] = {"", "h", "hh", "ll", "j", "z", "t"};
    for (int round = 0; round < 6000; round++) {
        char format[40] = "[%", *end = format + 2;
        for (int flag = 0; flag < 5; flag++)
            if (draw() % 4 == 0) *end++ = "-+ #0"[flag];
        int width = draw() % 50 - 25, precision = draw() % (round % 7 ? 9 : 60) - 2;
        unsigned long long bits = draw();
        double real = (double)(bits % 2000001) / 1000 - 1000;
        if (round % 3 == 0) real = edges[bits % (sizeof edges / sizeof *edges)];
        else if (round % 3 == 1 && (bits >> 52 & 2047) != 2047) memcpy(&real, &bits, 8);
        long long integer = round % 2 ? integers[bits % 10] : (long long)bits >> bits % 64;
        int length = draw() % 7;
#define SHOW(size, conversions, value) \
    sprintf(end, "*.*%s%c]", size, conversions[draw() % (sizeof conversions - 1)]), printf("%s ", format), \
        printf(" %d\n", printf(format, width, precision, value))
        switch (draw() % 8) {
        case 0: SHOW("L", "aAeEfFgG", real != real ? -(long double)NAN : (long double)real / (round % 2 ? 1 : 3)); break;
        case 1: SHOW("", "s", round % 5 ? "h\xe9llo" : NULL); break;
        case 2: if (round % 2) SHOW("", "c", (int)bits); else SHOW("", "p", (void *)integer); break;
        case 3:
        case 4: if (length < 3) SHOW(lengths[length], "diouxX", (int)integer); else SHOW(lengths[length], "diouxX", integer); break;
        default: SHOW("", "aAeEfFgG", real);
        }
    }
    char unended[3] = "abc", small[4];
    int count;
    printf("%.3s|%5.2f|%-6d|%.f|%.d|%%|%'d%n\n", unended, 3.14159, 42, 2.5, 0, 1234567, &count);
    printf("%d %.1080f %Lg %Le\n", count, 5e-324, LDBL_MAX, LDBL_MIN);
    printf("%d %d ", snprintf(NULL, 0, "%d", 12345), snprintf(small, sizeof small, "%s", "truncated"));
    puts(small);
    each_v_form("%d %s %f %lld %d %d %d %d %Lg %g %g %g %g %g %g %g %g", 1, "two", 3.0, 4LL << 40, 5, 6, 7, 8, 9.5L,
        1., 2., 3., 4., 5., 6., 7., 8.);
}
