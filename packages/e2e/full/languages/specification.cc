// Before C++17, a function could list what it throws. Its landing pad then has a filter.
#include <cstdio>
#include <exception>

static void only_int(int kind) throw(int, char) {
  if (kind == 0) throw 1;
  throw 2.0;
}

int main() {
  std::set_unexpected([] { throw 'u'; });
  for (int kind = 0; kind < 2; kind++) {
    try {
      only_int(kind);
    } catch (int number) {
      std::printf("int %d\n", number);
    } catch (char letter) {
      std::printf("char %c\n", letter);
    }
  }
}
