; IR as people write it by hand, and as LLVM wrote it before version 15.

%int = type i32
%"linked list" = type { %int, %"linked list"* }
%callback = type i32 (i32)*

@format = private unnamed_addr constant [7 x i8] c"%s %d\0A\00"
@"a word" = constant [6 x i8] c"hello\00"
@word = global i8* getelementptr inbounds ([6 x i8], [6 x i8]* @"a word", i32 0, i32 1)
@last = global %"linked list" { i32 30, %"linked list"* null }
@first = global %"linked list" { i32 12, %"linked list"* @last }
@erased = global i8* bitcast (i32 (i32)* @double to i8*)
@twice = alias i32 (i32), i32 (i32)* @double
@absent = extern_weak global i32
@llvm.global_ctors = appending global [1 x { i32, void ()*, i8* }] [{ i32, void ()*, i8* } { i32 65535, void ()* @start, i8* null }]

declare i32 @printf(i8* noalias nocapture, ...) nounwind
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)

define i32 @double(i32) { %2 = shl i32 %0, 1  ret i32 %2 }

define %callback @choose() {
	ret %callback @twice
}

define void @show(i32 %"the value")
{
  %text = load i8*, i8** @word
  call i32 (i8*, ...) @printf(i8* getelementptr ([7 x i8], [7 x i8]* @format, i64 0, i64 0), i8* %text, i32 %"the value")
  ret void
}

define internal void @start() {
  call void @show(i32 ptrtoint (%"linked list"* getelementptr (%"linked list", %"linked list"* null, i32 1) to i32))
  ret void
}

define i32 @main(i32 %argc, i8** %argv) {
entry:
  %copy = alloca %"linked list"
  %bytes = bitcast %"linked list"* %copy to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* bitcast (%"linked list"* @first to i8*), i64 16, i1 false)
  br label %"the loop"

"the loop":                                   ; sums the list
  %node = phi %"linked list"* [ %copy, %entry ], [ %next, %"the loop" ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %"the loop" ]
  %field = getelementptr %"linked list", %"linked list"* %node, i32 0, i32 0
  %value = load %int, %int* %field
  %sum.next = add i32 %sum, %value
  %link = getelementptr %"linked list", %"linked list"* %node, i32 0, i32 1
  %next = load %"linked list"*, %"linked list"** %link
  %done = icmp eq %"linked list"* %next, null
  br i1 %done, label %exit, label %"the loop"

exit:
  %chosen = call i32 (i32)* @choose()
  %doubled = call i32 %chosen(i32 %sum.next)
  call void @show(i32 %doubled)
  %raw = load i8*, i8** @erased
  %typed = bitcast i8* %raw to %callback
  %picked = call i32 %typed(i32 select (i1 icmp eq (i32* @absent, i32* null), i32 4, i32 5))
  call void @show(i32 %picked)
  ret i32 0
}
