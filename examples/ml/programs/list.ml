type list(a) = Nil | Cons(a, list(a))

exception Not_found

fun fold(f, total, list) =
  match list with
  | Nil -> total
  | Cons(head, rest) -> fold(f, f(total, head), rest)
  end

fun map(f, list) =
  match list with
  | Nil -> Nil
  | Cons(head, rest) -> Cons(f(head), map(f, rest))
  end

fun filter(keeps, list) =
  match list with
  | Nil -> Nil
  | Cons(head, rest) -> if keeps(head) then Cons(head, filter(keeps, rest)) else filter(keeps, rest)
  end

fun find(wanted, list) =
  match list with
  | Nil -> raise Not_found
  | Cons(head, rest) -> if wanted(head) then head else find(wanted, rest)
  end

fun count_down(from, to, list) = if to < from then list else count_down(from, to - 1, Cons(to, list))

fun range(from, to) = count_down(from, to, Nil)

fun sum(list) = fold(fn(total, each) -> total + each, 0, list)

fun show(label, number) = print(label); print(": "); print_int(number); print("\n")
