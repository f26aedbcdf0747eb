import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as a,c as b,d as c,e as d,f as e}from"./chunk-RX5BKPG3.js";import"./chunk-34FQ573V.js";import"./chunk-ADBR2NBA.js";import"./chunk-7SUFPW6A.js";export{d as GitHub,b as context,c as defaults,e as getOctokitOptions,a as getUserAgentWithOrchestrationId};
