%struct.Big = type { [5 x i64] }

declare signext i8 @narrow(i1 zeroext, i7 signext)
declare void @copy(ptr dead_on_unwind writable sret(%struct.Big) align 8, ptr noundef byval(%struct.Big) align 16)
declare i32 @printf(ptr nocapture noundef readonly, ...)
declare i32 @setjmp(ptr) #0
declare i32 @vfork()

define internal fastcc void @calls(ptr %p, i7 signext %odd, ...) {
  %1 = call i8 @narrow(i1 true, i7 %odd)
  call void @copy(ptr sret(%struct.Big) %p, ptr byval(%struct.Big) align 16 %p)
  tail call i32 (ptr, ...) @printf(ptr nonnull dereferenceable(1) %p, double 1.5, i64 -1)
  %3 = call i32 @setjmp(ptr %p)
  %4 = call i32 @vfork() #0
  %5 = call i32 %p(i32 %2) nounwind returns_twice
  call void @llvm.va_start.p0(ptr %p)
  %6 = va_arg ptr %p, double
  %7 = call fast double @llvm.sin.f64(double %6)
    #dbg_value(double %7, !1, !DIExpression(DW_OP_plus_uconst, 8), !2)
  call void @llvm.dbg.value(metadata double %7, metadata !1, metadata !DIExpression())
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16) ]
  call void @llvm.va_end.p0(ptr %p)
  ret void
}

define { <2 x float>, i24 } @coerced(<2 x float> %pair, i24 %bytes) {
  %swapped = shufflevector <2 x float> %pair, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %first = insertvalue { <2 x float>, i24 } undef, <2 x float> %swapped, 0
  %both = insertvalue { <2 x float>, i24 } %first, i24 %bytes, 1
  ret { <2 x float>, i24 } %both
}

define <2 x i64> @whole(<2 x i64> %v) {
  %sum = add <2 x i64> %v, <i64 1, i64 2>
  ret <2 x i64> %sum
}

define i32 @hide(i32 %n, ptr %p) {
  call void asm sideeffect "", "~{memory}"(), !srcloc !1
  %same = call i32 asm "", "=*imr,=r,0,1,~{flags}"(ptr elementtype(i64) %p, i64 5, i32 %n)
  ret i32 %same
}

declare double @llvm.sin.f64(double)
declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)
declare void @llvm.assume(i1)
declare void @llvm.dbg.value(metadata, metadata, metadata)

attributes #0 = { nounwind returns_twice memory(read, argmem: none) "target-cpu"="x86-64" }
