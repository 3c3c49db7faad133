export { runThroughServer, stopServers } from "@rucc/driver/internal";
