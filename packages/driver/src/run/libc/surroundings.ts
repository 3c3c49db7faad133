/** What a program's C library needs of the system. Every transfer is synchronous, as the interpreter is. */
export interface Surroundings {
  /** Each is `NAME=value`. */
  environment(): string[];
  /** A program's name without its folder. */
  shortName(name: string): string;
  isTerminal(descriptor: number): boolean;
  /** Each gives how many bytes were moved, or undefined after an error. */
  write(descriptor: number, bytes: Uint8Array): number | undefined;
  read(descriptor: number, bytes: Uint8Array): number | undefined;
}

/** Thrown through the interpreter when the program would have been ended by a signal. */
export class Killed extends Error {
  readonly signal: "SIGABRT" | "SIGPIPE";

  constructor(signal: "SIGABRT" | "SIGPIPE") {
    super(`the program ended by ${signal}`);
    this.signal = signal;
  }
}
