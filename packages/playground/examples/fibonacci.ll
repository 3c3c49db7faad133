; LLVM IR with its variables in memory, as a simple front end writes it. "promote" takes them out.
@format = private constant [14 x i8] c"fib(%d) = %d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @fib(i32 %n) {
entry:
  %result = alloca i32
  store i32 %n, ptr %result
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %recurse

recurse:
  %one_less = sub nsw i32 %n, 1
  %left = call i32 @fib(i32 %one_less)
  %two_less = sub nsw i32 %n, 2
  %right = call i32 @fib(i32 %two_less)
  %sum = add nsw i32 %left, %right
  store i32 %sum, ptr %result
  br label %done

done:
  %value = load i32, ptr %result
  ret i32 %value
}

define i32 @main() {
  %value = call i32 @fib(i32 20)
  call i32 (ptr, ...) @printf(ptr @format, i32 20, i32 %value)
  ret i32 0
}
