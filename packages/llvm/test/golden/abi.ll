target triple = "x86_64-w64-windows-gnu"

$shared = comdat any
$chosen = comdat any

@imported = external dllimport global i32
@exported = dso_local dllexport global i32 3
@definedElsewhere = external dllexport global i32
@chosen = weak_odr global i32 4, comdat
@helper = internal global i32 5, comdat($shared)

declare dllimport i32 @fromDll(i32)
declare x86_64_sysvcc signext i8 @unix(i32)

define linkonce_odr dllexport i32 @shared(ptr %f) comdat {
  %a = call x86_64_sysvcc i8 @unix(i32 1)
  %b = call win64cc i32 %f(i32 2)
  %c = call i32 @fromDll(i32 %b)
  ret i32 %c
}

define win64cc void @varargs(ptr %list) {
  %a = va_arg ptr %list, x86_fp80
  %b = va_arg ptr %list, i24
  %c = va_arg ptr %list, { float, i128 }
  ret void
}

define { <2 x float>, i24 } @tail(i32 %n) {
  %r = musttail call { <2 x float>, i24 } @tail(i32 %n), !dbg !0
  ret { <2 x float>, i24 } %r
}

define void @tailWithSret(ptr sret([4 x i64]) %result) {
  musttail call void @tailWithSret(ptr sret([4 x i64]) %result)
  ret void
}
