-- Short-lived trees beside one that lasts: the collector's benchmark.
import list

type tree = Leaf | Node(tree, tree)

fun make(depth) = if depth == 0 then Node(Leaf, Leaf) else Node(make(depth - 1), make(depth - 1))

fun size(tree) =
  match tree with
  | Leaf -> 0
  | Node(left, right) -> 1 + size(left) + size(right)
  end

fun churn(rounds, depth, total) = if rounds == 0 then total else churn(rounds - 1, depth, total + size(make(depth)))

fun main() =
  let n = argument(4) in
  let kept = make(n) in
  show("made", churn(n * n, n, 0));
  show("kept", size(kept))
