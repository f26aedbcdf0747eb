import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
function o(p,e=t=>t){let t=new Map;return u=>{let n=e(u);return t.has(n)||t.set(n,p(u)),t.get(n)}}export{o as a};
