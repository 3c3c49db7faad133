/* What crosses between caller.c and callee.c. Any compiler may build either. */
#include <complex.h>
#include <stdarg.h>
#include <stdio.h>

/* One struct for each way that the SysV convention classifies them, with its fields to fill and to print. */
#define STRUCTS(S)                                                      \
  S(Byte, char a;, F(a))                                                \
  S(ThreeBytes, char a[3];, F(a[0]) F(a[1]) F(a[2]))                    \
  S(SixBytes, short a[3];, F(a[0]) F(a[1]) F(a[2]))                     \
  S(ElevenBytes, char a[11];, F(a[0]) F(a[7]) F(a[8]) F(a[10]))         \
  S(IntInt, int a; int b;, F(a) F(b))                                   \
  S(LongLong, long a; long b;, F(a) F(b))                               \
  S(Float, float a;, F(a))                                              \
  S(FloatFloat, float a; float b;, F(a) F(b))                           \
  S(ThreeFloats, float a[3];, F(a[0]) F(a[1]) F(a[2]))                  \
  S(FourFloats, float a[4];, F(a[0]) F(a[1]) F(a[2]) F(a[3]))           \
  S(DoubleDouble, double a; double b;, F(a) F(b))                       \
  S(FloatInt, float a; int b;, F(a) F(b))                               \
  S(LongDouble, long a; double b;, F(a) F(b))                           \
  S(DoubleInt, double a; int b;, F(a) F(b))                             \
  S(FloatsLong, float a; float b; long c;, F(a) F(b) F(c))              \
  S(Union, union { double a; long b; }; float c;, F(a) F(c))            \
  S(Misaligned, char a; int b __attribute__((packed));, F(a) F(b))      \
  S(ThreeLongs, long a[3];, F(a[0]) F(a[1]) F(a[2]))                    \
  S(Aligned, _Alignas(64) long a[2]; char b;, F(a[1]) F(b))                \
  S(Large, int a[301];, F(a[0]) F(a[150]) F(a[300]))

/* In `crowded` one register of each class is left for the struct, and in `full` none is. */
#define DECLARE(Name, members, fields)                                                                      \
  typedef struct { members } Name;                                                                          \
  Name first##Name(Name s, int after, Name t);                                                              \
  Name crowded##Name(long, long, long, long, long, double, double, double, double, double, double, double, \
                     Name s, long, double);                                                                 \
  Name full##Name(long, long, long, long, long, long, char, double, double, double, double, double, double, \
                  double, double, Name s, float);                                                           \
  void variadic##Name(Name named, double real, int count, ...);
STRUCTS(DECLARE)

long narrowArguments(_Bool, signed char, unsigned char, short, unsigned short, int, signed char, unsigned short);
_Bool narrowBool(long);
signed char narrowChar(long);
unsigned short narrowShort(long);
__int128 wide(int, __int128, __int128);
__int128 wideOnStack(long, long, long, long, long, long, long, __int128, long);
float complex complexes(float complex, double complex);
void formatted(const char *kinds, ...);
double callBack(double (*callback)(long, long, long, long, long, long, long, double), long seed);
long keepsRegisters(long (*callback)(long), long seed);
