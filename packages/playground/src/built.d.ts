/** What tools/playground.js fills in. */
declare const WORKER_SCRIPT: string;
declare const EXAMPLES: readonly {
  readonly title: string;
  readonly file: string;
  readonly text: string;
  readonly level: string;
}[];
