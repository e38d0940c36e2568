#!/usr/bin/env node
// A script, not an ES module: Node's module loader would cost time.
require('../../../dist/launch.cjs');
