import type { Sides } from '../../analysis/changed-file.ts';
import { derived, sourcesWith } from '../../analysis/derived.ts';
import { packageFolderOf } from '../../analysis/package-sources.ts';
import { roleOf } from '../../analysis/file-roles.ts';
import { malformedFile } from '../../common/mishap.ts';
import { nearest } from '../../common/nearest.ts';
import { escapeRegExp, listOf, plural } from '../../common/text.ts';
import { didYouMean } from '../../findings/observation.ts';
import type { Check, Clues } from '../check.ts';
import type { FileContext } from '../file-context.ts';
import { type Answer, type Glance, glanceAt, isLiveSource, lookUpCheck } from '../look-up.ts';
import { type Catalogue, cataloguesIn } from './catalogues.ts';
import { cataloguesOf, holderOf, homeOf, keysIn, MOST_CATALOGUES_AT_A_GLANCE, type Sought } from './find-message.ts';
import { LIBRARIES, type Library } from './libraries.ts';
import { CALL_WITH_STRING, KEY_ATTRIBUTE, type MessageUse, messageUsesIn } from './message-uses.ts';

const HOOK_CALL =
  /(?:useTranslations?|getTranslations|useI18n)\((?<=(\{[^{}=]{1,100}\}|\[[^[\]=]{1,100}\]|[\w$]+)\s*=\s*(?:await\s+)?\w+\()([^)]*)/g;
/** Code that hands messages to the library, beside or in place of the catalogues. */
const SUPPLIES_MESSAGES =
  /\baddResource|\b(?:merge|set)LocaleMessage\(|\binitReactI18next\b|\bcreateI18n\(|\bdefineI18nConfig\(|\bgetRequestConfig\(|\bi18n(?:ext)?\s*\.(?:use|init)\(/;
const FETCHES_MESSAGES =
  /locize|tolgee|crowdin\/ota|phrase|loadPath:\s*['"`](https?:|\$\{|\/api)|\bfetch\(|\.from\(['"]|\bprisma\./i;

const CHOOSES_KEY = /\bt\([^()'"`,]{1,100}\?\s*['"`]/;

export const messageMissing: Check = lookUpCheck({
  name: 'message',
  reports: ['message_missing'],
  files: isLiveSource,
  atRisk: lostKeys,
  glance,
  judge: (file) => {
    const library = libraryOf(file);
    if (!library || /^(test|support)$/.test(roleOf(file.path, () => file.text))) return [];
    const uses = messageUsesIn(file, library).filter((use) => isKey(use) && (!use.isLoose || seemsWhole(file, use)));
    const fitsCatalogues = uses.some((use) => holderOf(file, use));
    return uses.map((use) => judgeUse(file, use, fitsCatalogues));
  },
});

function libraryOf({ analysis, path }: FileContext): Library | undefined {
  return libraryIn(analysis, packageFolderOf(analysis.project, path));
}

const libraryIn = derived(({ project }, folder) =>
  project.manifests
    .above(folder)
    .flatMap(({ dependencies }) => LIBRARIES.filter(({ packages }) => packages.some((name) => dependencies.has(name))))
    .at(0),
);

function glance(file: FileContext): Glance {
  const { text } = file;
  const library = libraryOf(file);
  if (!library || !/Translation|[iI]18n|\btc?\(/.test(text)) return 'nothing';
  if (/i18nKey=|keypath=/.test(text) && text.search(KEY_ATTRIBUTE) >= 0) return 'doubtful';
  if (CHOOSES_KEY.test(text)) return 'doubtful';
  const scopes = new Map<string, (string | undefined)[]>();
  for (const [, target = '', written = ''] of text.matchAll(HOOK_CALL)) {
    const variable =
      /\bt\s*:\s*([\w$]+)|^\[\s*([\w$]+)/.exec(target)?.slice(1).find(Boolean) ??
      (target.startsWith('{') ? 't' : target);
    // Nothing stands for arguments that only a parse can read.
    const [plain, only = '', named = ''] =
      /^\s*(?:['"]([^'"]*)['"]|\{[\w\s,:]*namespace:\s*['"]([^'"]*)['"][\w\s,]*\})?\s*$/.exec(written) ?? [];
    scopes.set(variable, [...(scopes.get(variable) ?? []), plain === undefined ? undefined : only + named]);
  }
  const calls = Array.from(text.matchAll(CALL_WITH_STRING)).filter(
    ([, name = '', , key = '']) => (scopes.has(name) || /^(\$tc|\$?t)$/.test(name)) && !key.includes('${'),
  );
  return glanceAt(calls, ({ 0: whole, 1: name = '', 3: written = '', index }) =>
    (scopes.get(name) ?? ['']).every((scope) => {
      if (scope === undefined) return false;
      if (library.argument !== 'namespace')
        return (
          !isKey({ key: written, prefix: scope }) ||
          holderOf(file, { key: written, prefix: scope && `${scope}.` }, true)
        );
      const rest = text.slice(index + whole.length, index + whole.length + 200);
      const [key = '', namespace = scope || undefined] = written.split(/:(.+)/, 2).reverse();
      const sought = { key, namespace, prefix: '' };
      return (
        !isKey(sought) || /^\s*,\s*['"`]/.test(rest) || (!/^[^)]*\bns\b/.test(rest) && holderOf(file, sought, true))
      );
    }),
  );
}

/** Where the key is the English text, a missing one still shows as it should. */
function isKey({ key, prefix }: Sought): boolean {
  return /^[\w-]+(\.[\w-]+)*$/.test(key) && (prefix !== '' || /^[a-z]|[._]/.test(key));
}

/** Whether a key starts at the top of a catalogue, and is not the end of a longer one. */
function seemsWhole(file: FileContext, use: MessageUse): boolean {
  const [first = '', second] = use.key.split('.');
  if (second === undefined || !holderOf(file, { ...use, key: first }, true)) return false;
  const endsKeyIn = ({ path }: Catalogue): boolean =>
    [...(keysIn(file.analysis, path) ?? [])].some((key) => key.endsWith(`.${use.key}`));
  return holderOf(file, use) !== undefined || !cataloguesOf(file, use).some(endsKeyIn);
}

function judgeUse(file: FileContext, use: MessageUse, fitsCatalogues: boolean): Answer {
  const { start, end, prefix } = use;
  const subject = prefix + use.key;
  const target = holderOf(file, use);
  if (target !== undefined) return { start, end, subject, target };
  const catalogues = cataloguesOf(file, use);
  const broken = catalogues.find(({ path }) => !keysIn(file.analysis, path));
  if (broken)
    return {
      start,
      subject,
      reason: `izri cannot parse ${broken.path}`,
      mishap: malformedFile(broken.path, 'cannot be parsed'),
    };
  const reason = whyKeyMayExist(file, use, catalogues, fitsCatalogues);
  if (reason) return { start, subject, reason };

  const main = catalogues.slice(0, MOST_CATALOGUES_AT_A_GLANCE);
  const group = subject.slice(0, subject.lastIndexOf('.') + 1);
  const keys = new Set(
    main
      .filter(({ names }, index) => index === 0 || names.length > 0)
      .flatMap(({ path }) => [...(keysIn(file.analysis, path) ?? [])]),
  );
  const siblings = [...keys]
    .filter((key) => key.startsWith(group) && !key.includes('.', group.length))
    .map((key) => key.slice(group.length));
  const sibling = nearest(subject.slice(group.length), siblings);
  const meant =
    sibling === undefined
      ? nearest(
          subject,
          [...keys].filter((key) => sharesAnEnd(key, subject)),
        )
      : group + sibling;
  const suggestion = meant?.startsWith(prefix) ? meant.slice(prefix.length) : undefined;
  const held = group && siblings.length > 0 ? `; under '${group.slice(0, -1)}' there is ${listOf(siblings, 8)}` : '';
  return {
    category: 'message_missing',
    subject,
    within: use.namespace,
    message: `No catalogue has the message '${use.namespace ? `${use.namespace}:` : ''}${subject}'.${didYouMean(suggestion)}`,
    evidence: {
      tool: 'message-catalogues',
      observed: `searched ${plural(catalogues.length, 'catalogue')}: ${listOf(
        catalogues.map(({ path }) => path),
        2,
      )}${held}`,
    },
    suggestion,
    start,
    end,
  };
}

/** One slip leaves a key's start or its end as it was. */
function sharesAnEnd(key: string, other: string): boolean {
  return key.startsWith(other.slice(0, 2)) || key.endsWith(other.slice(-2));
}

function whyKeyMayExist(
  file: FileContext,
  use: MessageUse,
  catalogues: readonly Catalogue[],
  fitsCatalogues: boolean,
): string | undefined {
  const { analysis, text } = file;
  const steps = (use.prefix + use.key).split('.');
  const [first] = catalogues;
  if (!first) return 'the repository has no catalogue that izri can read';
  if (/<i18n[\s>]/.test(text)) return 'the component has messages of its own';
  if (new RegExp(`\\b(has|te|exists)\\(\\s*['"\`]${escapeRegExp(use.key)}['"\`]`).test(text))
    return 'the code tests for it';
  const keys = [...(keysIn(analysis, first.path) ?? [])];
  if (
    steps.length === 1 &&
    !/_|[a-z][A-Z]/.test(use.key) &&
    keys.filter((key) => key.includes(' ')).length > keys.length / 10
  )
    return 'the keys are the English text';
  if (!fitsCatalogues && !(steps.length > 1 && holderOf(file, { ...use, prefix: '', key: steps[0] ?? '' })))
    return "none of the file's keys is in a catalogue, so its messages may come from elsewhere";
  const parts = catalogues.filter(({ names }) => names.length > 0);
  if (
    use.namespace === undefined &&
    steps.length > 1 &&
    !holderOf(file, { prefix: '', key: steps[0] ?? '' }) &&
    holderOf(file, { prefix: '', key: steps.slice(1).join('.') }, false, parts)
  )
    return 'a catalogue may be loaded under that name';

  const last = new RegExp(`(?<![\\w-])${escapeRegExp(steps.at(-1) ?? '')}(_\\w+)?['"]?\\s*:`);
  for (const path of sourcesWith(analysis, homeOf(file), SUPPLIES_MESSAGES).filter(
    (one) => roleOf(one, () => '') !== 'test' && !/(^|\/)(public|static|dist)\//.test(one),
  )) {
    const code = file.read(path) ?? '';
    if (FETCHES_MESSAGES.test(code)) return `${path} may fetch more messages`;
    if (last.test(code)) return `${path} may define it`;
    if (/fallbackNS/.test(code) && holderOf(file, { ...use, namespace: undefined }))
      return `${path} falls back to another namespace`;
  }
  return undefined;
}

/** The last step of each key that a change takes out of a catalogue. */
function lostKeys({ change, analysis, base }: Sides): Clues {
  const isEdited = (path: string): boolean => change.touched.get(path) === path || change.removed.has(path);
  const edited = cataloguesIn(change.removed.size > 0 ? change.baseTree() : analysis.project.tree).filter(({ path }) =>
    isEdited(path),
  );
  // A translation that loses a key changes nothing while the first language has it, so one file of each name is enough.
  const firsts = new Map(
    edited
      .toReversed()
      .map(({ path, names }) => [`${path.split(/\/(?:locales?|messages|i18n)\//, 1)[0] ?? ''} ${names.join()}`, path]),
  );
  const words = [...firsts.values()].flatMap((path) => {
    const kept = keysIn(analysis, path);
    return [...(keysIn(base(), path) ?? [])]
      .filter((key) => !kept?.has(key))
      .map((key) => key.slice(key.lastIndexOf('.') + 1));
  });
  return { words: new Set(words.filter(Boolean).flatMap((word) => [`${word}'`, `${word}"`, `${word}\``])) };
}
