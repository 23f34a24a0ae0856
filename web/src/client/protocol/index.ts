export type * from "./RequestGroup.ts";
export type * from "./RequestHistory.ts";
export type * from "./ResponseBin.ts";
export type * from "./SlowRequest.ts";
