/** Where RISC-V's instructions keep the bits of a distance or an offset. Each function gives those bits and no others. */

/** `count` bits of a value from bit `low`, moved to bit `to`. */
export function move(value: number, low: number, count: number, to: number): number {
  return ((value >> low) & ((1 << count) - 1)) << to;
}

/** The low part is signed, so the high part is rounded. */
export function high(value: number): number {
  return (value + 0x800) & ~0xfff;
}

export function low(value: number): number {
  return value << 20;
}

export function store(value: number): number {
  return move(value, 5, 7, 25) | move(value, 0, 5, 7);
}

export function branch(value: number): number {
  return move(value, 12, 1, 31) | move(value, 5, 6, 25) | move(value, 1, 4, 8) | move(value, 11, 1, 7);
}

export function jump(value: number): number {
  return move(value, 20, 1, 31) | move(value, 1, 10, 21) | move(value, 11, 1, 20) | move(value, 12, 8, 12);
}

export function shortBranch(value: number): number {
  return (
    move(value, 8, 1, 12) | move(value, 3, 2, 10) | move(value, 6, 2, 5) | move(value, 1, 2, 3) | move(value, 5, 1, 2)
  );
}

export function shortJump(value: number): number {
  const upper = move(value, 11, 1, 12) | move(value, 4, 1, 11) | move(value, 8, 2, 9) | move(value, 10, 1, 8);
  return upper | move(value, 6, 1, 7) | move(value, 7, 1, 6) | move(value, 1, 3, 3) | move(value, 5, 1, 2);
}
