import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as n}from"./chunk-T55K3L3F.js";import{f as r}from"./chunk-A5X2ZTH5.js";import{a as o}from"./chunk-SF3SGAZO.js";var p=o(async({run:m,host:e,credentials:i})=>{let t=n(m)?.base.sha;return t&&r(e.cwd,t,e,i).catch(()=>{})});export{p as a};
