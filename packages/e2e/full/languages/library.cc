// Containers, virtual calls and exceptions.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <typeinfo>
#include <unordered_map>
#include <variant>
#include <vector>

struct Noisy {
  std::string name;
  explicit Noisy(std::string given) : name(std::move(given)) {
    if (name == "bad") throw std::invalid_argument("bad name");
  }
  ~Noisy() { std::cout << "~" << name << (std::uncaught_exceptions() ? "! " : " "); }
};

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};
struct Named {
  virtual std::string name() const { return "plain"; }
  virtual ~Named() = default;
};
struct Square : Shape, virtual Named {
  double side;
  explicit Square(double given) : side(given) {}
  double area() const override { return side < 0 ? throw std::domain_error("negative") : side * side; }
  std::string name() const override { return "square"; }
};
struct Circle : Shape {
  double area() const override { return 3.25; }
};

struct Base { int code = 1; virtual ~Base() = default; };
struct Other { long padding = 2; };
struct Derived : Other, Base { Derived() { code = 7; } };

[[gnu::noinline]] static void raise(int kind) {
  Noisy guard("raise");
  switch (kind) {
    case 0: throw 42;
    case 1: throw Derived();
    case 2: throw std::string("text");
    case 3: std::vector<int>(2).at(5); break;
    case 4: throw 2.5;
    case 5: throw nullptr;
    case 6: { Noisy parts[] = {Noisy("a"), Noisy("b"), Noisy("bad")}; }
  }
}

// Inlined, its clauses join those of its caller.
static int inner(int kind) {
  Noisy guard("inner");
  try {
    raise(kind);
  } catch (int number) {
    return number;
  } catch (const std::string &text) {
    std::cout << text << " ";
    throw;
  }
  return -1;
}

static void classify(int kind) {
  long kept = kind * 1000;
  double scaled = kind * 0.5;
  try {
    kept += 1;
    kept += inner(kind);
    scaled += 1;
  } catch (const Base &base) {
    kept += base.code;
  } catch (const std::out_of_range &) {
    kept += 3;
  } catch (const std::exception &error) {
    std::cout << error.what() << " ";
  } catch (int *) {
    kept += 5;
  } catch (...) {
    kept += 9;
  }
  std::cout << kept << " " << scaled << "\n";
}

static int &once(bool fails) {
  static int value = fails ? throw std::runtime_error("not yet") : 11;
  return value;
}

static void quiet() noexcept { raise(0); }

thread_local std::vector<int> history{1, 2};

int main() {
  for (int kind = 0; kind < 8; kind++) classify(kind);

  std::vector<std::unique_ptr<Shape>> shapes;
  for (double side : {2.0, -1.0}) shapes.push_back(std::make_unique<Square>(side));
  shapes.push_back(std::make_unique<Circle>());
  for (auto &shape : shapes) {
    try {
      std::cout << dynamic_cast<Named &>(*shape).name() << " " << shape->area() << "\n";
    } catch (const std::bad_cast &) {
      std::cout << "no name\n";
    } catch (const std::logic_error &error) {
      std::cout << error.what() << "\n";
    }
  }

  std::map<std::string, int> counts;
  std::istringstream words("the cat and the dog and the bird");
  for (std::string word; words >> word;) counts[word]++;
  std::vector<std::pair<std::string, int>> ranked(counts.begin(), counts.end());
  std::stable_sort(ranked.begin(), ranked.end(), [](auto &a, auto &b) { return a.second > b.second; });
  for (auto &[word, count] : ranked) std::cout << word << "=" << count << " ";
  std::unordered_map<int, std::function<int(int)>> table;
  for (int index = 0; index < 100; index++) table[index] = [index](int x) { return x * index; };
  std::cout << table.at(7)(6) << "\n";

  std::variant<int, std::string> either = "x";
  try { std::get<int>(either); } catch (const std::bad_variant_access &) { std::cout << "variant\n"; }
  try { once(true); } catch (const std::exception &error) { std::cout << error.what() << " " << once(false) << "\n"; }
  try {
    try { std::optional<int>().value(); } catch (...) { std::throw_with_nested(std::runtime_error("outer")); }
  } catch (const std::exception &error) {
    try { std::rethrow_if_nested(error); } catch (const std::bad_optional_access &) { std::cout << "nested\n"; }
  }

  std::exception_ptr carried;
  auto work = [&] {
    history.push_back(3);
    try { throw history.size(); } catch (...) { carried = std::current_exception(); }
  };
#ifdef _GLIBCXX_HAS_GTHREADS
  std::thread(work).join();
#else
  work();
#endif
  try { std::rethrow_exception(carried); } catch (size_t size) { std::cout << size << " " << history.size() << "\n"; }

  std::set_terminate([] { std::cout << "terminated" << std::endl; std::_Exit(0); });
  try { quiet(); } catch (...) { std::cout << "wrongly caught\n"; }
}
