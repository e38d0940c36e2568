export { runInit } from './commands/init.ts';
export { runReport } from './commands/report.ts';
export { runUpload } from './commands/upload.ts';
export { runVerify } from './commands/verify.ts';
