/** A thread that tries one range of mutants. */
import { parentPort, workerData } from "node:worker_threads";
import { tryMutants } from "./trial.ts";

parentPort?.postMessage(tryMutants(...(workerData as Parameters<typeof tryMutants>)));
