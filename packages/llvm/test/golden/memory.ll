%struct.Item = type { i8, [3 x i32], %struct.Packed }
%struct.Packed = type <{ i8, i64 }>

@items = external global [8 x %struct.Item]

define ptr @addresses(ptr %base, i32 %row, i64 %column) {
  %cell = getelementptr inbounds %struct.Item, ptr %base, i32 %row, i32 1, i64 %column
  store ptr %cell, ptr getelementptr inbounds ([8 x %struct.Item], ptr @items, i64 0, i64 2, i32 2, i32 1), align 1
  %far = getelementptr i64, ptr @items, i64 999999999
  store volatile ptr %far, ptr %cell, align 8, !tbaa !0
  %before = getelementptr %struct.Item, ptr %cell, i64 -1, i32 2
  ret ptr %before
}

define void @frames(i32 %count) {
  %fixed = alloca %struct.Item, align 16
  %several = alloca i16, i32 5
  %saved = call ptr @llvm.stacksave.p0()
  %variable = alloca i64, i32 %count, align 8
  call void @llvm.lifetime.start.p0(i64 28, ptr nonnull %fixed)
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %variable, ptr %several, i32 %count, i1 false)
  call void @llvm.stackrestore.p0(ptr %saved)
  br label %later
later:
  %again = alloca i32
  ret void
}

define void @exactBytes(ptr %from, ptr %to) {
  %odd = load i56, ptr %from
  store i56 %odd, ptr %to
  %pair = load { i8, double }, ptr %from
  %changed = insertvalue { i8, double } %pair, i8 7, 0
  store { i8, double } %changed, ptr %to
  ret void
}

define float @atomics(ptr %p, float %step) {
  %seen = load atomic float, ptr %p acquire, align 4
  store atomic volatile i8 1, ptr %p unordered, align 1
  %low = atomicrmw umin ptr %p, i32 5 monotonic
  %outcome = cmpxchg weak ptr %p, i32 %low, i32 0 release acquire, align 4
  fence syncscope("singlethread") seq_cst
  fence acq_rel
  %old = atomicrmw fadd ptr %p, float %step seq_cst, align 4
  br label %out
out:
  %result = phi float [ %old, %0 ]
  ret float %result
}

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1 immarg)

!0 = !{!"a } in a string"}
