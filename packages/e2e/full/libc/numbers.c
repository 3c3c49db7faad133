#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define EACH(item, array) for (__typeof__(&*array) item = array; item < array + sizeof array / sizeof *array; item++)
#define PARSE(format, call) \
    errno = 0, end = (char *)*text, printf(format, call), error = errno, printf("/%d/%d ", (int)(end - *text), error)
#define SHOW(format, call) \
    errno = 0, result = call, error = errno, printf(#call " " format " %d\n", plain(result), error)

// The sign of a computed NaN is unspecified.
static double plain(double x) { return isnan(x) ? NAN : x; }

int main(void) {
    static const char *const texts[] = {"", " ", "-", "+7", " \t-12x", "0x", "0x1G", "0X.8p1", "017", "089", "zZ", "1e", "1e+",
        "1.e2", ".5", ".", "-0", "9223372036854775807", "9223372036854775808", "-9223372036854775808",
        "-9223372036854775809", "18446744073709551615", "18446744073709551616", "-18446744073709551615", "0.1", "1e23",
        "9007199254740993", "9007199254740993.0000000001", "1.7976931348623158e308", "1.7976931348623159e308", "4.9e-324",
        "2.4703282292062327e-324", "2.4703282292062328e-324", "0x1p-1074", "1e-99999999999", "0e99999999999", "1e99999999999",
        "1.00000005960464477539062501", "1e-40", "-INF", "infinit", "Infinity", "nan", "NaN(1_)", "nan(", "0x1.00000000000008p0"};
    static const int bases[] = {0, 2, 8, 10, 16, 36, 1};
    char *end;
    int error;
    EACH(text, texts) {
        printf("'%s' %d %ld %g ", *text, atoi(*text), atol(*text), atof(*text));
        EACH(base, bases) PARSE("%ld", strtol(*text, &end, *base)), PARSE("%llu", strtoull(*text, &end, *base));
        PARSE("%a", strtod(*text, &end));
        PARSE("%a\n", plain(strtof(*text, &end)));
    }

    static const double reals[] = {0, -0.0, 0.49999999999999994, 0.5, -0.5, 1, -1, 1.5, 2.5, -2.5, 3, 10, 1000, -1000, INFINITY, -INFINITY, NAN};
    double result, whole;
    int power;
    EACH(p, reals) {
        double x = *p;
#define EXACT(name) SHOW("%a", name(x)), SHOW("%a", name##f(x))
#define CLOSE(name) SHOW("%.12g", name(x)), SHOW("%.4g", name##f(x))
        EXACT(sqrt), EXACT(fabs), EXACT(floor), EXACT(ceil), EXACT(trunc), EXACT(round), EXACT(rint), EXACT(nearbyint);
        CLOSE(exp), CLOSE(exp2), CLOSE(expm1), CLOSE(log), CLOSE(log2), CLOSE(log10), CLOSE(log1p), CLOSE(cbrt);
        CLOSE(sin), CLOSE(cos), CLOSE(tan), CLOSE(asin), CLOSE(acos), CLOSE(atan);
        CLOSE(sinh), CLOSE(cosh), CLOSE(tanh), CLOSE(asinh), CLOSE(acosh), CLOSE(atanh);
        SHOW("%a", frexp(x, &power)), SHOW("%a", modf(x, &whole)), SHOW("%a", ldexp(x, -1074)), SHOW("%a", ldexp(x, 1023));
        printf("%d %a %ld\n", power, whole, lround(x));
        EACH(q, reals) {
            double y = *q;
            SHOW("%.12g", pow(x, y)), SHOW("%.12g", atan2(x, y)), SHOW("%.12g", hypot(x, y));
            SHOW("%a", fmod(x, y)), SHOW("%a", copysign(x, y));
            if (x != y) SHOW("%a", fmin(x, y)), SHOW("%a", fmax(x, y));
        }
    }
    printf("%d %ld %lld\n", abs(-3), labs(-4), llabs(5));
}
