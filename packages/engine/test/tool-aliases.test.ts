import { test } from 'vitest';
import { expectMarked, type Project } from './project.ts';

const app = {
  'src/ui/dial.js': 'export const dial = 1;',
  'src/app.js': `import { dial } from 'ui/dial';\nimport 'ui/gone'; // ! import_unresolved\nimport 'undeclared'; // ! dependency_undeclared`,
};

test.for<[string, string | object]>([
  ['vite.config.ts', `export default { resolve: { alias: [{ find: 'ui', replacement: '/src/ui' }] } };`],
  [
    'vite.config.ts',
    `export default { resolve: { alias: [{ find: /^ui\\/(.*)/, replacement: \`\${import.meta.dirname}/src/ui/$1\` }] } };`,
  ],
  [
    'vite.config.ts',
    `const at = (dir: string) => resolve(__dirname, 'src', dir); const alias = { ui: at('ui') }; export default () => ({ resolve: { alias } });`,
  ],
  [
    'vite.config.mjs',
    `const __dirname = dirname(fileURLToPath(import.meta.url)); export default { resolve: { alias: { 'ui/': __dirname + '/src/ui/' } } };`,
  ],
  ['vitest.config.ts', `export default { test: { alias: { ui: new URL('./src/ui/', import.meta.url).pathname } } };`],
  ['config/webpack.base.js', `module.exports = { resolve: { alias: { ui: path.resolve(__dirname, '../src/ui') } } };`],
  ['webpack.config.js', `module.exports = { resolve: { modules: [path.resolve('src'), 'node_modules'] } };`],
  [
    'next.config.js',
    `module.exports = { webpack(config) { config.resolve.alias['ui'] = path.join(process.cwd(), 'src/ui'); } };`,
  ],
  ['next.config.js', `module.exports = { webpack(c) { c.resolve.alias = { ...c.resolve.alias, ui: './src/ui' }; } };`],
  [
    'vue.config.js',
    `function at(dir) { return path.join(__dirname, dir); } module.exports = { chainWebpack: (c) => c.resolve.alias.set('x', 'y').set('ui', at('src/ui')) };`,
  ],
  ['rollup.config.js', `export default { plugins: [alias({ entries: { ui: './src/ui' } })] };`],
  [
    '.storybook/main.js',
    `module.exports = { viteFinal: () => ({ resolve: { alias: { ui: path.resolve(__dirname, '../src/ui') } } }) };`,
  ],
  ['.babelrc', `{ /* comment */ "plugins": [["module-resolver", { "alias": { "^ui/(.+)": "./src/ui/\\\\1" } }]], }`],
  ['jest.config.json', { rootDir: 'src', moduleNameMapper: { '^ui/(.*)$': ['<rootDir>/none/$1', '<rootDir>/ui/$1'] } }],
  ['jest.config.js', `module.exports = { moduleDirectories: ['node_modules', 'src'] };`],
  ['package.json', { jest: { moduleNameMapper: { '^ui/(.*)$': '<rootDir>/src/ui/$1' } } }],
  ['package.json', { _moduleAliases: { ui: 'src/ui' } }],
])('an alias in %s: %j', ([file, text]) => {
  expectMarked({ ...app, [file]: text });
});

test.for<[string, Project]>([
  [
    'aliases in a module that the config imports',
    {
      ...app,
      'vite.config.js': `import { resolve } from './tools/shared.js'; export default { resolve };`,
      'tools/shared.js': `export const resolve = { alias: { ui: path.join(__dirname, '../src/ui') } };`,
    },
  ],
  [
    'one unreadable target leaves the other aliases judged',
    {
      'vite.config.js': `export default { resolve: { alias: { theme: pick(), '@': '/src' } } };`,
      'src/app.js': `import 'theme/dark'; // ?\nimport '@/gone'; // ! import_unresolved`,
    },
  ],
  [
    'externals, remotes and inline plugins',
    {
      'vite.config.js': `export default {
      optimizeDeps: { include: ['real-package'] },
      build: { rollupOptions: { external: ['host-sdk'] } },
      plugins: [{ resolveId: (id) => id === 'build-info' }, federation({ remotes: { shop: 'https://shop.example/entry.js' } })] };`,
      'app.js': `import 'host-sdk'; // ?\nimport 'build-info'; // ?\nimport 'shop/Cart'; // ?\nimport 'real-package'; // ! dependency_undeclared`,
    },
  ],
  [
    "another package's preset may add aliases",
    {
      'package.json': { devDependencies: { '@acme/vite-config': '1' } },
      'vite.config.js': `import preset from '@acme/vite-config'; export default preset;`,
      'app.js': `import '@components/x'; // ?\nimport '@acme/other'; // ! dependency_undeclared`,
    },
  ],
  [
    'a Jest stub for a kind of file makes none exist',
    {
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./*'] } } },
      'jest.config.js': `module.exports = { moduleNameMapper: { '\\\\.css$': '<rootDir>/stub.js' } };`,
      'stub.js': `import '@/gone.css'; // ! import_unresolved`,
    },
  ],
  [
    'constants that refer to each other end in doubt',
    {
      'vite.config.js': `const a = b, b = a; const f = () => f(); export default { resolve: { alias: { x: a, y: f() } } };`,
      'app.js': `import 'x'; // ?\nimport 'y'; // ?`,
    },
  ],
])('%s', ([, files]) => {
  expectMarked(files);
});
