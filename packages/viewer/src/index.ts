export { viewAllocation } from "./view-allocation.ts";
