import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
function i(r,n){return r.slice(0,n).replace(/[\ud800-\udbff]$/,"")}function t(r,n){return r.length<=n?r:`${i(r,n-1)}\u2026`}export{i as a,t as b};
