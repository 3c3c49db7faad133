-- Counts the ways to place n queens, with a list for each partial answer.
import list

fun safe(row, distance, placed) =
  match placed with
  | Nil -> True
  | Cons(other, rest) -> other != row && other != row + distance && other != row - distance && safe(row, distance + 1, rest)
  end

fun place(n, left, placed) = if left == 0 then 1 else from_row(1, n, left, placed, 0)
and from_row(row, n, left, placed, total) =
  if row > n then total
  else from_row(row + 1, n, left, placed, if safe(row, 1, placed) then total + place(n, left - 1, Cons(row, placed)) else total)

fun main() = let n = argument(6) in show("answers", place(n, n, Nil))
