/** For the other rucc packages only: nothing here is promised to stay. */
export { checkFunctionType, signatureOf } from "./signature.ts";
