/** For the other rucc packages only: nothing here is promised to stay. */
export { ALLOCATORS } from "./allocators.ts";
export { THROW } from "./expand/exceptions.ts";
export { defaultAllocator } from "./allocators.ts";
