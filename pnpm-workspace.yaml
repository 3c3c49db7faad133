packages:
  - packages/*
verifyDepsBeforeRun: install
updateNotifier: false
ignoredBuiltDependencies:
  - esbuild
