export enum Protection {
  Writable,
  ReadOnly,
  Executable,
}
