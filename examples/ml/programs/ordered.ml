-- A persistent red-black tree, after Okasaki.
import list

type colour = Red | Black
type set = Empty | Tree(colour, set, int, set)

fun lean_left(left, z, d) =
  match left with
  | Tree(Red, Tree(Red, a, x, b), y, c) -> Tree(Red, Tree(Black, a, x, b), y, Tree(Black, c, z, d))
  | Tree(Red, a, x, Tree(Red, b, y, c)) -> Tree(Red, Tree(Black, a, x, b), y, Tree(Black, c, z, d))
  | _ -> Tree(Black, left, z, d)
  end

fun lean_right(a, x, right) =
  match right with
  | Tree(Red, Tree(Red, b, y, c), z, d) -> Tree(Red, Tree(Black, a, x, b), y, Tree(Black, c, z, d))
  | Tree(Red, b, y, Tree(Red, c, z, d)) -> Tree(Red, Tree(Black, a, x, b), y, Tree(Black, c, z, d))
  | _ -> Tree(Black, a, x, right)
  end

fun add(set, key) =
  match set with
  | Empty -> Tree(Red, Empty, key, Empty)
  | Tree(Red, left, here, right) ->
    if key < here then Tree(Red, add(left, key), here, right)
    else if key > here then Tree(Red, left, here, add(right, key))
    else set
  | Tree(Black, left, here, right) ->
    if key < here then lean_left(add(left, key), here, right)
    else if key > here then lean_right(left, here, add(right, key))
    else set
  end

fun insert(set, key) = let Tree(_, left, here, right) = add(set, key) in Tree(Black, left, here, right)

fun fill(set, left, seed) =
  if left == 0 then set else fill(insert(set, seed % 20011), left - 1, (seed * 48271) % 2147483647)

fun weigh(set, depth) =
  match set with
  | Empty -> 0
  | Tree(_, left, key, right) -> weigh(left, depth + 1) + depth * key + weigh(right, depth + 1)
  end

fun main() = show("weight", weigh(fill(Empty, argument(60), 1), 1))
