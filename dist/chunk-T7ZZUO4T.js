import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{k as s}from"./chunk-YNASQNYV.js";function c(n){let e=n.indexOf(`
---`);return/^---[ \t]*\r?\n/.test(n)&&e>=0?n.slice(0,e+1):void 0}function g(n){let e=c(n);if(e===void 0)return n;let i=(d,o,r)=>r.includes(":")?`${o}: |-
  ${r.trim()}`:d,t=e.replace(/^([a-z_]\w*)[ \t]*:[ \t]*([^\s"'].*)$/gim,i);return t!==e&&s(e,{uniqueKeys:!1}).errors.length>0?t+n.slice(e.length):n}export{c as a,g as b};
