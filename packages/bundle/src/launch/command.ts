/** The compiler behind the command and the server. */
export { main } from "@rucc/driver";
export { delegatedIo, execute, reportingBugs } from "@rucc/driver/internal";
