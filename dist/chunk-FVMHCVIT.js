import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
var t="vitest";function s({env_manifest:e}){return e.runner===t}export{t as a,s as b};
