source_filename = "globals.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

$merged = comdat any

@0 = private unnamed_addr constant [5 x i8] c"a\22\\\FF\00", align 1
@zeros = dso_local global [1073741824 x i8] zeroinitializer, align 16
@record = internal global { i16, ptr, i24, i128 } { i16 -2, ptr getelementptr (i8, ptr @0, i64 3), i24 -1, i128 18446744073709551617 }
@floats = constant <{ float, float, double, x86_fp80, fp128 }> <{ float 1.5, float 0x7FF4000000000000, double -0.0, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }>
@relative = private constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@asInteger = hidden global i64 add (i64 ptrtoint (ptr @start to i64), i64 -8), section "table"
@tentative = common global i32 0, align 4
@merged = linkonce_odr protected global i8 1, comdat
@perThread = thread_local(initialexec) global i32 5
@optional = extern_weak global i32
@elsewhere = available_externally constant i32 3
@"\01exact name" = external global i8
@second = weak alias i16, getelementptr (i8, ptr @first, i64 2)
@first = alias i32, getelementptr (i8, ptr @record, i64 8)
@begin = alias void (), ptr @start
@llvm.used = appending global [1 x ptr] [ptr @record], section "llvm.metadata"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @start, ptr null }, { i32, ptr, ptr } { i32 101, ptr @inlined, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 0, ptr @start, ptr null }]

define weak void @start() local_unnamed_addr section ".text.start" align 32 !dbg !0 { ret void }

define available_externally void @inlined() {
  ret void
}

!0 = distinct !DISubprogram(name: "start")
