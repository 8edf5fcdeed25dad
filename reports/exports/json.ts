import { inertJson } from "../inert.js";

export const toJson = (data: unknown): string => `${inertJson(data)}\n`;
