-- An interpreter of expression trees. Now and then one divides by zero.
import list

type term = Number(int) | Variable(int) | Add(term, term) | Multiply(term, term) | Divide(term, term) | Let(term, term)

fun grow(depth, seed) =
  let next = (seed * 1103 + 12345) % 65521 in
  if depth == 0 then (if seed % 3 == 0 then Number(seed % 97 + 1) else Variable(seed % 2))
  else
    let left = grow(depth - 1, next) in
    let right = grow(depth - 1, next + 1) in
    match seed % 8 with
    | 0 -> Divide(left, right)
    | 1 -> Let(left, right)
    | 2 -> Multiply(left, right)
    | 3 -> Multiply(left, right)
    | _ -> Add(left, right)
    end

fun nth(list, index) =
  match list with
  | Nil -> raise Not_found
  | Cons(head, rest) -> if index == 0 then head else nth(rest, index - 1)
  end

fun evaluate(term, variables) =
  match term with
  | Number(value) -> value
  | Variable(index) -> nth(variables, index)
  | Add(left, right) -> (evaluate(left, variables) + evaluate(right, variables)) % 10007
  | Multiply(left, right) -> evaluate(left, variables) * evaluate(right, variables) % 10007
  | Divide(left, right) -> let top = evaluate(left, variables) in top / evaluate(right, variables) + 1
  | Let(value, body) -> evaluate(body, Cons(evaluate(value, variables), variables))
  end

fun sweep(term, x, total) =
  if x < 0 then total
  else sweep(term, x - 1, total + try evaluate(term, Cons(x, Cons(x + 1, Nil))) with Division_by_zero -> 1000000000 end)

fun main() = show("total", sweep(grow(7, 5), argument(20), 0))
