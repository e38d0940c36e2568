import { type Content, Markup, markup } from './markup.ts';

/** The page has no script, and loads nothing. */
export const PAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'";

const STYLE = `
:root { color-scheme: light dark; --text: #1c2128; --soft: #565f6b; --page: #fff; --panel: #f5f7f9; --rule: #d3d9e0; --link: #0a58ca;
  --good: #14692e; --good-back: #e2f6e7; --bad: #b01c28; --bad-back: #fdeaea; --doubt: #754c00; --doubt-back: #fff1c7; }
@media (prefers-color-scheme: dark) { :root { --text: #e4e9ef; --soft: #a0aab6; --page: #11151a; --panel: #1a2028; --rule: #363f4a; --link: #7db4ff;
  --good: #6fd88b; --good-back: #15291c; --bad: #ff9a9a; --bad-back: #341a1d; --doubt: #f0c65a; --doubt-back: #3a2e0e; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1rem 1.25rem 4rem; max-width: 68rem; font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page); overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; margin: 1rem 0 .25rem; } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem; } h3 { font-size: 1rem; margin: 0; } p { margin: .3rem 0; }
a { color: var(--link); } :focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
code, .diff { font: 13px/1.5 ui-monospace, monospace; } .soft { color: var(--soft); }
nav, form { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; } nav form { margin-left: auto; }
.skip:not(:focus) { position: absolute; left: -100vw; }
input, select, button { font: inherit; padding: .25rem .6rem; } button, summary { cursor: pointer; }
.cards { display: grid; grid-template-columns: repeat(auto-fit, minmax(16rem, 1fr)); gap: .75rem; margin: 1rem 0; }
.card { background: var(--panel); border: 1px solid var(--rule); border-radius: 6px; padding: .7rem .9rem; }
.card h2 { margin: 0; font-size: 1rem; } .score { float: right; font-size: 1.4rem; line-height: 1.1; font-weight: 600; }
ul.plain { list-style: none; margin: 0; padding: 0; display: grid; gap: .5rem; }
.badge { display: inline-block; padding: 0 .55em; border: 1px solid; border-radius: 1em; font-size: .85em; font-weight: 600; white-space: nowrap; color: var(--soft); }
.good { color: var(--good); background: var(--good-back); } .bad { color: var(--bad); background: var(--bad-back); } .doubt { color: var(--doubt); background: var(--doubt-back); }
.scroll { overflow-x: auto; } table { border-collapse: collapse; width: 100%; }
.list th, .list td { text-align: left; vertical-align: top; padding: .35rem .9rem .35rem 0; border-bottom: 1px solid var(--rule); overflow-wrap: break-word; }
details { border: 1px solid var(--rule); border-radius: 6px; margin: .5rem 0; } summary { padding: .4rem .8rem; background: var(--panel); border-radius: 6px; } details > p, details .list { margin: .4rem .8rem; }
.diff td { padding: 0 .5rem; white-space: pre; tab-size: 4; } .diff td:nth-child(-n+2) { color: var(--soft); text-align: right; user-select: none; } .diff td:last-child { width: 100%; }
.diff .added { background: var(--good-back); } .diff .removed { background: var(--bad-back); } .diff .gap { background: var(--panel); }
.diff .uncovered { background: var(--doubt-back); } .diff .uncovered td:nth-child(2) { color: var(--doubt); font-weight: 600; }
.diff .note td:last-child { white-space: normal; font-family: system-ui, sans-serif; padding: .25rem .5rem; } .diff :target { outline: 2px solid var(--link); outline-offset: -2px; }
`;

export function page(title: string, content: Content, navigation?: Content): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${PAGE_POLICY}">
<title>${title}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${navigation && markup`<a class="skip" href="#main">Skip to the content</a><nav aria-label="Project">${navigation}</nav>`}
<main id="main">${content}</main>
</body>
</html>
`.text;
}
