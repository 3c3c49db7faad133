/* Small structs by value: rays and spheres. */
#include "common.h"

typedef struct { float x, y, z; } Vector;
typedef struct { Vector centre; float radius; } Sphere;
typedef struct { float distance; int index; } Hit;

static Vector minus(Vector a, Vector b) { return (Vector){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vector scaled(Vector a, float by) { return (Vector){a.x * by, a.y * by, a.z * by}; }
static float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vector unit(Vector a) { return scaled(a, 1 / sqrtf(dot(a, a))); }

static Hit trace(Vector eye, Vector way, const Sphere *spheres, int n) {
  Hit best = {1e9, -1};
  for (int i = 0; i < n; i++) {
    Vector to = minus(spheres[i].centre, eye);
    float along = dot(to, way), room = along * along - dot(to, to) + spheres[i].radius * spheres[i].radius;
    if (room > 0 && along - sqrtf(room) < best.distance) best = (Hit){along - sqrtf(room), i};
  }
  return best;
}

int main(void) {
  Sphere spheres[40];
  for (int i = 0; i < 40; i++) {
    float x = draw() % 40, y = draw() % 40, z = draw() % 20;
    spheres[i] = (Sphere){{x - 20, y - 20, z + 30}, 1 + i % 3};
  }
  uint64_t sum = 0;
  for (int y = 0, side = hidden(1400); y < side; y++)
    for (int x = 0; x < side; x++) {
      Vector way = unit((Vector){x - side / 2, y - side / 2, side});
      Hit hit = trace((Vector){0, 0, 0}, way, spheres, hidden(40));
      if (hit.index >= 0) sum += -100 * dot(unit(minus(scaled(way, hit.distance), spheres[hit.index].centre)), way) + 1;
    }
  return report(sum);
}
