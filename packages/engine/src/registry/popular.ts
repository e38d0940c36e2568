// A module of its own, so that the build keeps the list out of runs that add no package.
export { npmHighImpact as POPULAR_PACKAGES } from 'npm-high-impact';
