; NAME and NUMBER differ in each copy, so that the program can tell which one the linker kept.
target triple = "x86_64-w64-windows-gnu"

$pick = comdat any
$count = comdat any
$zeroed = comdat any
$own = comdat any
@count = linkonce_odr global i32 NUMBER, comdat
@zeroed = linkonce_odr global i32 0, comdat
@own = linkonce_odr thread_local global i32 NUMBER, comdat

declare i32 @traced(i32)

define linkonce_odr i32 @pick(i32 %n) noinline uwtable comdat {
  switch i32 %n, label %other [i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d  i32 4, label %e]
a:
  ret i32 7
b:
  ret i32 %n
c:
  %traced = call i32 @traced(i32 NUMBER)
  %old = atomicrmw add ptr @count, i32 10 seq_cst
  %zero = atomicrmw add ptr @zeroed, i32 %old seq_cst
  ret i32 %traced
d:
  ret i32 9
e:
  ret i32 11
other:
  ret i32 0
}

define i32 @NAME() uwtable {
  %picked = call i32 @pick(i32 2)
  %address = call ptr @llvm.threadlocal.address.p0(ptr @own)
  %old = atomicrmw add ptr %address, i32 100 seq_cst
  %sum = add i32 %picked, %old
  ret i32 %sum
}

declare ptr @llvm.threadlocal.address.p0(ptr)
