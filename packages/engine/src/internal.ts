// What izri's own surfaces share with the engine beyond the public API. It is not exported to users.
export { describeError } from './common/errors.ts';
export { nearest } from './common/nearest.ts';
export { LineMap } from './common/text.ts';
export { CONFIG_SCHEMA } from './config/schema.ts';
export { CATEGORY_NAMES, isCategory, pageOf } from './report/categories.ts';
export { printable } from './report/formats/printable.ts';
export { summarize } from './report/formats/summary.ts';
export { reachesSeverity } from './report/score.ts';
