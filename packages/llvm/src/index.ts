export { importLlvm } from "./module-reader.ts";
