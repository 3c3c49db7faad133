-- Maps, filters and folds with closures.
import list

fun round(seed) =
  let scaled = map(fn(x) -> x * seed % 1009, range(1, 200)) in
  let even = filter(fn(x) -> x % 2 == 0, scaled) in
  fold(fn(total, x) -> (total * 31 + x) % 1000003, seed, even)

fun rounds(left, seed) = if left == 0 then seed else rounds(left - 1, round(seed) + left)

fun main() = show("checksum", rounds(argument(2), 1))
