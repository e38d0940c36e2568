/** How one library's code asks for a message. */
export interface Library {
  readonly name: string;
  /** The packages that its functions come from. */
  readonly packages: readonly string[];
  /** The functions that give a `t`. */
  readonly hooks: readonly string[];
  /** What a hook's first argument is: the name of a catalogue, the start of every key, or settings. */
  readonly argument: 'namespace' | 'prefix' | 'settings';
  /** The ways to call it without a hook. */
  readonly globals: readonly string[];
}

export const LIBRARIES: readonly Library[] = [
  {
    name: 'i18next',
    packages: ['i18next', 'react-i18next', 'next-i18next'],
    hooks: ['useTranslation'],
    argument: 'namespace',
    globals: ['i18next.t', 'i18n.t'],
  },
  {
    name: 'next-intl',
    packages: ['next-intl', 'use-intl'],
    hooks: ['useTranslations', 'getTranslations'],
    argument: 'prefix',
    globals: [],
  },
  {
    name: 'vue-i18n',
    packages: ['vue-i18n', '@nuxtjs/i18n'],
    hooks: ['useI18n'],
    argument: 'settings',
    globals: ['$t', '$tc', 'this.$t', 'i18n.global.t'],
  },
];
