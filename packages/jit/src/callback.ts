import { describe } from "@rucc/base/internal";
import { type FunctionType, type ParamType, type ResultType } from "@rucc/builder";
import { checkFunctionType, signatureOf } from "@rucc/builder/internal";
import { shapeOf } from "@rucc/module/internal";
import { refusalFor, refuseSurplus } from "./arguments.ts";
import { Callback, type Handler } from "./types.ts";

/** Gives a function a type, so that it can be passed for a `ptr`. A builder's `FunctionRef` serves as a type. */
export function callback<const P extends readonly ParamType[], const R extends ResultType>(
  type: FunctionType<P, R>,
  handler: NoInfer<Handler<P, R>>,
  ...surplus: []
): Callback {
  refuseSurplus("callback", 2, surplus);
  if (!Array.isArray((type as Partial<FunctionType> | null | undefined)?.params))
    throw new TypeError(`a callback's type must be { params, result }, not ${describe(type)}`);
  checkFunctionType("a callback's type", type);
  if (typeof handler !== "function") throw new TypeError(`a callback needs a function, not ${describe(handler)}`);
  return new Callback(shapeOf(signatureOf(type), type, true, refusalFor("a callback")), handler as Handler);
}
