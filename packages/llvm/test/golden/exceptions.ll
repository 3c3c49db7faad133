@int = external constant ptr
declare i32 @personality(...)
declare i32 @risky(i32)
declare i32 @llvm.eh.typeid.for.p0(ptr)

define i32 @catches(i32 %x) personality ptr @personality {
entry:
  %first = invoke i32 @risky(i32 %x) to label %again unwind label %pad
again:
  %second = invoke i32 @risky(i32 %first)
          to label %done unwind label %pad
done:
  ret i32 %second
pad:
  %step = phi i32 [ 1, %entry ], [ 2, %again ]
  %thrown = landingpad { ptr, i32 } cleanup catch ptr @int filter [1 x ptr] [ptr @int] catch ptr null
  %selector = extractvalue { ptr, i32 } %thrown, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @int)
  %matches = icmp eq i32 %selector, %wanted
  br i1 %matches, label %caught, label %onward
caught:
  ret i32 %step
onward:
  resume { ptr, i32 } %thrown
}

define tailcc i32 @hands_over(i32 %x) {
  %result = tail call tailcc i32 @hands_over(i32 %x)
  ret i32 %result
}

define i32 @marked(i32 %x) {
  %result = tail call i32 @risky(i32 %x)
  ret i32 %result
}
