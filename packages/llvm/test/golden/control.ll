; Blocks keep their order, though values and labels are used before they are defined.
define i32 @gcd(i32 %a, i32 %"second one") {
entry:
  br label %test

done:
  ret i32 %x

body:
  %rest = urem i32 %x, %y
  br label %test

test:
  %x = phi i32 [ %a, %entry ], [ %y, %body ]
  %y = phi i32 [ %"second one", %entry ], [ %rest, %body ]
  %zero = icmp eq i32 %y, 0
  br i1 %zero, label %done, label %body, !prof !{!"branch_weights", i32 1, i32 9}
}

@word = external global i32

; One edge for each distinct target. The constant expression is computed in the entry block.
define i64 @choose(i3, i1) {
  switch i3 %0, label %3 [
    i3 -1, label %5
    i3 2, label %5
    i3 0, label %3
  ]
3:
  %4 = freeze i64 poison
  br i1 %1, label %5, label %5
5:
  %6 = phi i64 [ ptrtoint (ptr @word to i64), %2 ], [ ptrtoint (ptr @word to i64), %2 ], [ %4, %3 ], [ %4, %3 ]
  ret i64 %6
}

@targets = internal constant [1 x ptr] [ptr blockaddress(@dispatch, %first)]

define i32 @dispatch(ptr %to) {
  indirectbr ptr %to, [label %first, label %second, label %first]
first:
  ret i32 1
second:
  call void @llvm.trap()
  unreachable
dead:
  %self = freeze i32 %self
  ret i32 %self
}

declare void @llvm.trap()
