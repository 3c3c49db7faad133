import { fileURLToPath } from "node:url";
import { writeBridges } from "./dist/bridge/files.js";

writeBridges(fileURLToPath(new URL("dist", import.meta.url)));
