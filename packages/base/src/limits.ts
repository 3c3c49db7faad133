/** The limits that every reader shares. docs/limits.md states these and the rest. */

/** Positions are 32-bit integers. */
export const MAX_SOURCE_SIZE = 2 ** 30;

/** Of values and instructions together. A function is held whole, so this bounds the memory that one takes. */
export const MAX_FUNCTION_SIZE = 2_000_000;
export const FUNCTION_TOO_LARGE = "a function can have at most 2,000,000 values and instructions; split this one";
