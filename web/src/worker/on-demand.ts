import type { ProxyMarked } from "comlink";

export type Deferred<Service> = ProxyMarked & {
  [Name in keyof Service]: Service[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Result>
    : never;
};

/** A service whose code is fetched on the first call of any of its methods. */
export function onDemand<Service extends object>(load: () => Promise<Service>): Deferred<Service> {
  let loading: Promise<Service> | undefined;
  const method = (_: unknown, name: PropertyKey) => {
    return async (...args: unknown[]): Promise<unknown> => {
      const service = await (loading ??= load());
      return Reflect.apply(Reflect.get(service, name) as () => unknown, service, args);
    };
  };
  return new Proxy({}, { get: method }) as Deferred<Service>;
}
