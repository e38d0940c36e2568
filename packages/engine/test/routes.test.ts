import { expect, test } from 'vitest';
import { namesIn, type Row, using } from './names.ts';

const GET = 'export function GET() {}';
const NEXT = { ...using('next'), 'app/cart/page.tsx': '', 'app/api/orders/[id]/route.ts': GET };
const links = (...addresses: string[]) => ({
  'src/nav.tsx': addresses.map((one) => `<Link href="${one}" />;`).join('\n'),
});
const routes = (code: string) => ({ ...using('react-router'), 'src/app.tsx': code });

test.for<Row>([
  [
    'a language is optional, and takes no other word',
    {
      ...using('next'),
      'app/[locale]/page.tsx': '',
      'app/[locale]/cart/page.tsx': '',
      'app/[locale]/[...rest]/page.tsx': 'notFound()',
      ...links('/cart', '/de/cart', '/carts'),
    },
    ['/carts > /cart'],
  ],
  [
    'computed parts',
    {
      ...NEXT,
      'a.ts': 'fetch(`/api/${kind}/1`); fetch(`/api/${path}`); fetch("/api/orders/" + id); fetch(`/api/order/${id}`);',
    },
    ['/api/order/* > /api/orders/'],
  ],
  [
    'methods',
    {
      ...NEXT,
      'a.ts': `fetch('/api/orders/1', options); fetch('/api/orders/2', { method }); axios.post('/api/orders/3');`,
    },
    ['/api/orders/3 > GET'],
  ],
  [
    'a page does not answer for an endpoint',
    { ...NEXT, 'app/[a]/[b]/page.tsx': '', 'a.ts': `fetch('/api/stats')` },
    ['/api/stats'],
  ],
  [
    'rewrites count, and headers do not',
    {
      ...NEXT,
      'next.config.js': `const h = [{ source: '/:p*', headers: [] }]; export default { rewrites: () => [{ source: '/:l(en|de)/docs/:p*', destination }] }`,
      ...links('/docs/a', '/gone'),
    },
    ['/gone'],
  ],
  [
    'middleware that rewrites to one page',
    {
      ...NEXT,
      'middleware.ts': `NextResponse.rewrite(new URL('/cart', request.url)); path === '/old';`,
      ...links('/gone', '/old'),
    },
    ['/gone', '/old?'],
  ],
  [
    'middleware in another module',
    {
      ...NEXT,
      'middleware.ts': `export { default } from './lib/m'`,
      'lib/m.ts': 'NextResponse.rewrite(url)',
      ...links('/gone'),
    },
    ['/gone?'],
  ],
  [
    "a host's settings",
    {
      ...NEXT,
      'deploy/nginx.conf': 'location /blog/ {}',
      'vercel.json': { rewrites: [{ source: '/shop/:a', destination: 'https://example.com' }] },
      ...links('/blog', '/shop/a', '/gone'),
    },
    ['/gone', '/blog?'],
  ],
  ...Object.entries({
    'docker/compose/apps.yml': 'labels: ["traefik.http.routers.blog.rule=Host(`a`) && PathPrefix(`/blog`)"]',
    'k8s/ingress.yaml': 'paths:\n  - path: /blog',
    'site.conf': 'ProxyPass "/blog" "http://blog"',
    'firebase.json': '{ "hosting": { "rewrites": [{ "source": "/blog/**", "function": "blog" }] } }',
  }).map(([file, text]): Row => [
    `a proxy in ${file}`,
    { ...NEXT, [file]: text, ...links('/blog/a', '/gone') },
    ['/gone', '/blog/a?'],
  ]),
  [
    'a site generator inside the application',
    {
      'site/package.json': { dependencies: { next: '*' } },
      'site/docs/package.json': { dependencies: { vitepress: '*' } },
      'site/app/page.tsx': '<a href="/guide" />',
    },
    ['/guide?'],
  ],
  ['a site generator', { ...NEXT, ...using('next', '@docusaurus/core'), ...links('/gone') }, ['/gone?']],
  [
    'a custom server',
    { ...NEXT, ...using('next', 'express'), 'server.js': 'app.getRequestHandler()', ...links('/gone') },
    ['/gone?'],
  ],
  [
    'wrappers and tests',
    {
      ...NEXT,
      'a.tsx': `import { fetch, Link } from './own'; fetch('/api/a'); <Link href="/b" />`,
      'own.ts': '',
      'a.test.ts': `fetch('/api/c')`,
    },
    [],
  ],
  [
    'SvelteKit',
    {
      ...using('@sveltejs/kit'),
      'src/routes/(a)/[[x]]/cart/+page.svelte':
        '<a href="/cart">a</a> <a href="/a/gone/{id}">b</a> <!-- <a href="/old"> -->',
      'src/routes/+page.ts': `redirect(303, '/login')`,
    },
    ['/a/gone/*', '/login'],
  ],
  [
    'Nuxt',
    {
      ...using('nuxt'),
      'server/api/cart.get.ts': '',
      'pages/index.vue': `<template><NuxtLink to="/gone" /></template>\n<script>$fetch('/api/cart'); $fetch('/api/cart', { method: 'POST' })</script>`,
    },
    ['/gone', '/api/cart > GET'],
  ],
  [
    'Astro',
    { ...using('astro'), 'src/pages/blog/[...slug].astro': '<a href="/blog/a/b">a</a><a href="/about">b</a>' },
    ['/about'],
  ],
  [
    'routes as objects',
    {
      ...routes(
        `const list = [{ path: '/a', children: [{ path: ':id?' }] }, { path: '/b/*' }]; createBrowserRouter(list)`,
      ),
      ...links('/a/1', '/b/c/d', '/a/1/2'),
    },
    ['/a/1/2'],
  ],
  [
    'computed routes',
    { ...routes('<Routes><Route path="/a" />{pages.map(f)}</Routes>'), ...links('/gone') },
    ['/gone?'],
  ],
  [
    'routes in two places',
    { ...routes('<Routes><Route path="/a" /></Routes>'), 'src/b.tsx': '<Route path="/b" />', ...links('/gone') },
    ['/gone?'],
  ],
  [
    'a catch-all that is a page',
    { ...routes('<Routes><Route path="*" element={<Shell />} /></Routes>'), ...links('/any') },
    [],
  ],
  [
    'Vue Router',
    {
      ...using('vue-router'),
      'src/r.js': `const routes = [{ path: '/a' }]; createRouter({ routes })`,
      'src/a.vue': `<script>export default { m() { this.$router.push('/b') } }</script>`,
    },
    ['/b'],
  ],
  [
    'redirects',
    {
      ...NEXT,
      'next.config.js': `export default { redirects: () => [{ source: '/basket', destination: '/carts', permanent: true }] }`,
      'a.ts': `NextResponse.redirect(new URL('/a', request.url)); Response.redirect(new URL('/b', shop)); location.assign('/c');`,
    },
    ['/carts > /cart', '/a', '/c'],
  ],
  [
    'languages in the config',
    { ...NEXT, 'next.config.js': `export default { i18n: { locales: ['de'] } }`, ...links('/de/cart', '/de/gone') },
    ['/de/gone'],
  ],
  [
    'expressions in markup',
    {
      ...using('nuxt'),
      'pages/index.vue': '<template><NuxtLink :to="`/a/${id}`" /><NuxtLink :to="base + \'/b\'" /></template>',
      'a.astro': `<a href={'/c'}>c</a><a href={'/d' + id}>d</a>`,
    },
    ['/a/*', '/c'],
  ],
  [
    'files with computed names',
    {
      ...NEXT,
      'public/manuals/a.pdf': '',
      'a.tsx': '[<a href={`/manuals/${name}`} />, <img src={`/uploads/${name}`} />]',
    },
    ['/uploads/*?'],
  ],
  [
    'code that is set aside',
    { ...NEXT, 'legacy/src/a.tsx': '<Link href="/a" />', 'app/archive/b.tsx': '<Link href="/b" />' },
    ['/b'],
  ],
  [
    'Nuxt 2',
    { ...using('nuxt'), 'pages/shelf/_id/_tab.vue': '', ...links('/shelf/1', '/shelf/1/new', '/shelf/1/new/2') },
    ['/shelf/1/new/2'],
  ],
  ['an endpoint is no suggestion for a page', { ...NEXT, 'app/api/news/route.ts': GET, ...links('/news') }, ['/news']],
  ['an address that is meant to be missing', { ...NEXT, 'a.ts': `redirect('/404')` }, []],
  [
    'rules for routes',
    {
      ...using('nuxt'),
      'pages/index.vue': '',
      'nuxt.config.ts': `export default { routeRules: { '/a/**': { cors: true }, '/b/**': { proxy } }, prerender: { routes: ['/c'] } }`,
      ...links('/a/1', '/b/1', '/c'),
    },
    ['/a/1', '/c', '/b/1?'],
  ],
  [
    'addresses that stand some way from their use',
    {
      ...using('next'),
      'app/about/page.tsx': '',
      'app/api/cart/route.ts': 'export function POST() {}',
      'a.tsx': `const CART = '/api/cart'; fetch(CART); const OTHER = '/api/a'; fetch(OTHER); const { push } = useRouter();
      push(x ? '/about' : '/b'); <Link href={{ pathname: '/c' }} />; <form action="/api/d" />; axios({ url: '/api/e' });
      new EventSource('/api/f'); fetch(new URL('/api/g', location.origin)); window.open('/h');
      axios.get('/api/elsewhere', { baseURL }); fetch(new URL('/api/elsewhere', base)); list.push('/elsewhere');`,
    },
    ['/api/a', '/b', '/c', '/api/d', '/api/e', '/api/f', '/api/g', '/h'],
  ],
  [
    "calls in a component's markup",
    {
      ...using('@sveltejs/kit'),
      'src/routes/+page.svelte': `<script>import { goto } from '$app/navigation';</script><a onclick={() => goto('/a')} />`,
      'src/routes/own/+page.svelte': `<script>import { goto } from '$lib/own';</script><a onclick={() => goto('/b')} />`,
    },
    ['/a'],
  ],
  ['edge functions that live elsewhere', { 'a.ts': `supabase.functions.invoke('mail')` }, []],
])('%s', ([, files, expected]) => expect(namesIn(files)).toEqual(expected));
