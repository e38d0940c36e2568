/** What a framework, host or code generator adds to the projects that declare it. */
export interface Framework {
  readonly name: string;
  /** A package.json at or above a file must declare one of these. `*` is a wildcard, here and in the lists below. */
  readonly packages: readonly string[];
  /** Or one of these files must lie beside that package.json. */
  readonly marker?: readonly string[];
  /** Modules that need no file and no declaration. */
  readonly modules?: readonly string[];
  /** The packages that bring a module of another name, which stands for the `*`. One must be declared. */
  readonly shims?: readonly string[];
  /** The packages that it makes importable once anything installs them. */
  readonly merges?: RegExp;
  /** Built-in aliases, each with its possible folders relative to that package.json. With none, the project chooses. */
  readonly aliases?: Readonly<Record<string, readonly string[]>>;
  /** Where the project says which folder it chooses. */
  readonly aliasFolder?: { readonly file: string; readonly setting: RegExp };
  /** Folders in which a bare name may start. */
  readonly roots?: readonly string[];
  /** Folders whose package.json declares packages for the whole project. */
  readonly declaresAlsoIn?: readonly string[];
  /** The name of its config file. */
  readonly config?: RegExp;
  /** Text in that config that may point those aliases somewhere else. */
  readonly aliasesMovedBy?: RegExp;
  /** Folders that its build merges into one, so that a relative import may cross from one to another. */
  readonly rootDirs?: readonly string[];
  /** Paths that a build step writes. */
  readonly generates?: RegExp;
  /** A generated path with this text in it exists only if a file has the same path without the text. */
  readonly generatesBeside?: RegExp;
  /** Environment variables that it sets. */
  readonly env?: readonly string[];
  /** Suffixes that may stand between a module's name and its extension. */
  readonly suffixes?: readonly string[];
  /** Extensions of the files that it makes modules of. */
  readonly extensions?: readonly string[];
  /** Whether it lets the project's code be imported under the project's own name. */
  readonly servesOwnName?: boolean;
  /** Files whose exports it rewrites. */
  readonly rewrites?: RegExp;
}

const GENERATED = /(^|[/._-])(generated|__generated__|gen)([/._-]|$)/;

const EMBER_PACKAGES =
  '-internals application array canary-features component controller debug deprecated-features destroyable engine enumerable error helper instrumentation map modifier object owner polyfills reactive renderer routing runloop service string template template-compilation template-compiler template-factory test test-helpers test-waiters utils version';
const GLIMMER_PACKAGES = 'component destroyable env manager owner reference runtime syntax tracking util validator';

export const FRAMEWORKS: readonly Framework[] = [
  // Application frameworks
  {
    name: 'Next.js',
    packages: ['next'],
    modules: ['server-only', 'client-only', 'styled-jsx', 'styled-jsx/*', '@next/env', 'private-next-*'],
    generates: /(^|\/)\.next\//,
    env: ['NEXT_RUNTIME', 'NEXT_PHASE', 'NEXT_DEPLOYMENT_ID', 'NEXT_TELEMETRY_*', '__NEXT_*', 'TURBOPACK'],
  },
  {
    name: 'SvelteKit',
    packages: ['@sveltejs/kit'],
    modules: ['$app/*', '$env/*', '$service-worker'],
    aliases: { $lib: ['src/lib'] },
    config: /^(svelte|vite)\.config\./,
    aliasesMovedBy: /\bfiles\s*:/,
    generates: /(^|\/)(\$types(\.js|\.d\.ts)?$|\.svelte-kit\/)/,
  },
  {
    name: 'Nuxt',
    packages: ['nuxt', 'nuxt-nightly', 'nuxt3', '@nuxt/kit', '@nuxt/module-builder'],
    marker: ['nuxt.config.ts', 'nuxt.config.js'],
    modules: [
      '#*',
      'vue',
      'vue/*',
      'vue-router',
      'vuex',
      'vue-meta',
      'h3',
      'ofetch',
      'nitropack',
      'nitropack/*',
      '@nuxt/kit',
      '@nuxt/schema',
      '@unhead/vue',
    ],
    aliases: {
      '~': ['app', '.', 'src'],
      '@': ['app', '.', 'src'],
      '~~': ['.'],
      '@@': ['.'],
      '#shared': ['shared'],
      '#server': ['server'],
      assets: ['app/assets', 'assets'],
    },
    config: /^nuxt\.config\./,
    aliasesMovedBy: /\b(srcDir|rootDir)\s*:/,
    generates: /(^|\/)\.nuxt\//,
  },
  {
    name: 'Nitro',
    packages: ['nitropack', 'nitro'],
    modules: ['#*', 'h3'],
    generates: /(^|\/)\.nitro\//,
    env: ['NITRO_*'],
  },
  { name: 'Astro', packages: ['astro'], generates: /(^|\/)\.astro\//, env: ['SITE', 'ASSETS_PREFIX'] },
  {
    name: 'Docusaurus',
    packages: ['@docusaurus/core', '@docusaurus/module-type-aliases'],
    modules: ['@docusaurus/*', '@theme/*', '@theme-original/*', '@theme-init/*', '@generated/*'],
    aliases: { '@site': ['.'] },
  },
  {
    name: 'VitePress',
    packages: ['vitepress'],
    modules: ['vue', '@theme/*', '@siteData'],
    rewrites: /\.data\.m?[jt]s$/,
  },
  {
    name: 'VuePress',
    packages: ['vuepress'],
    modules: ['vue', '@vuepress/*', '@theme/*', '@temp/*', '@internal/*', '@source/*'],
  },
  {
    name: 'Rspress',
    packages: ['rspress', '@rspress/core'],
    modules: ['@theme', '@theme/*', '@theme-original', '@theme-assets/*', '@rspress/*'],
  },
  { name: 'Gatsby', packages: ['gatsby'], modules: ['@reach/router'], env: ['GATSBY_CLOUD', 'BUILD_STAGE'] },
  // Nothing else names a folder `+types`, so it counts in a package that borrows the router from a sibling.
  {
    name: 'React Router',
    packages: ['*'],
    generates: /(^|\/)(\+types(\/|$)|\.react-router\/)/,
    generatesBeside: /(?<=^|\/)(\.react-router\/types\/|\+types\/)/g,
  },
  {
    name: 'TanStack Router',
    packages: ['@tanstack/*-router', '@tanstack/*-start', '@tanstack/router-*'],
    generates: /routeTree\.gen(\.[jt]s)?$/,
    env: ['TSS_*'],
  },
  { name: 'Qwik', packages: ['@builder.io/qwik', '@qwik.dev/core'], modules: ['@qwik-*'] },
  { name: 'Vue CLI', packages: ['@vue/cli-service'], aliases: { '@': ['src'] }, env: ['BASE_URL', 'VUE_CLI_*'] },
  { name: 'Create React App', packages: ['react-scripts'], env: ['PUBLIC_URL'] },
  { name: 'Umi', packages: ['umi', '@umijs/max'], modules: ['umi', '@@/*'], aliases: { '@': ['src', '.'] } },
  {
    name: 'Quasar',
    packages: ['@quasar/app*'],
    modules: ['#q-app*', 'app/*', 'boot/*', 'stores/*'],
    aliases: {
      src: ['src'],
      components: ['src/components'],
      layouts: ['src/layouts'],
      pages: ['src/pages'],
      assets: ['src/assets'],
    },
    env: ['CLIENT', 'SERVER', 'DEV', 'PROD', 'MODE', 'VUE_ROUTER_*'],
  },
  {
    name: 'Ember',
    packages: ['ember-source', 'ember-cli'],
    modules: [
      'ember',
      ...EMBER_PACKAGES.split(' ').flatMap((name) => [`@ember/${name}`, `@ember/${name}/*`]),
      ...GLIMMER_PACKAGES.split(' ').flatMap((name) => [`@glimmer/${name}`, `@glimmer/${name}/*`]),
      '@ember-data/*',
      'rsvp',
      'require',
      'htmlbars-inline-precompile',
      'fetch',
      'qunit',
      '@embroider/macros',
      '@ember-decorators/*',
    ],
    shims: ['ember-*', 'ember-cli-*', 'ember-cli-*-shim', 'ember-*-shim', '@ember/*'],
    merges: /^@?(ember|glimmer)[-/]/,
    extensions: ['.hbs'],
    rootDirs: ['.', 'app', 'tests/dummy/app'],
    generates: /(^|\/)app\/config\/environment(\.js)?$/,
  },
  {
    name: 'Redwood',
    packages: ['@redwoodjs/*', '@cedarjs/*'],
    modules: ['types/*', '$api/*', '@prisma/client'],
    aliases: { src: ['src'] },
  },
  {
    name: 'Meteor',
    packages: ['meteor-node-stubs', '@types/meteor'],
    marker: ['.meteor/release'],
    modules: ['meteor/*'],
    aliases: { '/': ['.'] },
    env: ['METEOR_*', 'ROOT_URL', 'MONGO_URL', 'MONGO_OPLOG_URL', 'MAIL_URL'],
  },
  {
    name: 'WXT',
    packages: ['wxt'],
    modules: ['#imports', '#i18n'],
    aliases: { '~': ['.', 'src'], '@': ['.', 'src'], '~~': ['.'], '@@': ['.'] },
    config: /^wxt\.config\./,
    aliasesMovedBy: /\bsrcDir\s*:/,
    env: ['BROWSER', 'CHROME', 'FIREFOX', 'SAFARI', 'EDGE', 'MANIFEST_VERSION', 'COMMAND', 'ENTRYPOINT'],
  },
  { name: 'Parcel', packages: ['parcel', 'parcel-bundler'], aliases: { '~': ['.', 'src'] } },
  {
    name: 'WordPress',
    packages: ['@wordpress/scripts'],
    modules: ['@wordpress/*', 'react', 'react-dom', 'react-dom/*', 'lodash', 'jquery', 'moment'],
  },
  {
    name: 'React Native',
    packages: ['react-native', 'react-native-*', 'expo'],
    servesOwnName: true,
    suffixes: ['.native', '.ios', '.android', '.web', '.windows', '.macos', '.tv'],
  },
  { name: 'NativeScript', packages: ['@nativescript/core'], suffixes: ['.ios', '.android'] },
  {
    name: 'Expo',
    packages: ['expo'],
    modules: [
      'expo-modules-core',
      '@expo/vector-icons',
      '@expo/vector-icons/*',
      '@expo/config-plugins',
      '@expo/metro-config',
    ],
    env: ['EXPO_OS', 'EXPO_BASE_URL', 'EAS_BUILD*'],
  },

  // Hosts
  {
    name: 'VS Code',
    packages: ['@types/vscode', '@vscode/vsce', 'vscode-languageclient', 'engines:vscode'],
    modules: ['vscode'],
    env: ['VSCODE_*'],
  },
  {
    name: 'Electron',
    packages: ['electron', 'electron-*', '@electron-forge/*'],
    modules: ['electron', 'electron/*', 'original-fs'],
    declaresAlsoIn: ['app', 'release/app'],
    env: ['ELECTRON_*', 'VITE_DEV_SERVER_URL', 'PORTABLE_EXECUTABLE_*', 'APPIMAGE'],
  },
  { name: 'Atom', packages: ['engines:atom', '@types/atom'], modules: ['atom', 'electron'] },
  {
    name: 'Salesforce',
    packages: ['@salesforce/sfdx-lwc-jest'],
    marker: ['sfdx-project.json'],
    modules: ['lwc', 'c/*', 'lightning/*', '@salesforce/*', 'experience/*', 'commerce/*', 'wave/*', '@lwc/*'],
  },
  {
    name: 'Discourse',
    packages: ['@discourse/*', 'eslint-config-discourse'],
    marker: ['plugin.rb'],
    modules: [
      'discourse*',
      'admin/*',
      'select-kit/*',
      'float-kit/*',
      'truth-helpers*',
      'I18n',
      'jquery',
      'qunit',
      'rsvp',
      '@ember/*',
      '@glimmer/*',
      '@ember-compat/*',
      'ember-modifier',
    ],
  },
  { name: 'Tauri', packages: ['@tauri-apps/*'], env: ['TAURI_*'] },
  { name: 'Cloudflare Workers', packages: ['wrangler'], modules: ['__STATIC_CONTENT_MANIFEST'] },
  { name: 'GitHub Actions', packages: ['@actions/core'], env: ['INPUT_*', 'STATE_*'] },

  // Test runners
  { name: 'Jest', packages: ['jest', 'react-scripts', 'jest-expo'], modules: ['@jest/globals'] },
  {
    name: 'Playwright',
    packages: ['@playwright/*', 'playwright', 'playwright-*'],
    env: ['PLAYWRIGHT_*', 'PW_*', 'PWDEBUG', 'TEST_WORKER_INDEX', 'TEST_PARALLEL_INDEX'],
  },
  { name: 'Vitest', packages: ['vitest'], env: ['TEST', 'MODE'] },
  { name: 'Storybook', packages: ['storybook', '@storybook/*'], env: ['STORYBOOK'] },

  // Bundler plugins
  { name: 'unplugin-icons', packages: ['unplugin-icons'], modules: ['~icons/*'] },
  { name: 'unplugin-fonts', packages: ['unplugin-fonts'], modules: ['unfonts.css'] },
  { name: 'UnoCSS', packages: ['unocss', '@unocss/*'], modules: ['uno.css'] },
  { name: 'Windi CSS', packages: ['*windicss*'], modules: ['windi.css', 'windi-*.css'] },
  { name: 'vite-plugin-pages', packages: ['vite-plugin-pages'], modules: ['~pages', '~react-pages', '~solid-pages'] },
  {
    name: 'vite-plugin-ruby',
    packages: ['vite-plugin-ruby', 'vite-plugin-rails'],
    aliases: { '~': [], '@': [] },
    aliasFolder: { file: 'config/vite.json', setting: /"sourceCodeDir"\s*:\s*"([^"]+)/ },
  },
  {
    name: 'Shakapacker',
    packages: ['shakapacker', '@rails/webpacker'],
    roots: ['app/javascript', 'app/packs', 'app/webpack', 'app/assets'],
  },
  { name: 'laravel-vite-plugin', packages: ['laravel-vite-plugin'], aliases: { '@': ['resources/js'] } },
  { name: 'vue-i18n', packages: ['@intlify/unplugin-vue-i18n'], modules: ['@intlify/unplugin-vue-i18n/*'] },
  { name: 'react-native-dotenv', packages: ['react-native-dotenv'], modules: ['@env'] },

  // Code generators
  { name: 'Paraglide', packages: ['@inlang/paraglide-*'], generates: /(^|\/)paraglide\// },
  {
    name: 'Prisma',
    packages: ['prisma', '@prisma/client'],
    modules: ['.prisma/*'],
    generates: /(^|\/)(generated|\.prisma|prisma\/(client|zod))(\/|$)/,
  },
  {
    name: 'GraphQL Code Generator',
    packages: ['@graphql-codegen/*'],
    generates: new RegExp(`${GENERATED.source}|(^|/)gql(/|$)`),
  },
  {
    name: 'an API client generator',
    packages: [
      'relay-compiler',
      'orval',
      'openapi-typescript*',
      '@hey-api/openapi-ts',
      '@openapitools/*',
      '@kubb/*',
      '@bufbuild/buf',
      'ts-proto',
      'tsoa',
      'kysely-codegen',
      'tinacms',
    ],
    generates: GENERATED,
  },
  { name: 'Convex', packages: ['convex'], generates: /(^|\/)_generated\// },
  { name: 'Panda CSS', packages: ['@pandacss/dev'], modules: ['styled-system/*'], generates: /(^|\/)styled-system\// },
  {
    name: 'Contentlayer',
    packages: ['contentlayer', 'contentlayer2'],
    modules: ['contentlayer/generated'],
    generates: /(^|\/)\.contentlayer\//,
  },
  {
    name: 'Content Collections',
    packages: ['@content-collections/*'],
    modules: ['content-collections'],
    generates: /(^|\/)\.content-collections\//,
  },
  { name: 'Fumadocs', packages: ['fumadocs-mdx'], generates: /(^|\/)\.source(\/|$)/ },
  { name: 'Velite', packages: ['velite'], generates: /(^|\/)\.velite(\/|$)/ },
  { name: 'Payload', packages: ['payload'], generates: /(payload-types|importMap)(\.[jt]s)?$/ },
  {
    name: 'Amplify',
    packages: ['aws-amplify', '@aws-amplify/*'],
    modules: ['$amplify/*'],
    generates: /(aws-exports(\.js)?|amplify_outputs\.json|amplifyconfiguration\.json)$/,
  },
  { name: 'SST', packages: ['sst'], generates: /(^|\/)\.sst\//, env: ['SST_*'] },
  { name: 'Lingui', packages: ['@lingui/cli'], generates: /(^|\/)locales?\/.*messages(\.m?[jt]s)?$/ },
  {
    name: 'TypeChain',
    packages: ['typechain', '@typechain/*', 'hardhat'],
    generates: /(^|\/)(typechain(-types)?|artifacts)(\/|$)/,
  },
  { name: 'ReScript', packages: ['rescript', 'bs-platform'], generates: /\.(bs|res|gen)(\.[cm]?js|\.tsx?)?$/ },
  {
    name: 'a native build',
    packages: ['node-gyp*', 'node-addon-api', 'nan', '@napi-rs/cli', 'cmake-js'],
    generates: /\.node$|(^|\/)build\/(Release|Debug)\//,
  },
];

/** Runtimes that supply their own module wherever they are installed, so that no package.json need mention them. */
export const RUNTIME_MODULES = ['bun', 'k6', 'k6/*', 'pnpapi', 'testcafe'];

/** Programs that load their plugins from a folder of the project, and bring the packages that those are written against. */
export const PLUGIN_HOSTS = [
  { name: 'OpenCode', folder: '.opencode', modules: ['@opencode-ai/*'] },
  { name: 'pi', folder: '.pi', modules: ['@*/pi-*', 'typebox', '@sinclair/typebox'] },
];
