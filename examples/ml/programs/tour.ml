-- A tour of ML. Types are inferred, and an integer has 63 bits.
import list

type shape = Point | Square(int) | Rectangle(int, int)
type pair(a, b) = Pair(a, b)

exception Too_large(int, list(int))

fun area(shape) =
  match shape with
  | Point -> 0
  | Square(side) -> side * side
  | Rectangle(0, _) -> -1
  | Rectangle(width, height) -> width * height
  end

fun compose(f, g) = fn(x) -> f(g(x))

-- A call in tail position takes no stack, whatever its arguments.
fun even(n) = n == 0 || odd(n - 1, 1, 2, 3, 4, 5, 6, 7, 8, 9)
and odd(n, a, b, c, d, e, f, g, h, i) = n != 0 && a + b + c + d + e + f + g + h + i == 45 && even(n - 1)

fun checked(limit, list) = map(fn(x) -> if x > limit then raise Too_large(x, range(1, x)) else x, list)

fun main() =
  let numbers = range(1, 10) in
  let step = 3 in
  show("areas", sum(map(area, Cons(Point, Cons(Square(3), Cons(Rectangle(0, 2), Cons(Rectangle(4, 5), Nil)))))));
  show("closures", sum(map(compose(fn(x) -> x * x, fn(x) -> x + step), numbers)));
  show("tail calls", if even(20000) then 1 else 0);
  let Pair(quotient, remainder) = Pair(-17 / 5, -17 % 5) in
  show("division", 10 * quotient + remainder);
  show("by zero", try 1 / (step - 3) with Division_by_zero -> -1 end);
  show("from another module", try find(fn(x) -> x > 10, numbers) with Not_found -> sum(numbers) end);
  show("passed on",
    try
      try sum(checked(6, numbers)) with Not_found -> 0 end
    with
    | Too_large(x, list) -> 1000 * x + sum(list) + sum(numbers)
    end);
  show("no arm", try match numbers with Nil -> 0 end with Match_failure -> 1 end)
