declare const brand: unique symbol;

/** An index into one kind of table. The brand keeps the kinds apart at no run-time cost. */
export type Id<Kind extends string> = number & { readonly [brand]: Kind };

/** Lets the caller of a printer wrap the name of each value, which is known by its id. */
export type Mark = (id: number, name: string) => string;
