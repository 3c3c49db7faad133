@format = private constant [11 x i8] c"%lld %lld\0A\00"
declare i32 @printf(ptr, ...)

define tailcc i64 @few(i64 %left, i64 %sum) noinline {
  %done = icmp eq i64 %left, 0
  br i1 %done, label %stop, label %more
stop:
  ret i64 %sum
more:
  %result = musttail call tailcc i64 @many(i64 %left, i64 %sum, i64 1, i64 2, i64 3, i64 4, i64 5, i64 6, i64 7, i64 8, i64 28)
  ret i64 %result
}

define tailcc i64 @many(i64 %left, i64 %sum, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i) noinline {
  %fewer = sub i64 %left, 1
  %step = add i64 %h, %i
  %next = add i64 %sum, %step
  %result = tail call tailcc i64 @few(i64 %fewer, i64 %next)
  ret i64 %result
}

define i64 @even(i64 %left, i64 %count) noinline {
  %cell = alloca i64
  store volatile i64 %count, ptr %cell
  %done = icmp eq i64 %left, 0
  br i1 %done, label %stop, label %more
stop:
  ret i64 %count
more:
  %result = tail call i64 @odd(i64 %left, i64 %count)
  ret i64 %result
}

define i64 @odd(i64 %left, i64 %count) noinline {
  %fewer = sub i64 %left, 1
  %next = add i64 %count, 1
  %result = tail call i64 @even(i64 %fewer, i64 %next)
  ret i64 %result
}

define i32 @main() {
  %first = call tailcc i64 @few(i64 1000000, i64 0)
  %second = call i64 @even(i64 2000000, i64 0)
  call i32 (ptr, ...) @printf(ptr @format, i64 %first, i64 %second)
  ret i32 0
}
