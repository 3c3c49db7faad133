/* Reads each kind of argument with the front end's own va_arg, after every count of integers and floats. */
#include <stdarg.h>
#include <stdio.h>

typedef int vector __attribute__((vector_size(16)));
typedef struct { char bytes[3]; } tiny;
typedef struct { int values[3]; } twelve;
typedef struct { double real; long integer; } mixed;
typedef struct { __int128 value; } even;
typedef struct { long values[5]; } large;
typedef struct { float first; struct { float values[2]; } rest; } floats;
typedef union { double one, four[4]; } doubles;
typedef struct { long double values[2]; } quads;
typedef struct { vector values[3]; } vectors;

/* A result in memory, whose pointer must not be counted among the integers. */
#define READER(name, type, last) \
    static large name(int integers, int reals, ...) { \
        va_list list, copy; \
        va_start(list, reals); \
        long sum = 0; \
        while (integers--) sum = sum * 3 + va_arg(list, int); \
        while (reals--) sum = sum * 3 + (long)va_arg(list, double); \
        va_copy(copy, list); \
        for (int round = 0; round < 2; round++) { \
            type value = va_arg(list, type); \
            printf("%ld ", (long)(last)); \
        } \
        vprintf("%d %g %Lg ", list); \
        type value = va_arg(copy, type); \
        return (large){{sum, last}}; \
    }

#define LIST(...) __VA_ARGS__
#define CALL(name, integers, reals, before) \
    result = name(integers, reals, LIST before a, b, 77, 8.5, 9.25L), \
    printf("%s %ld %ld\n", #name, result.values[0], result.values[1])

#define KIND(name, type, last, first, second) \
    READER(read_##name, type, last) \
    static void name(void) { \
        type a = LIST first, b = LIST second; \
        large result; \
        CALL(read_##name, 0, 0, ()); \
        CALL(read_##name, 1, 1, (1, 2., )); \
        CALL(read_##name, 3, 3, (1, 2, 3, 4., 5., 6., )); \
        CALL(read_##name, 4, 5, (1, 2, 3, 4, 5., 6., 7., 8., 9., )); \
        CALL(read_##name, 5, 7, (1, 2, 3, 4, 5, 1., 2., 3., 4., 5., 6., 7., )); \
        CALL(read_##name, 7, 8, (1, 2, 3, 4, 5, 6, 7, 1., 2., 3., 4., 5., 6., 7., 8., )); \
    }

KIND(of_i128, __int128, value >> 64, ((__int128)1 << 64), ((__int128)2 << 64))
KIND(of_long_double, long double, value, (3), (4))
KIND(of_vector, vector, value[3], ({0, 0, 0, 5}), ({0, 0, 0, 6}))
KIND(of_tiny, tiny, value.bytes[2], ({{1, 2, 3}}), ({{4, 5, 6}}))
KIND(of_twelve, twelve, value.values[2], ({{1, 2, 3}}), ({{4, 5, 6}}))
KIND(of_mixed, mixed, value.real * 10 + value.integer, ({1, 2}), ({3, 4}))
KIND(of_even, even, value.value >> 64, ({(__int128)1 << 64}), ({(__int128)2 << 64}))
KIND(of_large, large, value.values[4], ({{1, 2, 3, 4, 5}}), ({{6, 7, 8, 9, 10}}))
KIND(of_floats, floats, value.first * 10 + value.rest.values[1], ({1, {{2, 3}}}), ({4, {{5, 6}}}))
KIND(of_doubles, doubles, value.four[3], ({.four = {1, 2, 3, 4}}), ({.four = {5, 6, 7, 8}}))
KIND(of_quads, quads, value.values[1], ({{1, 2}}), ({{3, 4}}))
KIND(of_vectors, vectors, value.values[2][1], ({{{0}, {0}, {1, 2}}}), ({{{0}, {0}, {3, 4}}}))

int main(void) {
    of_i128(), of_long_double(), of_vector(), of_tiny(), of_twelve(), of_mixed();
    of_even(), of_large(), of_floats(), of_doubles(), of_quads(), of_vectors();
}
