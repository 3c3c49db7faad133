; What guides the optimiser, and what must be kept from it.
@filled = externally_initialized constant i32 0

declare void @use(ptr)
declare void @fail() cold
declare void @opaque() #1
declare i64 @llvm.expect.i64(i64, i64)
declare i64 @llvm.expect.with.probability.i64(i64, i64, double)
declare i1 @llvm.expect.i1(i1, i1)

define internal void @always() #0 {
  ret void
}

define void @hinted() inlinehint {
  ret void
}

define void @never() inlinehint #1 {
  ret void
}

; Calls go to a copy, and the address is still the import's.
define available_externally ptr @header() #0 {
  %self = call ptr @header()
  ret ptr @header
}

; Only $0 keeps its markers.
define void @scopes() {
  %whole = alloca i64
  %part = alloca i64
  %field = alloca [2 x i32]
  call void @llvm.lifetime.start.p0(i64 8, ptr %whole)
  call void @llvm.lifetime.start.p0(i64 8, ptr %part)
  call void @llvm.lifetime.start.p0(i64 -1, ptr %field)
  br label %next
next:
  %dynamic = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %dynamic)
  %second = getelementptr i32, ptr %field, i64 1
  call void @llvm.lifetime.end.p0(i64 4, ptr %second)
  call void @llvm.lifetime.end.p0(i64 4, ptr %part)
  call void @llvm.lifetime.end.p0(i64 -1, ptr %whole)
  ret void
}

; Neither slot keeps any.
define void @either(i1 %which) {
  %a = alloca i64
  %b = alloca i64
  call void @llvm.lifetime.start.p0(i64 8, ptr %a)
  call void @llvm.lifetime.end.p0(i64 8, ptr %a)
  %chosen = select i1 %which, ptr %a, ptr %b
  call void @llvm.lifetime.start.p0(i64 8, ptr %chosen)
  call void @use(ptr %chosen)
  ret void
}

define void @profiled(i1 %c, i32 %x) !prof !3 {
  br i1 %c, label %huge, label %done, !srcloc !3, !prof !0, !srcloc !3
huge:
  switch i32 %x, label %done [
    i32 1, label %inline
    i32 2, label %inline
    i32 3, label %done
  ], !prof !1
inline:
  br i1 %c, label %same, label %done, !prof !{!"branch_weights", i32 0, i32 7}
same:
  br i1 %c, label %other, label %other, !prof !0
other:
  br i1 %c, label %huge, label %done, !prof !2
done:
  ret void
}

define void @expected(i1 %c, i64 %x) {
  %wide = zext i1 %c to i64
  %unlikely = call i64 @llvm.expect.i64(i64 %wide, i64 0)
  %taken = icmp ne i64 %unlikely, 0
  br i1 %taken, label %done, label %negated
negated:
  %likely = call i64 @llvm.expect.i64(i64 %x, i64 1)
  %narrow = trunc i64 %likely to i32
  %true = icmp ne i32 %narrow, 0
  %false = xor i1 %true, true
  br i1 %false, label %done, label %cases
cases:
  %two = call i64 @llvm.expect.with.probability.i64(i64 %x, i64 2, double 8.000000e-01)
  switch i64 %two, label %done [
    i64 1, label %negated
    i64 2, label %direct
  ]
direct:
  %flag = call i1 @llvm.expect.i1(i1 %c, i1 true)
  br i1 %flag, label %unrelated, label %done
unrelated:
  %unused = call i64 @llvm.expect.i64(i64 %x, i64 1)
  br i1 %c, label %cases, label %done
done:
  ret void
}

define ptr @kept(ptr %device) {
  %key = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %key, ptr %device, i64 16, i1 true)
  call void @llvm.memset.p0.i64(ptr %key, i8 0, i64 16, i1 false)
  call void asm sideeffect "", "r,~{memory}"(ptr %key)
  %unknown = call ptr asm "", "=r,0"(ptr %device)
  ret ptr %unknown
}

attributes #0 = { alwaysinline nounwind }
attributes #1 = { cold noinline optnone }

!0 = !{!"branch_weights", !"expected", i32 2000, i32 1}
!1 = !{!"branch_weights", i32 1, i32 -1, i32 -2147483648, i32 40}
!2 = !{!"unknown"}
!3 = !{!"function_entry_count", i64 5}
