/**
 * Variadic definitions: the function saves the argument registers that no named parameter took.
 *
 * Under System V they go in a save area. A `va_list` has two offsets into that, one for each register class, and a
 * pointer to the next argument on the stack. Under Win64 they go in the home area, just below the rest of the
 * arguments, and a `va_list` is one pointer.
 */

export enum VaList {
  IntOffset = 0,
  FloatOffset = 4,
  StackArea = 8,
  SaveArea = 16,
}

export enum SaveArea {
  IntStride = 8,
  FloatStart = 48,
  FloatStride = 16,
  Size = 176,
}
