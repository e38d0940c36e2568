#!/usr/bin/env node
// A script, not an ES module: Node's module loader would cost time, and start its threads before izri can size them.
require('../../../dist/launch.cjs');
