import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);
import{b as e}from"./chunk-ICF2Q4VL.js";import{b as o}from"./chunk-UHGHASQT.js";import{b as t}from"./chunk-WJG2TCSR.js";function f(r,{stateDir:s}){return o(s),r.map(i=>({entry:i,baseline:t(i.skill,i.id),review:e(i.skill,i.id)}))}export{f as a};
