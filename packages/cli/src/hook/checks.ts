// The part of the hooks that needs the whole engine, and is loaded only when there is code or a package to check.
export {
  checkFailedTests,
  checkWrittenCode,
  editsOnBranch,
  importsOfTests,
  mayBeAdmitted,
  vetInstall,
} from '@izri/engine/agent';
